"""The command line and Python give the same answers, and the same refusals, on random tables."""

import csv
import io
import json
import re
import subprocess
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
from condop import ConditionalDensity

TABLES = 80


def random_column(rng, rows, kinds):
    """Python's own objects, with some of the faults that real columns have."""
    z = rng.normal(size=rows)
    pick = rng.integers(4, size=rows)
    cells = {
        "floats": lambda: z.tolist(),
        "whole": lambda: (5 * z).round().astype(int).tolist(),
        "amounts": lambda: np.maximum(z, 0).tolist(),
        "money": lambda: [f"${v:,.2f}" for v in 900 * z],
        "german": lambda: [f"{v:.2f}".replace(".", ",") for v in z],
        "thousands": lambda: [f"{v:,}" for v in rng.integers(500, 3000, rows)],
        "flags": lambda: (z > 0).tolist(),
        "words": lambda: np.array(["EU", "NA", "=sum", "a, b"])[pick].tolist(),
        "mixed": lambda: np.array([1, 2, 3, "4+"], object)[pick].tolist(),
        "dates": lambda: (np.datetime64("2021-01-01T00") + (300 * z).astype(int)).tolist(),
        "names": lambda: [f"id{i}" for i in range(rows)],
    }[rng.choice(kinds)]()
    for chance, fault in [
        (0.3, None),
        (0.1, "n/a"),
        (0.06, "oops"),
        (0.06, "eu"),
        (0.02, np.inf),
        (0.1, -99),
    ]:
        if rng.random() < chance:
            cells[rng.integers(rows)] = fault
    return cells


def write(path, columns):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return path


def run(*words):
    done = subprocess.run(["cli/condop", *map(str, words)], capture_output=True, text=True)
    if done.returncode == 2:
        raise ValueError(done.stderr.splitlines()[-1].split(".csv: ")[-1].removeprefix("condop: "))
    assert done.returncode == 0, done.stderr
    return done.stdout


def read(text):
    return pd.read_csv(io.StringIO(text), float_precision="round_trip")


def outcome(work):
    """The result, or a refusal in Python's words for places and options."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return work()
    except ValueError as error:
        message = re.sub(r"line (\d+)", lambda m: f"row {int(m[1]) - 2}", str(error))
        return re.sub(r"--(\w+)", r"\1=", message)


def compare(seed, folder):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([12, 60, 400], p=[0.1, 0.5, 0.4]))
    numbers = ["floats", "floats", "whole", "amounts", "money", "german", "flags"]
    any_kind = [*numbers, "thousands", "words", "words", "mixed", "dates", "names"]
    given = ["a", "b", "c"][: rng.choice([1, 1, 2, 2, 3])]
    table = {name: random_column(rng, rows, any_kind) for name in given}
    table["x"] = random_column(rng, rows, numbers)
    options, words = (
        {"effort": "quick"},
        ["--effort=quick", "--target", "x", "--given", ",".join(given)],
    )
    if rng.random() < 0.3:
        table["sample_weight"] = rng.uniform(-0.005, 2, rows).tolist()
        words += ["--weights", "sample_weight"]
    for name, value, text in [
        ("categorical", ["a"], "a"),
        ("missing", [-99, "oops"], "-99,oops"),
        ("decimal", ".", "."),
        ("bounds", (0, np.inf), "0,inf"),
    ]:
        if rng.random() < 0.12:
            options[name] = value
            words.append(f"--{name}={text}")
    new = {name: table[name][:6] for name in ["x", *reversed(given)]}
    new["a"] = [*new["a"][:5], None]
    words.insert(0, write(folder / "table.csv", table))
    new_file = write(folder / "new.csv", new)

    def command_line():
        run("fit", *words, "--out", folder / "theirs.condop")
        answers = read(run("predict", *words, "--rows", new_file))
        draws = read(run("sample", *words, "--rows", new_file, "--count", 2, "--seed", seed))
        names = ["mean", "q0.95", "pdf", "mass", "cdf"]
        report = json.loads(run("check", *words, "--format", "json")) if rows == 60 else None
        return {name: answers[name].to_numpy() for name in names} | {
            "status": list(answers.status),
            "draws": draws.x.to_numpy(),
            "check": report,
        }

    def python():
        frame, at = (
            pd.DataFrame(table, dtype=object).infer_objects(),
            pd.DataFrame(new, dtype=object),
        )
        density = ConditionalDensity(**options).fit(
            frame[given], frame.x, frame.get("sample_weight")
        )
        density.save(folder / "ours.condop")
        answers = {"mean": density.predict(at), "q0.95": density.predict(at, quantiles=0.95)}
        # The target goes in as numbers, so they come from the command line's own reading of it.
        target = pd.to_numeric(
            read(run("predict", folder / "ours.condop", "--rows", new_file)).x.replace(
                {"True": 1, "False": 0}
            ),
            "coerce",
        ).astype(float)
        target[target.isin(options.get("missing", []))] = np.nan
        for name in ("pdf", "mass", "cdf"):
            answers[name] = getattr(density, name)(target=target, given=at)
        return answers | {
            "status": list(density.status(given=at)),
            "draws": density.sample(2, given=at, seed=seed).ravel(),
            "check": density.check() if rows == 60 else None,
        }

    expected = outcome(command_line)
    actual = outcome(python)
    assert type(actual) is type(expected), (seed, actual, expected)
    np.testing.assert_equal(actual, expected, err_msg=f"seed {seed}")
    return isinstance(expected, dict)


def test_both_fronts_agree_on_random_tables(tmp_path):
    answered = sum(compare(seed, tmp_path) for seed in range(TABLES))
    assert 0.4 * TABLES < answered < 0.9 * TABLES


def test_both_fronts_save_and_load_one_file(tmp_path):
    rng = np.random.default_rng(0)
    table = {"a": random_column(rng, 200, ["words"]), "x": rng.normal(size=200).tolist()}
    theirs, ours = tmp_path / "theirs.condop", tmp_path / "ours.condop"
    run(
        "fit",
        write(tmp_path / "t.csv", table),
        "--target=x",
        "--given=a",
        "--bounds=-9,9",
        "--out",
        theirs,
    )
    frame = pl.DataFrame(table, strict=False)
    with warnings.catch_warnings(action="ignore"):
        density = ConditionalDensity(bounds=(-9, 9)).fit(frame["a"], frame["x"])
    density.save(ours)
    assert ours.read_bytes() == theirs.read_bytes()
    loaded = ConditionalDensity.load(theirs)
    np.testing.assert_array_equal(loaded.predict(frame), density.predict(frame))
    assert loaded.bounds == (-9, 9)
    ours.write_bytes(theirs.read_bytes()[:-1])
    with pytest.raises(ValueError, match=r"ours\.condop: the saved fit is truncated"):
        ConditionalDensity.load(ours)
