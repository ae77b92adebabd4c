"""Feeds the readers damaged copies of sample files, and keeps any that crash or stall them.

    python benchmarks/fuzz_readers.py SAMPLES... --minutes 60 --out /tmp/fuzz

Time is CPU time, that of child processes included. If the process itself dies, the
input that killed it is OUT/current.
"""

import argparse
import bz2
import faulthandler
import gzip
import io
import lzma
import os
import random
import re
import signal
import sys
import tarfile
import time
import zipfile
from collections import Counter
from pathlib import Path

import msgspec

from claimscope.indexer.readers import as_patent, read
from claimscope.records import Patent

STALL_SECONDS = 10
LONGEST_TEXT = 120_000
PIECES = re.compile(rb"<[^<>]{1,200}>|\"[^\"\n]{0,80}\"|\d+|[^\n]{1,200}\n")
ODD_VALUES = [
    *b"< > & &#0; &#xD800; &#99999999999; &agr; &x; <![CDATA[ ]]> <!-- --> <?xml".split(),
    *b"<p> </p> <claim/> .sub. \\ud800 31/02/20".split(),
    *b"\" ' , ; { } [ ] [] {} null true NaN -1 0 1e999 00000000 99999999".split(),
    *(text.encode() for text in ("", " ", "\t", "\r", "\n", "\0", "²", "٣", "１", "İ", "\ufdd0")),
    b"\xff",
    b"9" * 5000,
    b"\nPATN\n",
    b"1-9999. (canceled)",
]


class Stall(BaseException):
    """Not an Exception, so that no reader can catch it."""


def is_text(content: bytes) -> bool:
    return not content.startswith((b"%PDF", b"PK", b"\xd0\xcf", b"PAR1"))


def seeds(paths: list[Path]) -> list[tuple[str, bytes]]:
    """The samples, long texts without their middle, and some records in our own format."""
    found = []
    for file in (f for path in paths for f in sorted([path, *path.rglob("*")]) if f.is_file()):
        content = file.read_bytes()
        if is_text(content) and len(content) > LONGEST_TEXT:
            content = content[: LONGEST_TEXT // 2] + content[-LONGEST_TEXT // 2 :]
        found.append((file.parent.name, content))
        if file.suffix == ".xml" and len(content) < 12_000:
            patents = [result for result in read(file) if isinstance(result, Patent)] * 3
            found.append(("records", msgspec.json.Encoder().encode_lines(patents)))
            found.append(("records", msgspec.json.format(msgspec.json.encode(patents))))
    return [(name, content) for name, content in found if content]


def mutated(content: bytes, other: bytes, rng: random.Random) -> bytes:
    # Headers and front pages, where most parsing happens, come first.
    reach = rng.choice([600, 6000, len(content)])
    start = rng.randrange(min(reach, len(content)) + 1)
    end = start + rng.choice([0, 1, 4, 30, 400])
    if rng.random() < 0.5 and (piece := PIECES.search(content, start, start + 2000)):
        start, end = piece.span()
    borrowed = other[(at := rng.randrange(len(other))) : at + rng.choice([10, 200, 3000])]
    if rng.random() < 0.05:
        return content[:start]
    if not is_text(content) and rng.random() < 0.8:
        return content[:start] + rng.randbytes(size := rng.randint(1, 4)) + content[start + size :]
    repeated = rng.choice([content[start:end], rng.choice(ODD_VALUES)])[:40] * rng.choice([2, 3000])
    new = rng.choice([b"", rng.randbytes(2), borrowed, repeated, *rng.sample(ODD_VALUES, 3)])
    return content[:start] + new + content[end:]


def packed(content: bytes, rng: random.Random) -> bytes:
    buffer = io.BytesIO()
    match rng.randrange(5):
        case 0:
            return gzip.compress(content, 1)
        case 1:
            return bz2.compress(content, 1)
        case 2:
            return lzma.compress(content, preset=0)
        case 3:
            with zipfile.ZipFile(buffer, "w", rng.choice([0, 8, 12, 14])) as archive:
                archive.writestr("a.xml", content)
                archive.writestr("b/c.txt", content[:500])
        case _:
            with tarfile.open(fileobj=buffer, mode="w") as tape:
                member = tarfile.TarInfo("n" * rng.choice([5, 150]))
                member.size = len(content)
                tape.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def fault_in(path: Path) -> str | None:
    signal.setitimer(signal.ITIMER_PROF, STALL_SECONDS)
    try:
        for result in read(path):
            if isinstance(result, Patent):
                msgspec.json.encode(result)
                if as_patent(result).publication_number != result.publication_number:
                    return f"number not canonical: {result.publication_number}"
            elif "broke down" in result.cause:
                return result.cause
    except Stall:
        return f"no result in {STALL_SECONDS} s"
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return repr(error)[:200]
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return None


def cpu_seconds() -> float:
    children = os.times()
    return time.process_time() + children.children_user + children.children_system


def stall(*_: object) -> None:
    raise Stall


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, nargs="+")
    parser.add_argument("--minutes", type=float, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    faulthandler.enable()
    # OCR takes seconds a page, and is not our parser.
    sys.modules["tesserocr"] = None  # type: ignore[assignment]
    signal.signal(signal.SIGPROF, stall)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    arguments.out.mkdir(parents=True, exist_ok=True)
    current, rng = arguments.out / "current", random.Random(arguments.seed)
    by_format: dict[str, list[bytes]] = {}
    for name, content in seeds(arguments.samples):
        by_format.setdefault(name, []).append(content)
    spent = dict.fromkeys(by_format, 0.0)
    faults: Counter[str] = Counter()
    inputs = 0
    try:
        while (began := cpu_seconds()) < arguments.minutes * 60:
            # Each format gets the same time, however slow its reader.
            name = min(spent, key=spent.__getitem__)
            content, other = rng.choices(by_format[name], k=2)
            for _ in range(rng.choice([1, 1, 2, 5, 20])):
                content = mutated(content, other, rng)
            while rng.random() < 0.08:
                content = mutated(packed(content, rng), other, rng)
            current.write_bytes(content)
            inputs += 1
            if fault := fault_in(current):
                kind = f"{name}: {re.sub(r'[0-9]+', '0', fault)[:60]}"
                faults[kind] += 1
                if faults[kind] == 1:
                    kept = current.rename(arguments.out / f"{name}-{arguments.seed}-{inputs}")
                    print(f"{kept}: {fault}", flush=True)
            spent[name] += cpu_seconds() - began
    except KeyboardInterrupt:
        pass
    print(f"{inputs} inputs in {cpu_seconds() / 60:.1f} CPU-minutes, {faults.total()} faults")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
