import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "integrations.md").read_text("utf-8")
EXAMPLES = re.findall(r"(?s)```python\n(.*?)```", PAGE)
PRINTS = ["2 [", "reranked", "XX1000005B1", "XX1000005B1", "XX1000005B1"]


@pytest.mark.parametrize(
    ("example", "printed"), list(zip(EXAMPLES, PRINTS, strict=True)), ids=range(len(PRINTS))
)
def test_the_example_in_the_docs_runs(example, printed, sample_location, capfd):
    exec(example.replace('"sample"', repr(sample_location)), {})
    assert printed in capfd.readouterr().out
