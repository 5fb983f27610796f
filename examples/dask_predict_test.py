"""Runs the Dask recipe on a local cluster, beside the same fit in one process."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import condop
import numpy as np
import pandas as pd
from distributed import LocalCluster

HERE = Path(__file__).parent


class DaskRecipe(unittest.TestCase):
    def test_workers_answer_as_one_process_does(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        claims = pd.read_csv(HERE / "simulated_claims.csv")
        density = condop.ConditionalDensity().fit(claims[["age", "vehicle"]], claims["amount"])
        density.save(folder / "claims.condop")
        rows = claims[["vehicle", "age"]].head(600).astype({"age": float}).assign(row=range(600))
        rows.loc[5, ["vehicle", "age"]] = None
        rows.loc[6, "vehicle"] = "tractor"
        (folder / "in").mkdir()
        for k, part in enumerate([rows[:200], rows[200:200], rows[200:]]):
            part.to_parquet(folder / f"in/{k}.parquet", index=False)

        paths = [folder / name for name in ("claims.condop", "in", "out")]
        command = [sys.executable, HERE / "dask_predict.py", *paths]
        with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
            subprocess.run([*command, "--scheduler", cluster.scheduler_address], check=True)
        again = subprocess.run(command, capture_output=True, text=True)
        self.assertIn("exists already", again.stderr)

        answers = pd.read_parquet(folder / "out").sort_values("row")
        expected = density.predict(rows, quantiles=[0.05, 0.5, 0.95])
        np.testing.assert_array_equal(answers[["q0.05", "q0.5", "q0.95"]], expected)
        self.assertEqual(list(answers["status"][4:7]), ["ok", "missing", "extrapolated"])


if __name__ == "__main__":
    unittest.main()
