from pathlib import Path

import numpy as np
import pytest

import smo_gui
from smo_gui.data.dataset import Dataset
from smo_gui.data.encoder import Encoder, automatic_scaling, spread
from smo_gui.data.generators import SHAPES, generate
from smo_gui.data.points import Points
from smo_gui.data.splits import hold_out
from smo_gui.data.targets import Target
from smo_gui.formats.points import data_txt
from tests.reference import fold_numbers


@pytest.mark.parametrize("shape", SHAPES)
def test_generators_repeat_from_their_seed(shape):
    first, again, other = (generate(shape, 101, seed=seed) for seed in (3, 3, 4))
    assert Points.of(first).kept.X.shape == (101, 2)
    if SHAPES[shape].target is Target.CLASSES:
        assert first.present_classes == list(range(len(first.schema.classes)))
    assert np.array_equal(first.X, again.X)
    assert not np.array_equal(first.X, other.X)


def test_the_two_gaussians_have_their_stated_centres_and_deviation():
    data = generate("gaussians", 40_000)
    for sign, centre in ((-1, 0), (1, 10)):
        assert data.X[data.y == sign].mean(axis=0) == pytest.approx([centre] * 2, abs=0.15)
        assert data.X[data.y == sign].std(axis=0) == pytest.approx([5, 5], abs=0.1)


def test_blobs_are_separable_at_any_noise():
    data = generate("blobs", 3000, noise=1)
    assert np.array_equal(smo_gui.train(data.X, data.y, "linear", 1e4).predict(data.X), data.y)


def test_the_sample_file_comes_from_the_generator():
    sample = np.loadtxt(Path(__file__).parents[2] / "resources" / "Data.txt")
    assert sample == pytest.approx(
        np.loadtxt(data_txt(generate("moons", 120, 0.5, 7)).splitlines())
    )


def test_scalings_leave_a_constant_feature_alone():
    X = np.array([[1.0, 0.1], [2, 0.1], [6, 0.1]])
    data = Dataset(X, np.ones(3))
    assert Encoder.fit("range", data).apply(X).tolist() == [[-1, 0], [-0.6, 0], [1, 0]]
    assert Encoder.fit("standard", data).apply(X).std(axis=0) == pytest.approx([1, 0])
    assert spread(X) == pytest.approx(X[:, 0].std())
    assert spread(X[:, 1:]) == 1
    assert automatic_scaling(data) == "none"
    assert automatic_scaling(Dataset(np.array([[0.0, 0], [1, 11]]), np.ones(2))) == "standard"


def test_splits_are_stratified():
    y = np.where(np.arange(200) < 40, 1.0, -1.0)
    data = Dataset(np.zeros((200, 1)), y)
    held = hold_out(data, 0.25, seed=1)
    assert (held[:40].sum(), held[40:].sum()) == (10, 40)
    assert not np.array_equal(held, hold_out(data, 0.25, seed=2))
    assert np.bincount(fold_numbers(y, 5, 0)[:40]).tolist() == [8] * 5


def test_a_drawn_point_leaves_the_split_alone():
    points = Points.of(generate("moons", 50)).holding_out(0.2, 0)
    more = points.added(np.zeros((1, 2)), np.ones(1))
    assert np.array_equal(more.test.X, points.test.X)
    assert len(more.training) == 41
