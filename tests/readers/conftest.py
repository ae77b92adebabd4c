import pytest

from claimscope.indexer.readers import ReadOptions, read
from claimscope.records import Patent


@pytest.fixture
def read_bytes(tmp_path):
    """Reads content from a file whose name says nothing: gives the patents and the messages."""

    def run(content, **options):
        path = tmp_path / "download"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        results = list(read(path, ReadOptions(**options)))
        failures = [str(r).removeprefix(f"{tmp_path}/") for r in results if type(r) is not Patent]
        return [result for result in results if type(result) is Patent], failures

    return run


@pytest.fixture
def read_one(read_bytes):
    def run(content, **options):
        patents, failures = read_bytes(content, **options)
        assert (len(patents), failures) == (1, [])
        return patents[0]

    return run


@pytest.fixture
def grant():
    """Writes a fictional USPTO v4 grant."""

    def write(number="09000001", front="", text='<p num="0001">A latch.</p>', claims=None):
        claims = claims or ["1. A latch with a spring.", "2. The latch of claim 1, in brass."]
        listed = "\n".join(f"<claim><claim-text>{claim}</claim-text></claim>" for claim in claims)
        return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE us-patent-grant SYSTEM "us-patent-grant-v45-2014-04-03.dtd" [ ]>
<us-patent-grant lang="EN">
<us-bibliographic-data-grant>
<publication-reference><document-id><country>US</country><doc-number>{number}</doc-number>
<kind>B2</kind><date>20150407</date></document-id></publication-reference>
<application-reference><document-id><country>US</country><doc-number>13555111</doc-number>
<date>20120720</date></document-id></application-reference>
{front}
</us-bibliographic-data-grant>
<abstract><p num="0000">A gate latch.</p></abstract>
<description>
{text}
</description>
<claims>
{listed}
</claims>
</us-patent-grant>
"""

    return write
