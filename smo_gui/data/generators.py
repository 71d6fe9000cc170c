"""Seeded example data. `noise` runs from 0 to 1, and 0.5 gives each shape's usual look."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from smo_gui.data.dataset import Dataset, Floats, Schema, class_code
from smo_gui.data.targets import Target, numbered_classes
from smo_gui.language import mark

Points = tuple[Floats, Floats]


def _two_halves(count: int) -> Floats:
    return np.where(np.arange(count) % 2 == 0, 1.0, -1.0)


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _gaussians(rng: Generator, count: int, noise: float) -> Points:
    y = _two_halves(count)
    return rng.normal(5 + 5 * y[:, None], 10 * noise, (count, 2)), y


def _uniform(rng: Generator, count: int, noise: float) -> Points:
    return rng.uniform(0, 10, (count, 2)), _two_halves(count)


def _blobs(rng: Generator, count: int, noise: float) -> Points:
    # Discs of radius at most 3.3 whose centres are 7.2 apart never touch.
    y = _two_halves(count)
    radius = (1.5 + 1.8 * noise) * np.sqrt(rng.random(count))
    return _polar(radius, rng.uniform(0, 2 * np.pi, count)) + np.outer(y, [3.0, 2.0]), y


def _moons(rng: Generator, count: int, noise: float) -> Points:
    y = _two_halves(count)
    arcs = _polar(y, rng.uniform(0, np.pi, count)) - np.outer(y, [0.5, 0.25])
    return rng.normal(arcs, 0.4 * noise), y


def _circles(rng: Generator, count: int, noise: float) -> Points:
    y = _two_halves(count)
    return rng.normal(_polar(1.5 - 0.6 * y, rng.uniform(0, 2 * np.pi, count)), 0.5 * noise), y


def _squares(per_side: int) -> Callable[[Generator, int, float], Points]:
    def generate(rng: Generator, count: int, noise: float) -> Points:
        X = rng.uniform(-per_side / 2, per_side / 2, (count, 2))
        y = np.where(np.floor(X).sum(axis=1) % 2 == 0, 1.0, -1.0)
        return rng.normal(X, 0.12 * noise), y

    return generate


def _spirals(rng: Generator, count: int, noise: float) -> Points:
    y = _two_halves(count)
    turns = 1.6 * np.sqrt(rng.uniform(0.01, 1, count))
    return rng.normal(_polar(y * turns, 2 * np.pi * turns), 0.14 * noise), y


def _clusters(rng: Generator, count: int, noise: float) -> Points:
    numbers = np.arange(count) % 5
    centres = _polar(np.full(count, 3.0), 0.3 + 0.4 * np.pi * numbers)
    return rng.normal(centres, 0.25 + 1.2 * noise), class_code(numbers)


def _pinwheel(rng: Generator, count: int, noise: float) -> Points:
    numbers, reach = np.arange(count) % 3, np.sqrt(rng.uniform(0.02, 1, count))
    arms = _polar(3 * reach, 2 * np.pi / 3 * numbers + 3 * reach)
    return rng.normal(arms, 0.4 * noise), class_code(numbers)


def _wave(rng: Generator, count: int, noise: float) -> Points:
    x = rng.uniform(0, 10, count)
    return x[:, None], rng.normal(5 + 2.5 * np.sin(0.8 * x), noise)


def _trend(rng: Generator, count: int, noise: float) -> Points:
    x = rng.uniform(0, 10, count)
    return x[:, None], 2 + 0.6 * x + noise * rng.standard_t(3, count)


def _hills(rng: Generator, count: int, noise: float) -> Points:
    X = rng.uniform(-3, 3, (count, 2))
    return X, rng.normal(2 * np.sin(0.8 * X[:, 0]) * np.cos(0.6 * X[:, 1]), 0.4 * noise)


def _with_strays(rng: Generator, X: Floats) -> Points:
    """Every twenty-fifth point may lie anywhere."""
    X[12::25] = rng.uniform(-5, 5, X[12::25].shape)
    return X, np.ones(len(X))


def _cloud(rng: Generator, count: int, noise: float) -> Points:
    x = rng.uniform(-3, 3, count)
    return _with_strays(
        rng, rng.normal(np.column_stack([x, 0.35 * x * x - 1.5]), 0.1 + 0.8 * noise)
    )


def _two_clouds(rng: Generator, count: int, noise: float) -> Points:
    return _with_strays(rng, rng.normal(np.outer(_two_halves(count), [2.5, 1.5]), 0.3 + noise))


class Shape(NamedTuple):
    title: str
    generate: Callable[[Generator, int, float], Points]
    target: Target = Target.CLASSES
    schema: Schema = Schema()


def _classes(count: int) -> Schema:
    return Schema(classes=numbered_classes([-1, 1, *range(3, count + 1)]))


_CURVE = Schema(("x",), "y", ())
SHAPES = {
    "gaussians": Shape(mark("Two Gaussians"), _gaussians),
    "uniform": Shape(mark("Uniform noise"), _uniform),
    "blobs": Shape(mark("Separable blobs"), _blobs),
    "moons": Shape(mark("Moons"), _moons),
    "circles": Shape(mark("Circles"), _circles),
    "xor": Shape(mark("XOR"), _squares(2)),
    "spirals": Shape(mark("Spirals"), _spirals),
    "checkerboard": Shape(mark("Checkerboard"), _squares(4)),
    "pinwheel": Shape(mark("Three arms"), _pinwheel, schema=_classes(3)),
    "clusters": Shape(mark("Five clusters"), _clusters, schema=_classes(5)),
    "wave": Shape(mark("Wave"), _wave, Target.QUANTITY, _CURVE),
    "trend": Shape(mark("Trend with outliers"), _trend, Target.QUANTITY, _CURVE),
    "hills": Shape(
        mark("Hills: two features"), _hills, Target.QUANTITY, Schema(("x₁", "x₂"), "y", ())
    ),
    "cloud": Shape(mark("Bent cloud"), _cloud, Target.NONE),
    "clouds": Shape(mark("Two clouds"), _two_clouds, Target.NONE),
}


class Example(NamedTuple):
    """The arguments of `generate`."""

    shape: str = "gaussians"
    size: int = 100
    noise: float = 0.5
    seed: int = 1


def generate(shape: str, count: int = 100, noise: float = 0.5, seed: int = 0) -> Dataset:
    X, y = SHAPES[shape].generate(np.random.default_rng(seed), count, noise)
    return Dataset(X, y, SHAPES[shape].schema)
