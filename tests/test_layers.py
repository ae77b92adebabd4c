import ast
import subprocess
import sys
from pathlib import Path

import claimscope

ROOT = Path(claimscope.__file__).parent
# A package may import only those before it. Top-level modules, such as records, come first.
LAYERS = [
    *("models", "analyzers", "es_mappings", "stores", "indexer"),
    *("search_api", "evaluation", "training", "cli"),
]


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def layer_of(name):
    return LAYERS.index(name) if name in LAYERS else -1


def test_imports_run_one_way():
    entry_points = {ROOT / "__init__.py", ROOT / "__main__.py"}
    backwards = [
        (str(path.relative_to(ROOT)), name)
        for path in set(ROOT.rglob("*.py")) - entry_points
        for name in imported_names(path)
        if name.startswith("claimscope.")
        and layer_of(name.split(".")[1]) > layer_of(path.relative_to(ROOT).parts[0])
    ]
    assert backwards == []


def test_help_imports_nothing_heavy():
    code = "import sys, claimscope.cli.main; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "typer" in loaded
    assert loaded.isdisjoint({"numpy", "onnxruntime", "torch", "fastapi", "lxml", "elasticsearch"})
