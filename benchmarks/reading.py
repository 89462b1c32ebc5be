"""Time `read_dataset` beside the usual reader of each format, which checks far less.

python benchmarks/reading.py [ROWS]
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from scipy.io import arff

from foldwise.data.reading.read import read_dataset

COLOURS = ["red", "green", "blue"]


def table(rows: int, columns: int) -> pd.DataFrame:
    """Four fifths numeric, the rest nominal, and a class."""
    random = np.random.default_rng(0)
    numeric = {f"x{at}": random.normal(size=rows).round(5) for at in range(columns * 4 // 5)}
    names = [*(f"c{at}" for at in range(columns - len(numeric))), "y"]
    return pd.DataFrame(
        numeric | {name: pd.Categorical.from_codes(random.integers(0, 3, rows), COLOURS) for name in names}
    )


def write(frame: pd.DataFrame, path: Path) -> None:
    if path.suffix == ".xlsx":
        frame.to_excel(path, index=False)
        return
    with path.open("wb") as file:
        if path.suffix == ".arff":
            kinds = {name: "real" if name[0] == "x" else "{" + ",".join(COLOURS) + "}" for name in frame}
            header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
            file.write(f"@relation r\n{header}@data\n".encode())
        options = pyarrow.csv.WriteOptions(include_header=path.suffix == ".csv", quoting_style="none")
        pyarrow.csv.write_csv(pa.Table.from_pandas(frame), file, options)


def read_excel(path: Path) -> pd.DataFrame:
    return pd.read_excel(path, engine="calamine")  # pandas' fastest engine


def seconds(reader: Callable[[Path], Any], path: Path) -> float:
    start = time.process_time()
    reader(path)
    return time.process_time() - start


def main(rows: int) -> None:
    peers = {".csv": pd.read_csv, ".arff": arff.loadarff, ".xlsx": read_excel}
    cases = [
        (".csv", rows // 10, 30),
        (".csv", rows, 30),
        (".csv", 1000, 1000),
        (".arff", rows // 10, 30),
        (".xlsx", 5000, 30),
    ]
    print(f"{'file':<22}{'CPU s':>7}  {'peer':<12}{'CPU s':>7}{'peer / ours':>13}")
    with tempfile.TemporaryDirectory() as folder:
        for suffix, height, width in cases:
            path, peer = Path(folder, f"table{suffix}"), peers[suffix]
            for frame in (table(50, 5), table(height, width)):  # The first pays for imports.
                write(frame, path)
                ours, theirs = seconds(read_dataset, path), seconds(peer, path)
            file = f"{height:,} x {width} {suffix}"
            print(f"{file:<22}{ours:7.2f}  {peer.__name__:<12}{theirs:7.2f}{theirs / ours:13.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
