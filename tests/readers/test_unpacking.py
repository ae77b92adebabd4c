import bz2
import gzip
import io
import lzma
import random
import sys
import tarfile
import zipfile

import pytest

from claimscope.indexer.readers import ReadProgress, read, unpacking


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda content: zipped({"a": content}),
    "stored zip": lambda content: zipped({"a": content}, zipfile.ZIP_STORED),
    "bzip2 zip": lambda content: zipped({"a": content}, zipfile.ZIP_BZIP2),
    "LZMA zip": lambda content: zipped({"a": content}, zipfile.ZIP_LZMA),
    "tar": lambda content: tarred({"a": content}),
    "zip in tar.gz": lambda content: gzip.compress(tarred({"a.zip": zipped({"a": content})})),
}


@pytest.fixture
def week(grant):
    rng = random.Random(0)
    texts = (f"<p>{rng.randbytes(2000).hex()}</p>" for _ in range(40))
    return "".join(grant(9000000 + n, text=text) for n, text in enumerate(texts)).encode()


@pytest.mark.parametrize("packing", PACKERS)
def test_packing_is_recognised_by_content(read_bytes, week, packing, monkeypatch):
    patents, _ = read_bytes(week)
    assert len(patents) == 40
    assert read_bytes(PACKERS[packing](week)) == (patents, [])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(PACKERS[packing](week))))
    assert list(read("-")) == patents


@pytest.mark.parametrize("packing", ["gzip", "xz", "zip", "stored zip", "tar", "zip in tar.gz"])
def test_truncated_download_keeps_what_came_before(read_bytes, week, packing):
    packed = PACKERS[packing](week)
    patents, failures = read_bytes(packed[: len(packed) * 3 // 4])
    assert patents[:25] == read_bytes(week)[0][:25]
    assert any("cut short" in failure for failure in failures)


def test_archive_cut_between_members_is_named(read_bytes, grant):
    members = {"a": grant("1").encode(), "b": grant("2").encode()}
    for packed, second in ((tarred(members), b"b\0\0\0"), (zipped(members), b"PK\x03\x04")):
        patents, (failure,) = read_bytes(packed[: packed.rindex(second) + 2])
        assert (len(patents), "cut short" in failure) == (1, True)
    assert len(read_bytes(zipped(members)[:-30])[0]) == 2


def test_bad_member_is_named_and_companions_are_passed_over(read_bytes, grant):
    members = {"bad.xml": b"\0\1", "d/US1.XML": grant(), "d/US1-D1.TIF": b"II*\0"}
    members |= {"README.txt": "Notes.", "__MACOSX/d/._US1.XML": b"\0"}
    patents, (failure,) = read_bytes(zipped(members))
    assert len(patents) == 1
    assert failure.startswith("download/bad.xml: This is not a format")


@pytest.mark.parametrize("packing", ["gzip", "bzip2", "zip"])
def test_bomb_is_refused(read_bytes, monkeypatch, packing):
    monkeypatch.setattr(unpacking, "FREE_BYTES", 1 << 18)
    _, (failure,) = read_bytes(PACKERS[packing](b"<a>" + b" " * (4 << 20)))
    assert "archive bomb" in failure


def test_nested_bomb_ends_the_outermost_file(read_bytes, monkeypatch):
    monkeypatch.setattr(unpacking, "FREE_BYTES", 1 << 18)
    inner = zipped({"a": b"<a>" + b" " * (2 << 20)})
    _, (failure,) = read_bytes(zipped({f"{n}.zip": inner for n in range(5)}))
    assert failure.startswith("download: The file unpacks")


def test_endless_nesting_is_refused(read_bytes, grant):
    content = grant().encode()
    for _ in range(unpacking.MAX_DEPTH + 1):
        content = gzip.compress(content)
    assert "nested" in read_bytes(content)[1][0]


def test_folder_is_read_in_order_with_progress(tmp_path, grant):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    (tmp_path / "b" / "2.gz").write_bytes(gzip.compress(grant("2").encode()))
    (tmp_path / "a.xml").write_text(grant("1"))
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    progress = ReadProgress()
    seen = [(p.publication_number, progress.done) for p in read([tmp_path], progress=progress)]
    assert seen == [("US1B2", len(grant("1"))), ("US2B2", progress.total)]


def test_missing_and_empty_inputs_are_named(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "empty").touch()
    causes = [f.cause for f in read(tmp_path / name for name in ("absent", "folder", "empty"))]
    assert [cause.split(".")[0] for cause in causes] == [
        "Cannot open this (No such file or directory)",
        "The folder is empty",
        "The file is empty",
    ]
