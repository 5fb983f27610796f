"""Applies a saved fit to a folder of Parquet files on Dask, and writes another such folder."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import condop
import dask.dataframe as dd
import pandas as pd
from dask import delayed
from distributed import Client


def answer(
    rows: pd.DataFrame, density: condop.ConditionalDensity, levels: Sequence[float]
) -> pd.DataFrame:
    """The rows, with their status and quantiles. The givens are found by name."""
    quantiles = density.predict(rows, quantiles=levels)
    added = {f"q{level}": quantiles[:, k] for k, level in enumerate(levels)}
    added["status"] = pd.array(density.status(given=rows), dtype="string")
    if clashes := sorted(added.keys() & set(rows.columns)):
        raise ValueError(f"the rows already have the columns {clashes}")
    return rows.assign(**added)


def predict_folder(fit: Path, source: str, destination: str, levels: Sequence[float]) -> None:
    density = condop.ConditionalDensity.load(fit)
    rows = dd.read_parquet(source)
    # Dask needs the columns' types in advance, and an answer for no rows has them.
    meta = answer(rows.head(0), density, levels)
    # As a task of its own, the fit travels to each worker once, and not with every partition.
    answers = rows.map_partitions(answer, delayed(density), levels, meta=meta)
    answers.to_parquet(destination, write_index=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fit", type=Path, help="from `condop fit`, of one target")
    parser.add_argument("source", help="a folder of Parquet files")
    parser.add_argument("destination", help="a new folder")
    parser.add_argument("--quantiles", type=float, nargs="+", default=[0.05, 0.5, 0.95])
    parser.add_argument("--scheduler", help="its address; by default, a cluster on this machine")
    a = parser.parse_args()
    if Path(a.destination).exists():
        parser.error(f"{a.destination} exists already; name a new folder")
    with Client(a.scheduler) if a.scheduler else Client(dashboard_address=None):
        predict_folder(a.fit, a.source, a.destination, a.quantiles)


if __name__ == "__main__":
    main()
