"""Real processes that are killed, interrupted, starved of disk or run side by side."""

import os
import random
import re
import resource
import shutil
import signal
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from claimscope.conditions import Text, Word
from claimscope.errors import StoreError
from claimscope.indexer.pipeline import ingest
from claimscope.indexer.readers import read
from claimscope.stores import open_store
from claimscope.stores.protocol import Search
from tests.ingest.plain_ingest import contents, dump, record, start, use_plain_models
from tests.plain_models import METADATA, direction

pytestmark = pytest.mark.usefixtures("plain_models")

# Shuffled, so that the space depends on which patents came first. 20 of them are updates.
SERIALS = random.Random(0).sample(range(1, 241), 240)
OLD = [record(serial) for serial in range(1, 21)]
NEW = [record(serial, "second") for serial in SERIALS]


class Job:
    """An ingest that updates a small index, fits its space on the way, and goes on."""

    def __init__(self, folder):
        self.file = dump(folder / "new.jsonl", NEW)
        self.seed = folder / "seed"
        self.finish(self.seed, dump(folder / "old.jsonl", OLD))
        whole = self.index_at(folder / "whole")
        self.finish(whole)
        self.expected = contents(whole)

    def index_at(self, path):
        return shutil.copytree(self.seed, path)

    def start(self, index, workers=2, **options):
        return start("index", self.file, "--index", index, "--workers", workers, **options)

    def finish(self, index, file=None):
        with closing(open_store(index)) as store:
            return ingest(store, read(file or self.file), workers=0)

    def check_recovery(self, index, told):
        committed = max(map(int, re.findall(r"Committed (\d+)", told)), default=0)
        with closing(open_store(index)) as store:
            held = {p.publication_number for p in store.scan() if p.title == "second"}
            assert held >= {r["publication_number"] for r in NEW[:committed]}
            assert set(editions(store)["second"]) == held
        summary = self.finish(index)
        assert (summary.unchanged, summary.failures) == (len(held), [])
        assert contents(index) == self.expected
        return len(held)


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        use_plain_models(patch.setattr)
        return Job(tmp_path_factory.mktemp("job"))


def editions(store):
    """One search, so one state: each patent is found whole, in one edition, by every route."""
    found = store.find(Search(k=9999, stems={"first": 1.0, "second": 1.0}))
    assert len(found.numbers) == found.patents == sum(found.frequencies.values())
    nearest = store.find(Search(k=9999, vector=direction(1)))
    assert len(nearest.numbers) == nearest.patents
    for stored in store.get(found.numbers[:20]).values():
        assert stored.patent.description[0].startswith(stored.patent.title)
    return {
        word: store.find(Search(Text(("title",), Word(word)), newest=9999)).numbers
        for word in ("first", "second")
    }


def commits(process, count):
    return "".join(process.stderr.readline() for _ in range(count))


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


@pytest.mark.parametrize("seed", range(50))
def test_kill_9_at_a_random_moment(job, tmp_path, seed):
    draw, index = random.Random(seed), job.index_at(tmp_path / "index")
    with job.start(index, workers=int(seed % 5 == 0)) as process:
        told = commits(process, 1)
        started = time.monotonic()
        told += commits(process, 1)
        one_commit = time.monotonic() - started
        told += commits(process, draw.randrange(11))
        time.sleep(draw.uniform(0, 2 * one_commit))
        process.kill()
        told += process.stderr.read()
    assert "Traceback" not in told
    job.check_recovery(index, told)


@pytest.mark.parametrize("delay", [0, 0.002, 0.01, 0.03])
def test_kill_9_while_the_index_is_created(job, tmp_path, delay):
    index = tmp_path / "index"
    with job.start(index, workers=0) as process:
        wait_until(index.exists)
        time.sleep(delay)
        process.kill()
    job.finish(index)
    assert contents(index)["patents"] == job.expected["patents"]
    assert len(list(index.glob("generation-*"))) == 1


def test_kill_9_during_a_reindex_leaves_the_old_index(job, tmp_path):
    index = job.index_at(tmp_path / "index")
    job.finish(index)
    with start("reindex", "--index", index, "--workers", 0) as process:
        assert "Rebuilt" in commits(process, 1)
        process.kill()
    assert contents(index) == job.expected
    job.finish(index)
    assert len(list(index.glob("generation-*"))) == 1


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_leaves_no_worker(job, tmp_path, enrichments, stop):
    index = job.index_at(tmp_path / "index")
    with job.start(index, start_new_session=True, preexec_fn=allow_ctrl_c) as process:
        told = commits(process, 2)
        os.killpg(process.pid, stop)
        told += process.stderr.read()
    workers = {pid for _, pid in enrichments()}
    assert workers
    wait_until(lambda: not any(map(is_running, workers)))
    assert "Traceback" not in told
    if stop == signal.SIGINT:
        assert process.returncode == 130
        assert "What was committed is safe" in told
    assert job.check_recovery(index, told) < len(NEW)


def allow_ctrl_c():
    """A shell's background job, such as a CI run, inherits SIGINT as ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_a_worker_that_is_killed_costs_nothing(job, tmp_path, enrichments):
    index = job.index_at(tmp_path / "index")
    with job.start(index, workers=1) as process:
        commits(process, 1)
        os.kill(enrichments()[0][1], signal.SIGKILL)
        told = process.stderr.read()
    assert process.returncode == 0
    assert "220 added, 20 updated, 0 unchanged, 0 failed" in told
    assert len({pid for _, pid in enrichments()}) == 2
    assert contents(index) == job.expected


@pytest.mark.parametrize("kilobytes", [1, 40, 300, 900])
def test_files_that_cannot_grow(job, tmp_path, kilobytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (kilobytes << 10, kilobytes << 10))

    index = job.index_at(tmp_path / "index")
    with job.start(index, workers=0, preexec_fn=limit) as process:
        told = process.stderr.read()
    assert process.returncode == 1
    assert re.fullmatch(r"(Committed.*\n)*Error: .*disk.*\n", told)
    job.check_recovery(index, told)


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user cannot mount a small disk")
    yield disk
    subprocess.run(["umount", "-l", disk], check=True)


@pytest.mark.parametrize("kilobytes", [0, 48, 100, 500, 1200])
def test_a_full_disk(job, small_disk, kilobytes):
    index, ballast = job.index_at(small_disk / "index"), Path(small_disk, "ballast")
    ballast.write_bytes(bytes(shutil.disk_usage(small_disk).free - (kilobytes << 10)))
    with job.start(index, workers=0) as process:
        told = process.stderr.read()
    assert process.returncode == 1
    assert re.fullmatch(r"(Committed.*\n)*Error: The disk .* is full.*\n", told)
    with closing(open_store(index)) as store:
        assert sum(map(len, editions(store).values())) >= len(OLD)
    ballast.unlink()
    job.check_recovery(index, told)


def test_an_index_on_a_read_only_disk_can_be_searched(job, small_disk):
    index = job.index_at(small_disk / "index")
    job.finish(index)
    subprocess.run(["mount", "-o", "remount,ro", small_disk], check=True)
    assert contents(index) == job.expected
    with pytest.raises(StoreError, match="writable"):
        job.finish(index)


def test_searches_see_whole_patents_during_an_ingest_and_a_reindex(job, tmp_path):
    index = tmp_path / "index"
    job.finish(index, dump(tmp_path / "old.jsonl", [record(serial) for serial in SERIALS]))
    seen = []
    with closing(open_store(index)) as store:
        for command in (["index", job.file], ["reindex"]):
            with start(*command, "--index", index, "--workers", 0) as process:
                commits(process, 1)
                while process.poll() is None:
                    seen.append(len(editions(store)["second"]))
                    assert store.count() == len(NEW)
            assert process.returncode == 0
        assert len(editions(store)["second"]) == len(NEW)
    assert seen == sorted(seen)
    assert seen[0] < len(NEW)


def test_a_second_writer_is_refused_until_the_first_ends(job, tmp_path):
    index = job.index_at(tmp_path / "index")
    with closing(open_store(index)) as first, first.writing(METADATA):
        with job.start(index) as second:
            told = second.stderr.read()
        with pytest.raises(StoreError, match="is writing"):
            job.finish(index)
    assert second.returncode == 1
    assert told.startswith("Error: Another process is writing to the index")
    job.check_recovery(index, told)
