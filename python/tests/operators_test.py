import pickle
import subprocess

import condop
import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

X, Y = np.linspace(-8, 8, 161), np.linspace(-1, 1, 21)
RANGES = {"target_range": (-8, 8), "given_range": (-1, 1)}


def joint(rho):
    return multivariate_normal(cov=[[1, rho], [rho, 1]]).pdf(np.dstack(np.meshgrid(Y, X)))


def test_exact_gives_the_normal_conditional():
    truth = norm.pdf(X[:, None], 0.6 * Y, 0.8)
    np.testing.assert_allclose(condop.exact(joint(0.6), **RANGES), truth, atol=1e-10)
    logs = np.log(joint(0.6)).T - 5000
    np.testing.assert_allclose(
        condop.exact(logs, log=True, target_axis=1, **RANGES), truth.T, atol=1e-10
    )
    np.testing.assert_allclose(
        condop.exact(joint(0.6), given=Y[3], **RANGES), truth[:, 3], atol=1e-10
    )
    with pytest.raises(ValueError, match="marginal is zero"):
        condop.exact(joint(0.6) * (Y < 1), **RANGES)


def test_bounds_measure_the_pair():
    found = condop.bounds(joint(0.6), joint(0.59), **RANGES)
    gap = np.abs(condop.exact(joint(0.6), **RANGES) - condop.exact(joint(0.59), **RANGES)).max()
    assert found["Lemma 4.1"].lhs == pytest.approx(gap)
    assert len(found) >= 10 and all(bound.holds for bound in found.values())
    with pytest.raises(ValueError, match="negative"):
        condop.bounds(joint(0.6), -joint(0.6), **RANGES)


@pytest.mark.parametrize("run", ["fno", "no"])
def test_an_operator_agrees_with_the_program_that_trained_it(run, tmp_path):
    f = 100 + 7 * np.random.default_rng(0).normal(size=(20, 16))
    np.save(tmp_path / "f.npy", f)
    np.save(tmp_path / "g.npy", f.cumsum(1))
    model, program = tmp_path / "model.safetensors", "experiments/functions"
    inputs = ["--inputs", tmp_path / "f.npy"]
    preset = "experiments/presets/functions_smoke.json"
    train = ["train", "--preset", preset, "--run", run, "--outputs", tmp_path / "g.npy"]
    subprocess.run([program, *train, *inputs, "--out", tmp_path], check=True)
    subprocess.run([program, "apply", model, *inputs, "--out", tmp_path / "h.npy"], check=True)
    operator = pickle.loads(pickle.dumps(condop.NeuralOperator(model)))
    np.testing.assert_allclose(operator(f), np.load(tmp_path / "h.npy"), atol=1e-3)
    with pytest.raises(ValueError, match="shape"):
        operator(f[0])
