import asyncio
import importlib
import sys

import pytest
from haystack import Pipeline

from claimscope.errors import InputError, MissingExtraError
from claimscope.search_api.adapters import haystack, langchain
from tests.served import BEST_FAMILY, CLAIM

CUTOFF = {"before": "2014-03-12", "filters": {"cpc": ["H01M"]}}


def test_langchain(sample_location):
    retriever = langchain.ClaimscopeRetriever(location=sample_location, k=3)
    documents = retriever.invoke(CLAIM)
    assert len(documents) == 3 and documents[0].id in BEST_FAMILY
    assert "[0004]: The base of each cell" in documents[0].page_content
    assert len(documents[0].metadata["evidence"]) == 6
    earlier = retriever.invoke(CLAIM, **CUTOFF)
    assert earlier and not BEST_FAMILY & {document.id for document in earlier}
    assert asyncio.run(retriever.ainvoke(CLAIM, **CUTOFF)) == earlier
    assert (retriever | len).invoke(CLAIM) == 3


def test_haystack_in_a_saved_pipeline(sample_location, sample_index):
    pipeline = Pipeline()
    pipeline.add_component("art", haystack.ClaimscopeRetriever(sample_location, 3, CUTOFF))
    loaded = Pipeline.loads(pipeline.dumps(), allowed_modules=["claimscope.search_api.adapters.*"])
    documents = loaded.run({"art": {"query": CLAIM, "top_k": 2}})["art"]["documents"]
    assert [document.meta["status"] for document in documents] == ["prior_art"] * 2
    assert documents[0].score >= documents[1].score
    assert sample_index.get(documents[0].id).title in documents[0].content


def test_a_misspelt_option_is_an_error(sample_location):
    with pytest.raises(InputError, match="befor"):
        langchain.ClaimscopeRetriever(location=sample_location).invoke(CLAIM, befor="2001")
    with pytest.raises(ValueError, match="before"):
        langchain.ClaimscopeRetriever(location=sample_location, before="2001")
    with pytest.raises(InputError, match="cpcs"):
        haystack.ClaimscopeRetriever(sample_location).run(CLAIM, options={"filters": {"cpcs": []}})


@pytest.mark.parametrize(
    ("extra", "library"),
    [
        ("pyterrier", "pyterrier"),
        ("langchain", "langchain_core.documents"),
        ("haystack", "haystack"),
        ("mcp", "mcp.server"),
    ],
)
def test_a_missing_extra_names_its_install_command(monkeypatch, extra, library):
    adapter = f"claimscope.search_api.adapters.{extra}"
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, adapter, raising=False)
    with pytest.raises(MissingExtraError, match=rf"\[{extra}\]"):
        importlib.import_module(adapter)
