import numpy as np
import pytest
from condop import assimilate
from scipy import stats

PRIOR = np.array([[1, 0.6, 0], [0.6, 1, 0.3], [0, 0.3, 1]])


@pytest.fixture(scope="module")
def forecast():
    return np.random.default_rng(0).multivariate_normal(np.zeros(3), PRIOR, 4000)


def test_correlated_noise_gives_the_kalman_posterior(forecast):
    matrix, noise = np.array([[1.0, 0, 0], [0, 1, 1]]), np.array([[0.5, 0.4], [0.4, 1]])
    analysis = assimilate(forecast, [1, -1], noise, observe=matrix, seed=0)
    gain = PRIOR @ matrix.T @ np.linalg.inv(matrix @ PRIOR @ matrix.T + noise)
    assert analysis.mean(0) == pytest.approx(gain @ [1, -1], abs=0.08)
    assert np.cov(analysis.T) == pytest.approx(PRIOR - gain @ matrix @ PRIOR, abs=0.08)


def test_each_spelling_of_an_observation_agrees(forecast):
    expected = assimilate(forecast[:200], 1, 0.5, observe=1, seed=3)
    for observed, noise, observe in [
        ([np.nan, 1, None], 0.5, None),
        ([1], stats.norm(0, 0.5), [1]),
        (1, [lambda value, h: -2 * (value - h) ** 2], lambda members: members[:, 1]),
    ]:
        analysis = assimilate(forecast[:200], observed, noise, observe=observe, seed=3)
        assert analysis == pytest.approx(expected, abs=1e-3)
    assert (assimilate(forecast, [np.nan] * 3, np.eye(3)) == forecast).all()


def test_a_count_updates_a_gamma_prior():
    rates = np.random.default_rng(1).gamma(3, 1, 4000)
    analysis = assimilate(rates, 7, stats.poisson.logpmf, seed=0)
    levels = [0.1, 0.5, 0.9]
    assert np.quantile(analysis, levels) == pytest.approx(
        stats.gamma.ppf(levels, 10, scale=0.5), rel=0.04
    )


def test_bad_input_is_refused(forecast):
    for message, arguments in {
        "observed has 2 values": ([1, 2], 1),
        "noise has the shape": ([1, 2, 3], [1, 1]),
        "must be positive": ([1, 2, 3], -1),
        "not symmetric": ([1, 2, 3], np.tri(3)),
        "gave 1 values": ([1, 2, 3], lambda value, h: 0.0),
    }.items():
        with pytest.raises(ValueError, match=message):
            assimilate(forecast, *arguments)
    with pytest.raises(ValueError, match="positions below 3"):
        assimilate(forecast, 1, 1, observe=3)
    with pytest.raises(ZeroDivisionError):
        assimilate(forecast, 1, lambda value, h: 1 // 0, observe=0)
