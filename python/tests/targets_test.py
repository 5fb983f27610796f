import copy
import pickle
import subprocess

import matplotlib
import numpy as np
import pandas as pd
import pytest
from condop import ConditionalDensity
from scipy.stats import norm

matplotlib.use("agg")


def simulate(rows, seed):
    rng = np.random.default_rng(seed)
    y, a = rng.normal(size=rows), rng.random(rows)
    return pd.DataFrame({"y": y, "a": a, "b": y + 3 * a + 0.5 * rng.normal(size=rows)})


@pytest.fixture(scope="module")
def density():
    table = simulate(1500, 0)
    return ConditionalDensity(bounds={"a": (0, 1)}).fit(table[["y"]], table[["a", "b"]])


def test_answers_have_an_axis_for_the_targets(density):
    draws = density.sample(2000, given=[0, 1], seed=0)
    assert draws.shape == (2, 2000, 2)
    assert (draws[1, :, 1] - 3 * draws[1, :, 0]).std() == pytest.approx(0.5, abs=0.06)
    assert density.predict([0, 1]) == pytest.approx(np.array([[0.5, 1.5], [0.5, 2.5]]), abs=0.1)
    assert density.predict([0, 1], quantiles=[0.1, 0.5, 0.9]).shape == (2, 3, 2)
    assert density.quantile(0.9, given=0)[0] == pytest.approx(0.9, abs=0.03)
    assert density.marginal("b").cdf(target=1.5, given=0) == pytest.approx(0.5, abs=0.04)
    assert density.targets_ == ["a", "b"]
    with pytest.raises(ValueError, match="marginal"):
        density.cdf(target=0, given=0)


def test_the_joint_density_is_the_true_one(density):
    test = simulate(1000, 1)
    logs = density.logpdf(target=test[["b", "a"]], given=test)
    assert logs.mean() == pytest.approx(
        norm.logpdf(test.b, test.y + 3 * test.a, 0.5).mean(), abs=0.04
    )
    assert density.score(test, test[["a", "b"]].to_numpy()) == pytest.approx(logs.mean())
    assert list(density.pdf(target=[[0.5, 1.5], [1.5, 1.5]], given=0) > 0) == [True, False]
    assert density.check(test, test[["a", "b"]])["passed"]
    with pytest.raises(ValueError, match="last axis of length 2"):
        density.logpdf(target=[1, 2, 3], given=0)


def test_copies_and_the_command_line_give_the_same_draws(density, tmp_path):
    expected = density.sample(5, given=1, seed=7)
    density.save(tmp_path / "joint.condop")
    loaded = ConditionalDensity.load(tmp_path / "joint.condop")
    assert loaded.bounds == [(0, 1), (-np.inf, np.inf)]
    for twin in (loaded, pickle.loads(pickle.dumps(density)), copy.deepcopy(density)):
        assert (twin.sample(5, given=1, seed=7) == expected).all()
    words = ["cli/condop", "sample", tmp_path / "joint.condop", "--at=1", "--count=5", "--seed=7"]
    lines = subprocess.check_output(words, text=True).splitlines()[1:]
    assert (np.loadtxt(lines, delimiter=",", usecols=(2, 3)) == expected).all()


def test_arrays_bounds_and_the_corner_plot():
    table = simulate(200, 2)
    fitted = ConditionalDensity(bounds=[(0, 1), None]).fit(table.y, table[["a", "b"]].to_numpy())
    assert len(fitted.plot_corner(given=0, count=200).axes) == 3
    assert fitted.set_params(bounds=None).fit(table.y, table.b).sample(3, given=0).shape == (3,)
    for bounds, message in [([(0, 1)] * 3, "3 pairs"), ((0, 1), "b: the target holds")]:
        with pytest.raises(ValueError, match=message):
            ConditionalDensity(bounds=bounds).fit(table.y, table[["a", "b"]])
