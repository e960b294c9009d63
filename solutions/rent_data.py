"""Synthetic flats and their rents, for the project of chapter 15."""

import numpy as np

from .arrays import Matrix, Vector


def simulate_rents(m: int, seed: int) -> tuple[Matrix, Vector]:
    """Return X, shape (m, 5), and the rents of m flats in a city that depends on `seed`.

    The columns are area, district, floor, lift and age. An unknown age is NaN.
    """
    rng = np.random.default_rng(seed)
    # Balanced columns keep the size of each effect nearly the same for every seed.
    district, floor, lift, quarter = (rng.permutation(m) % count for count in (4, 10, 2, 4))
    area = rng.permutation(np.geomspace(18, 200, m)).round()
    is_old = quarter == 0
    age = np.where(is_old, rng.integers(90, 111, m), rng.integers(0, 51, m))
    district_effects = rng.choice([-1, 1]) * np.array([0.26, -0.3, -0.22, 0.26])
    log_rents = (
        rng.uniform(3, 3.5)
        + rng.uniform(0.85, 0.95) * np.log(area)
        + district_effects[district]
        + np.where(lift, 0.027, -0.027) * floor
        - 0.0025 * age
        + rng.normal(0, 0.03, m)
    )
    X = np.column_stack([area, district, floor, lift, np.where(is_old, np.nan, age)])
    return X, np.exp(log_rents).round()
