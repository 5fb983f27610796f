"""The part of tables.py for many givens. The column `given` of index.tsv lists them."""

import io
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import scoring
import wide_peers
from peers import Array

TEST_ROWS, LARGE_TABLE = 2000, 8000


def tables(folder: Path) -> Iterator[tuple[str, Array, pd.DataFrame]]:
    for entry in pd.read_csv(folder / "index.tsv", sep="\t").itertuples():
        table = pd.read_csv(folder / entry.file).dropna(subset=entry.target)
        yield (
            Path(entry.file).stem,
            table[entry.target].to_numpy(float),
            table[entry.given.split(",")],
        )


class Condop:
    """A fit by the command line. `seconds` is that of the fit and of answering `queries`."""

    def __init__(
        self, program: Path, option: str, target: Array, givens: pd.DataFrame, queries: pd.DataFrame
    ) -> None:
        self.program, self.folder = program, tempfile.TemporaryDirectory()
        self.write("train", givens.assign(target=target))
        self.write("rows", queries)
        start = time.perf_counter()
        self.run(
            "fit", "train", "--target=target", f"--given={','.join(givens)}", option, "--out=fit"
        )
        self.run("predict", "fit", "--rows=rows")
        self.seconds = time.perf_counter() - start

    def write(self, name: str, table: pd.DataFrame) -> None:
        table.to_csv(Path(self.folder.name, name), index=False)

    def run(self, *words: str) -> str:
        return subprocess.run(
            [self.program, *words], cwd=self.folder.name, check=True, capture_output=True, text=True
        ).stdout

    def answers(self, target: Array, queries: pd.DataFrame) -> pd.DataFrame:
        self.write("rows", queries.assign(target=target))
        return pd.read_csv(io.StringIO(self.run("predict", "fit", "--rows=rows")))

    def cdf(self, queries: pd.DataFrame, values: Array) -> Array:
        repeated = queries.iloc[np.arange(len(queries)).repeat(len(values))]
        cdf = self.answers(np.tile(values, len(queries)), repeated)["cdf"]
        return np.asarray(cdf).reshape(len(queries), -1)


def compare(program: Path, folder: Path, size: int, peers: Sequence[str]) -> pd.DataFrame:
    """A line for each table and method. A table with too few rows gives two thirds to the fit."""
    lines = []
    for name, target, givens in tables(folder):
        if size > 1000 and len(target) < LARGE_TABLE:
            continue
        order = np.random.default_rng(0).permutation(len(target))
        test, train = np.split(order, [min(TEST_ROWS, len(order) // 3)])
        train, edges = train[:size], scoring.edges_between(target, scoring.SCORED_BINS)
        arguments = target[train], givens.iloc[train], givens.iloc[test]
        for method in ["condop", "condop, quick", *peers]:
            if method in peers:
                start = time.perf_counter()
                cdf = wide_peers.PEERS[method](*arguments, edges)
                seconds = time.perf_counter() - start
            else:
                fit = Condop(
                    program, "--effort=" + ("full" if method == "condop" else "quick"), *arguments
                )
                cdf, seconds = fit.cdf(givens.iloc[test], edges), fit.seconds
            losses = scoring.log_scores(cdf, edges, target[test])
            about = {"rows": size, "table": name, "method": method, "seconds": seconds}
            lines.append(
                about | {"log score": losses.mean(), "error": losses.std() / np.sqrt(len(test))}
            )
    return pd.DataFrame(lines)


def report(results: pd.DataFrame) -> bool:
    """True if our mean is the best, and our fit no slower than the network ensemble's."""
    scores = results.pivot_table("log score", "table", "method", sort=False)
    print(
        scores.assign(error=results[results.method == "condop"].error.to_numpy())
        .round(3)
        .to_string()
    )
    scores["best peer on each"] = scores.drop(columns=["condop", "condop, quick"]).min(axis=1)
    seconds = results.groupby("method").seconds.mean()
    print(scoring.leads(scores).assign(seconds=seconds).round(3).to_string(), flush=True)
    return bool(
        scores.mean().idxmin() == "condop"
        and seconds["condop"] <= seconds.get("network ensemble", np.inf)
    )


def uci(program: Path, folder: Path, names: Sequence[str]) -> None:
    """The usual protocol: the negative log density of a tenth of the rows."""
    print("table, splits, negative log-likelihood, its standard error, % in the 90% interval")
    for name, target, givens in tables(folder):
        if name not in names:
            continue
        means, covered = [], []
        for seed in range(20 if len(target) < LARGE_TABLE else 5):
            test, train = np.split(
                np.random.default_rng(seed).permutation(len(target)), [len(target) // 10]
            )
            fit = Condop(
                program,
                "--target-type=continuous",
                target[train],
                givens.iloc[train],
                givens.iloc[test[:1]],
            )
            answers = fit.answers(target[test], givens.iloc[test])
            means.append(-np.log(answers["pdf"]).mean())
            covered.append(100 * (np.abs(answers["cdf"] - 0.5) <= 0.45).mean())
        error = np.std(means, ddof=1) / np.sqrt(len(means))
        print(
            f"{name:12} {len(means):3} {np.mean(means):7.3f} {error:6.3f} {np.mean(covered):6.1f}",
            flush=True,
        )
