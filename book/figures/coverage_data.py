"""The data of the figure `interval-coverage`: repeated samples, their fits and standard errors."""

from typing import Any

import numpy as np
from scipy.special import stdtrit  # The t quantile, without the slow import of `scipy.stats`.

from solutions.exact import least_squares
from solutions.inference import standard_errors
from solutions.lines import add_bias

TRUE_THETA = (8, 3)
NOISE_STD = 3
SAMPLE_COUNT = 100
SAMPLE_SIZES = (10, 20, 40, 80)
CONFIDENCE_PERCENTS = (80, 90, 95, 99)


def compute_coverage_data() -> dict[str, Any]:
    """Return the noise of each sample and, for each size, its [θ₀, θ₁, standard error of θ₁].

    A sample of size m uses the first m values of its noise, which keeps the page small.
    """
    shape = SAMPLE_COUNT, max(SAMPLE_SIZES)
    noise = np.random.default_rng(1).normal(0, NOISE_STD, shape).round(1)
    designs = []
    for m in SAMPLE_SIZES:
        km = np.linspace(0.5, 12, m).round(2)
        X = add_bias(km[:, np.newaxis])
        samples = X @ TRUE_THETA + noise[:, :m]
        fits = np.array([[*least_squares(X, y), standard_errors(X, y)[1]] for y in samples])
        quantiles = stdtrit(m - 2, 0.5 + np.array(CONFIDENCE_PERCENTS) / 200)
        designs.append(
            {"km": km.tolist(), "fits": fits.round(5).tolist(), "quantiles": quantiles.tolist()}
        )
    return {
        "trueTheta": TRUE_THETA,
        "percents": CONFIDENCE_PERCENTS,
        "noise": noise.tolist(),
        "designs": designs,
    }
