"""Speed and peak memory of the table readers on big made-up tables. Linux only.

python benchmarks/tables.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import pyarrow
import pyarrow.parquet

SENTENCE = "The valve has a ceramic seat and a stem that a spring presses against it. "
MEASURE = """
import resource, sys, time
from claimscope.indexer.readers import read
records = sum(1 for _ in read([sys.argv[1]]))
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
decoder = resource.getrusage(resource.RUSAGE_CHILDREN)
seconds = time.process_time() + decoder.ru_utime + decoder.ru_stime
megabytes = (int(peak) + decoder.ru_maxrss) // 1024
print(f"{records} records, {seconds:.1f} s of CPU, {megabytes} MB at the peak")
"""


def result_list(path: Path) -> None:
    with path.open("w") as file:
        file.write("id,title,assignee,inventor/author,priority date,publication date\n")
        for row in range(50_000):
            names = f'"Taps, Inc.","Ann Lee, Bo Ek {row}"'
            file.write(f"US-{7_000_000 + row}-B2,{SENTENCE},{names},2001-02-03,2005-06-07\n")


def claims_table(path: Path) -> None:
    with path.open("w") as file:
        file.write("patent_id\tclaim_sequence\tclaim_text\n")
        for claim in range(1, 21):
            for row in range(10_000):
                file.write(f"{7_000_000 + row}\t{claim}\t{claim}. {SENTENCE * 6}\n")


def full_text(path: Path) -> None:
    schema = pyarrow.schema([("publication_number", "string"), ("description", "string")])
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        for first in range(7_000_000, 7_010_000, 500):
            numbers = [f"US{first + row}B2" for row in range(500)]
            texts = [f"{number} {SENTENCE * 10}\n" * 50 for number in numbers]
            writer.write_table(pyarrow.table([numbers, texts], schema=schema))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, write in (
            ("CSV result list, 50,000 rows", result_list),
            ("TSV of scattered claims, 90 MB", claims_table),
            ("Parquet, 375 MB of text", full_text),
        ):
            path = Path(folder, "table")
            write(path)
            print(name, end=": ", flush=True)
            subprocess.run([sys.executable, "-c", MEASURE, path], check=True)


if __name__ == "__main__":
    main()
