"""The course's data: five real data sets, and synthetic records of an imaginary courier firm.

`python -m solutions.datasets` writes the synthetic files again, exactly as they are.
"""

from pathlib import Path

import numpy as np

from .arrays import Matrix

DATA_DIRECTORY = Path(__file__).parent / "data"


def data_path(name: str) -> Path:
    """Return the path of one of the course's files, such as "deliveries.csv"."""
    path = DATA_DIRECTORY / name
    if not path.is_file():
        names = ", ".join(sorted(file.name for file in DATA_DIRECTORY.glob("*.csv")))
        raise FileNotFoundError(f"The course has no file {name!r}. It has: {names}.")
    return path


def _generate_deliveries(rng: np.random.Generator) -> Matrix:
    """Distance (km) and time (minutes) of 80 trips: 8 minutes, plus 3 a kilometre."""
    km = rng.uniform(0.5, 12, 80).round(1)
    return np.column_stack([km, 8 + 3 * km + rng.normal(0, 3, 80)])


def _generate_parcels(rng: np.random.Generator) -> Matrix:
    """Distance (km), weight (g), floors climbed, traffic lights and time of 200 trips."""
    km = rng.uniform(0.5, 12, 200).round(1)
    grams = rng.uniform(100, 9000, 200).round(-1)
    floors = rng.integers(0, 9, 200)
    lights = np.maximum(0, 2 * km + rng.normal(0, 1, 200)).round()
    minutes = 4 + 2.2 * km + 0.0005 * grams + 0.6 * floors + 0.4 * lights
    return np.column_stack([km, grams, floors, lights, minutes + rng.normal(0, 2, 200)])


def _generate_punctures(rng: np.random.Generator) -> Matrix:
    """Distance and time of 40 trips, three of them held up by a flat tyre."""
    km = np.sort(rng.uniform(0.5, 12, 40)).round(1)
    minutes = 8 + 3 * km + rng.normal(0, 2, 40)
    minutes[[31, 35, 38]] += [45, 55, 50]
    return np.column_stack([km, minutes])


def _generate_battery(rng: np.random.Generator) -> Matrix:
    """Air temperature (°C) and the range (km) of an electric bicycle on 60 days."""
    celsius = rng.uniform(-10, 40, 60).round(1)
    km = 30 + 40 * np.exp(-(((celsius - 22) / 20) ** 2))
    return np.column_stack([celsius, km + rng.normal(0, 3, 60)])


def write_datasets(directory: Path) -> None:
    """Write each synthetic file into `directory`: no header, the target in the last column."""
    generators = [_generate_deliveries, _generate_parcels, _generate_punctures, _generate_battery]
    for seed, generate in enumerate(generators, start=1):
        table = generate(np.random.default_rng(seed)).round(1)
        name = generate.__name__.removeprefix("_generate_")
        np.savetxt(directory / f"{name}.csv", table, fmt="%g", delimiter=",")


if __name__ == "__main__":
    write_datasets(DATA_DIRECTORY)
