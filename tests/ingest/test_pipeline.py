import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from claimscope.errors import ClaimscopeError, IncompatibleIndexError, InputError
from claimscope.indexer import pipeline, repeats
from claimscope.indexer.pipeline import ingest
from claimscope.indexer.reindex import reindex
from claimscope.records import IngestSummary, Patent, ReadFailure
from claimscope.stores.protocol import Search
from tests.ingest.plain_ingest import BATCH, FEWEST, ROOT, SAMPLE, contents, record
from tests.plain_models import METADATA, PlainSpace, enriched, write

pytestmark = pytest.mark.usefixtures("plain_models")


def patents(serials, edition="first"):
    return [Patent(**record(serial, edition)) for serial in serials]


@pytest.fixture
def folder(tmp_path, opened):
    return opened(tmp_path / "index")


def test_records_merge_and_only_changes_are_enriched(store, enrichments):
    assert ingest(store, patents([1, 2])) == IngestSummary(added=2)
    again = [*patents([1, 3]), Patent("US2A", abstract="Vorrichtung")]
    assert ingest(store, again) == IngestSummary(added=1, updated=1, unchanged=1, not_english=1)
    assert store.get(["US2A"])["US2A"].patent == replace(patents([2])[0], abstract="Vorrichtung")
    assert enrichments() == [(f"US{serial}A", os.getpid()) for serial in (1, 2, 3, 2)]


def test_repeats_of_a_number_apply_in_order_with_few_enrichments(folder, enrichments):
    rows = [
        Patent(f"US{n % 50 + 1}A", f"title {n}", priority_numbers=[str(n)]) for n in range(2000)
    ]
    summary = ingest(folder, rows, workers=0)
    assert (summary.added, summary.updated) == (50, 1950)
    last = folder.get(["US50A"])["US50A"].patent
    assert (last.title, last.priority_numbers) == ("title 1999", [*map(str, range(49, 2000, 50))])
    assert len(enrichments()) == 2 * 50


def test_held_repeats_are_written_when_they_fill_their_memory(folder, monkeypatch, enrichments):
    monkeypatch.setattr(repeats, "MAX_HELD_BYTES", 100 * repeats.RECORD_OVERHEAD_BYTES)
    ingest(folder, (Patent("US1A", priority_numbers=[str(n)]) for n in range(600)))
    assert list(folder.scan()) == [Patent("US1A", priority_numbers=[*map(str, range(600))])]
    assert 4 < len(enrichments()) < 10


def test_a_conflicting_write_is_merged_not_lost(folder, monkeypatch):
    put = folder.put

    def put_after_another_writer(writes):
        monkeypatch.setattr(folder, "put", put)
        put([write(Patent("US1A", abstract="theirs"))])
        return put(writes)

    monkeypatch.setattr(folder, "put", put_after_another_writer)
    assert ingest(folder, [Patent("US1A", "ours")]) == IngestSummary(updated=1)
    assert list(folder.scan()) == [Patent("US1A", "ours", "theirs")]


@pytest.mark.parametrize("workers", [0, 2])
def test_bad_patents_are_reported_and_the_rest_go_in(folder, workers):
    unreadable, long = ReadFailure("a.xml", "line 2", "cut short"), "DE" + "1" * 40
    items = [unreadable, Patent("US99A", "raises"), Patent(long), *patents(range(1, 41))]
    summary = ingest(folder, items, workers=workers)
    assert summary.added == folder.count() == 40
    assert [f.position for f in summary.failures] == ["line 2", long, "US99A"]
    assert "ZeroDivisionError: no way" in summary.failures[2].cause


def test_a_patent_that_kills_its_worker_fails_alone(folder):
    items = patents(range(1, 41))
    summary = ingest(folder, [*items[:21], Patent("US99A", "kills"), *items[21:]], workers=2)
    assert summary.added == 40
    assert [str(f) for f in summary.failures] == [
        "US99A: stopped its worker 3 times (exit status -9)"
    ]


def test_workers_that_cannot_start_stop_the_run(folder, monkeypatch):
    monkeypatch.setattr(sys, "executable", "false")
    with pytest.raises(ClaimscopeError, match="--workers 0"):
        ingest(folder, patents(range(1, 41)))


def test_workers_give_the_same_index_as_none(tmp_path, opened, enrichments):
    ingest(opened(tmp_path / "a"), patents(range(1, 151)), workers=2)
    assert os.getpid() not in {pid for _, pid in enrichments()}
    ingest(opened(tmp_path / "b"), patents(range(1, 151)), workers=0)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "from claimscope.records import Patent\n"
        "from tests.ingest.plain_ingest import *\n"
        "use_plain_models(setattr)\n"
        "patents = (Patent(**record(n)) for n in range(1, 41))\n"
        "print(pipeline.ingest(open_store('index'), patents, workers=2).added)\n"
    )
    assert subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True) == "40\n"


def test_threads_of_one_server_take_turns(folder):
    with ThreadPoolExecutor(4) as threads:
        summaries = list(threads.map(lambda n: ingest(folder, patents([n, 99])), range(1, 9)))
    assert sum(summary.added for summary in summaries) == folder.count() == 9


def test_progress_tells_only_what_is_committed(folder):
    told = []
    ingest(folder, patents(range(1, 81)), None, 0, lambda s: told.append((s.added, folder.count())))
    assert sorted(set(told) - {(0, 0)}) == [(n, n) for n in range(BATCH, 81, BATCH)]


def test_large_patents_make_small_batches(folder, monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH_CHARACTERS", 500)
    told = set()
    ingest(folder, patents(range(1, 13)), progress=lambda summary: told.add(summary.added))
    assert told >= {4, 8, 12}


def test_a_space_is_fitted_once_there_are_enough_patents(store):
    ingest(store, patents(range(1, FEWEST)), workers=0)
    assert store.space() is None
    ingest(store, patents([FEWEST]))
    space = store.space()
    ingest(store, patents([1, 500], "second"))
    assert store.space() == space
    for found in store.candidates(["US1A", "US2A", "US500A"]):
        assert (found.fitted_vector == PlainSpace.from_bytes(space).project(found.profile)).all()


def test_a_long_ingest_fits_on_exactly_its_first_patents(folder):
    items = patents(range(400, 200, -1))
    ingest(folder, [*items[:90], Patent("US1A", "raises"), *items[90:]], workers=2)
    sample = sorted(items[:SAMPLE], key=lambda patent: patent.publication_number)
    assert folder.space() == PlainSpace.fit([enriched(p).profile for p in sample]).to_bytes()
    assert folder.unfitted(1) == []


def test_other_models_are_refused_until_a_reindex(store):
    with store.writing(replace(METADATA, models={"words": "older"})):
        store.put([write(patent) for patent in patents([1, 2])])
    with pytest.raises(IncompatibleIndexError, match=r"other models \(words\).*claimscope reindex"):
        ingest(store, patents([3]))
    assert reindex(store).added == 2
    assert ingest(store, patents([2, 3])) == IngestSummary(added=1, unchanged=1)


def test_an_index_keeps_its_encoder_until_a_reindex_changes_it(folder):
    ingest(folder, patents([1]), "tiny")
    ingest(folder, patents([2]))
    with pytest.raises(IncompatibleIndexError, match="reindex --encoder other"):
        ingest(folder, patents([3]), "other")
    for asked, expected in [(None, "tiny"), ("other", "other"), ("", None)]:
        reindex(folder, encoder=asked)
        assert folder.state().metadata.encoder == expected


def test_reindex_refits_on_the_whole_index(folder, monkeypatch, enrichments):
    ingest(folder, patents(range(100, 400)), workers=0)
    before, samples, fit = contents(folder.location), [], PlainSpace.fit
    monkeypatch.setattr(PlainSpace, "fit", lambda sample: samples.append(sample) or fit(sample))
    assert reindex(folder, workers=0).added == 300
    late = {enriched(patent).profile for patent in patents(range(250, 400))}
    assert [len(sample) for sample in samples] == [SAMPLE]
    assert 35 < len(late.intersection(samples[0])) < 65
    after = contents(folder.location)
    assert (after["patents"], after["lexical"]) == (before["patents"], before["lexical"])
    assert (len(enrichments()), folder.unfitted(1)) == (600, [])


def test_reindex_moves_an_index_to_a_store_and_back(folder, store, tmp_path, opened):
    ingest(folder, patents(range(1, 41)), workers=0)
    reindex(folder, store, workers=0)
    reindex(store, opened(tmp_path / "back"), workers=0)
    assert contents(tmp_path / "back") == contents(folder.location)
    with pytest.raises(InputError, match="already holds patents"):
        reindex(folder, store)


def test_reindex_never_drops_a_patent(folder):
    with folder.writing(METADATA):
        folder.put([write(Patent("US1A", "raises")), write(Patent("US2A", "valve"))])
    with pytest.raises(ClaimscopeError, match=r"Nothing was changed.*US1A"):
        reindex(folder)
    assert folder.find(Search(newest=9)).numbers == ["US1A", "US2A"]


def test_negative_workers_are_refused(folder):
    with pytest.raises(InputError, match="negative"):
        ingest(folder, [], workers=-1)
    assert folder.state() is None
