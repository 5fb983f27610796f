"""Scores condop and its peers on held-out rows of a folder of tables.

The folder's index.tsv has the columns file, target and given. A second given is the table's first
other numeric column with over ten values that is not a row number. With --wide or --uci, `given`
lists many columns.
"""

import argparse
import functools
import hashlib
import importlib.metadata
import json
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import peers
import scoring
import wide
import wide_peers
from peers import Array
from scoring import SCORED_BINS, bin_bounds, edges_between, leads, log_scores

SIZES, TEST_ROWS, FEWEST_TEST_ROWS = (100, 1000, 20000), 1000, 80
FINE_BINS = 128


@dataclass
class Case:
    table: str
    train: Array
    test: Array
    all_targets: Array


def second_given(table: pd.DataFrame, used: list[str]) -> list[str]:
    others = table.drop(columns=used).select_dtypes("number")
    return [
        name
        for name, column in others.items()
        if column.nunique() > 10 and not (column.diff().dropna() == 1).all()
    ][:1]


def cases(folder: Path, size: int, givens: int) -> Iterator[Case]:
    for entry in pd.read_csv(folder / "index.tsv", sep="\t").itertuples():
        table, columns = pd.read_csv(folder / entry.file), [entry.target, entry.given]
        columns += second_given(table, columns)[: givens - 1]
        rows = table[columns].dropna().to_numpy(float)
        if len(columns) <= givens or len(rows) < size + FEWEST_TEST_ROWS:
            continue
        # Small samples vary most, and cost least to repeat.
        for seed in range(2 if size <= 100 else 1):
            shuffled = np.random.default_rng(seed).permutation(rows)
            yield Case(entry.file, shuffled[:size], shuffled[size:][:TEST_ROWS], rows[:, 0])


def scores(cdf: Array, edges: Array, case: Case) -> dict[str, float]:
    truth = case.test[:, 0]
    coarse = np.isin(edges, edges_between(case.all_targets, SCORED_BINS))

    def crps(forecast: Array) -> float:
        return float(np.trapezoid(((forecast - (truth[:, None] <= edges)) ** 2).mean(0), edges))

    lower, upper = bin_bounds(cdf, edges, truth)
    levels = lower + (upper - lower) * np.random.default_rng(0).uniform(size=len(truth))
    return {
        "log score": float(log_scores(cdf[:, coarse], edges[coarse], truth).mean()),
        "CRPS": crps(cdf) / crps((case.train[:, :1] <= edges).mean(0)),
        "coverage": float((np.abs(levels - 0.5) <= 0.45).mean()),
    }


def time_out(*_: object) -> NoReturn:
    raise peers.TimeOut


def measure(estimator: peers.Estimator, case: Case) -> dict[str, Any]:
    edges = edges_between(case.all_targets, FINE_BINS)
    start = sum(os.times()[:4])
    signal.signal(signal.SIGPROF, time_out)
    signal.setitimer(signal.ITIMER_PROF, peers.CPU_SECONDS_LIMIT)
    try:
        cdf = estimator(case.train, case.test[:, 1:], edges)
    except peers.TimeOut:
        return {"failure": "time-out"}
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    if not np.isfinite(cdf).all():
        return {"failure": "not finite"}
    return {"seconds": sum(os.times()[:4]) - start, **scores(cdf, edges, case)}


@functools.cache
def code_fingerprint() -> bytes:
    """All the code behind a peer's scores: the scripts here, and the packages that they call."""
    packages = [f"{d.name} {d.version}" for d in importlib.metadata.distributions()]
    packages += [path.name for path in Path(sys.prefix).glob("conda-meta/*.json")]  # R's too.
    scripts = [Path(name).read_bytes() for name in (peers.__file__, scoring.__file__, __file__)]
    return b"".join(scripts) + "\n".join(sorted(packages)).encode()


def remembered(name: str, case: Case, cache: Path) -> dict[str, Any]:
    """A peer's result, kept until its code or data change, so that a long run can be resumed."""
    data = b"".join(array.tobytes() for array in (case.train, case.test, case.all_targets))
    key = hashlib.sha256(name.encode() + code_fingerprint() + data).hexdigest()
    path = cache / f"{key[:20]}.json"
    if not path.exists():
        path.with_suffix(".tmp").write_text(json.dumps(measure(peers.PEERS[name], case)))
        path.with_suffix(".tmp").replace(path)
    return dict(json.loads(path.read_text()))


def report(results: pd.DataFrame) -> bool:
    """Prints one size's means, and the tables on which a peer wins. True if our mean is best."""
    failures = results.dropna(subset="failure").groupby("method")["failure"].first()
    finished = results[~results["method"].isin(failures.index)]
    means = finished.groupby("method")[["log score", "CRPS", "coverage", "seconds"]].mean()
    ahead = leads(finished.pivot_table("log score", "table", "method"))
    means = means.join(ahead[["our lead", "error"]])
    print(means.sort_values("log score").round(3).to_string())
    for method, failure in failures.items():
        print(f"{method}: {failure}")
    for table, row in finished.pivot_table("log score", "table", "method").iterrows():
        if row.idxmin() != "condop":
            print(f"lost {table} to {row.idxmin()}: {row['condop']:.3f} against {row.min():.3f}")
    return bool(means["log score"].idxmin() == "condop")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=lambda path: Path(path).resolve())
    parser.add_argument("folder")
    parser.add_argument("--out", required=True, help="a folder for the results; runs resume")
    parser.add_argument("--sizes", type=int, nargs="+")
    parser.add_argument(
        "--wide",
        nargs="*",
        choices=wide_peers.PEERS,
        metavar="PEER",
        help="many givens, beside these peers or all",
    )
    parser.add_argument(
        "--uci", nargs="+", metavar="TABLE", help="the UCI protocol on these tables"
    )
    parser.add_argument("--givens", type=int, nargs="+", default=(1, 2), choices=(1, 2))
    arguments = parser.parse_args()
    home = Path(os.environ.get("START_FOLDER", "."))
    out = (home / arguments.out).resolve()
    out.mkdir(parents=True, exist_ok=True)
    warnings.simplefilter("ignore")

    if arguments.uci:
        wide.uci(arguments.program, home / arguments.folder, arguments.uci)
        return 0
    best, everything = True, []
    if arguments.wide is not None:
        for size in arguments.sizes or (1000, 10000):
            print(f"\nUp to {size:,} rows")
            results = wide.compare(
                arguments.program,
                home / arguments.folder,
                size,
                arguments.wide or list(wide_peers.PEERS),
            )
            results.to_csv(out / f"wide_{size}.csv", index=False)
            best &= wide.report(results)
        return 0 if best else 1
    for size in arguments.sizes or SIZES:
        timed_out = set()  # A second given only adds to the time.
        for givens in arguments.givens:
            lines = []
            for case in cases(home / arguments.folder, size, givens):
                about = {"rows": size, "givens": givens, "table": case.table, "failure": None}
                ours = measure(peers.condop(arguments.program), case)
                lines.append(about | {"method": "condop"} | ours)
                for name in peers.PEERS:
                    skip = name in timed_out
                    result = {"failure": "time-out"} if skip else remembered(name, case, out)
                    lines.append(about | {"method": name} | result)
                    if result.get("failure") == "time-out":
                        timed_out.add(name)
            if lines:
                tables = len({line["table"] for line in lines})
                print(f"\n{size:,} rows, {givens} given, {tables} tables", flush=True)
                best &= report(pd.DataFrame(lines))
            everything += lines
    pd.DataFrame(everything).to_csv(out / "results.csv", index=False)
    return 0 if best else 1


if __name__ == "__main__":
    sys.exit(main())
