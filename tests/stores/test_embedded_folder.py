"""What only the embedded store has to get right."""

import json

import pytest

from claimscope.conditions import Dsl, Near, Text, Word
from claimscope.errors import IncompatibleIndexError, InputError, LimitError, StoreError
from claimscope.records import Patent
from claimscope.stores import open_store
from claimscope.stores.embedded.database import Database
from claimscope.stores.protocol import Found, Search
from tests.plain_models import METADATA, write


def built(path, *patents):
    store = open_store(path)
    with store.writing(METADATA):
        store.put([write(patent) for patent in patents])
    return store


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.docx").touch()
    with pytest.raises(IncompatibleIndexError, match=r"thesis\.docx"):
        built(tmp_path)
    with pytest.raises(InputError, match="is a file"):
        built(tmp_path / "thesis.docx")
    assert [entry.name for entry in tmp_path.iterdir()] == ["thesis.docx"]


@pytest.mark.parametrize("location", ["", " ", "es://host/patents"])
def test_a_location_that_is_no_folder_and_no_url_is_refused(location):
    with pytest.raises(InputError, match="as a folder or as http"):
        open_store(location)


def test_a_folder_may_have_any_name_and_be_moved(tmp_path):
    built(tmp_path / "a b?#%ü" / "c", Patent("US1A")).close()
    assert open_store((tmp_path / "a b?#%ü" / "c").rename(tmp_path / "d")).count() == 1


@pytest.mark.parametrize(("version", "advice"), [(0, "claimscope reindex"), (99, "Upgrade")])
def test_other_format_versions_are_refused(tmp_path, version, advice):
    store = built(tmp_path)
    manifest = json.loads((tmp_path / "claimscope.json").read_text())
    manifest["metadata"]["format_version"] = version
    (tmp_path / "claimscope.json").write_text(json.dumps(manifest))
    assert store.state().metadata.format_version == version
    for use in (store.count, lambda: built(tmp_path)):
        with pytest.raises(IncompatibleIndexError, match=advice):
            use()


@pytest.mark.parametrize("name", ["records.sqlite", "meta.json", "*.idx", "*.term"])
@pytest.mark.parametrize("damage", [lambda file: file.unlink(), lambda f: f.write_bytes(b"x" * 99)])
def test_damage_is_an_error_and_never_an_empty_answer(tmp_path, name, damage):
    built(tmp_path, Patent("US1A", "valve")).close()
    damage(next(tmp_path.rglob(name)))
    with pytest.raises(StoreError, match="cannot be read"):
        open_store(tmp_path).find(Search(k=1, stems={"valv": 1.0}))


def test_words_that_were_committed_without_their_records_stay_unseen(tmp_path, monkeypatch):
    store, search = built(tmp_path, Patent("US1A", "valve")), Search(k=9, stems={"valv": 1.0})
    with store.writing(METADATA):
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(Database, "replace", lambda *_: 1 / 0)
            store.put([write(Patent(f"US{n}A", "valve")) for n in range(2, 300)])
        assert store.find(search) == Found(["US1A"], 1, {"valv": 1})
        store.put([write(Patent("US2A", "pump"))])
    assert store.find(search) == Found(["US1A"], 2, {"valv": 1})


def test_a_wildcard_in_a_phrase_may_stand_for_any_number_of_words(tmp_path):
    words = " ".join(f"w{n}" for n in range(20_000))
    store = built(tmp_path, Patent("US1A", f"{words} end"), Patent("US2A", f"end {words}"))
    phrase = Text(("title",), Near(Word("w*"), Word("end"), 1, ordered=True))
    assert store.find(Search(phrase, newest=9)).numbers == ["US1A"]
    with pytest.raises(LimitError, match="too many wildcards"):
        store.find(Search(Text(("title",), Word("*a?????????b")), newest=9))


def test_query_dsl_is_refused(tmp_path):
    with pytest.raises(InputError, match="Elasticsearch only"):
        built(tmp_path).find(Search(Dsl({"match_all": {}}), newest=1))
