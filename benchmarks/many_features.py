"""Two classes and many features: training and prediction, against the faster peer."""

import numpy as np

from benchmarks import keel, shapes
from benchmarks.measure import contest, contest_heading, duel, duel_heading, summarise, warm_up

MADE = [
    (shapes.clumps(12), 30_000),
    (shapes.clumps(25), 2000),
    (shapes.answers(40), 8000),
    (shapes.answers(120), 16_000),
    (shapes.clumps(200), 3000),
    (shapes.clumps(400), 10_000),
    (shapes.answers(1000), 4000),
]
OTHER_KERNELS = [
    (
        {"kernel": "poly", "coef0": 1},
        [(shapes.clumps(20), 15_000), (shapes.answers(80), 6000), (shapes.clumps(350), 4000)],
    ),
    (
        {"kernel": "linear", "C": 0.1},
        [(shapes.answers(400), 5000), (shapes.answers(1500), 4000), (shapes.answers(4000), 1200)],
    ),
]
REAL = ("magic", "letter", "penbased", "satimage", "spambase", "optdigits", "mushroom", "splice")


def run():
    warm_up(with_onedal=True)
    duel_heading()
    made = [(shape.__name__, *shapes.sample(shape, size)) for shape, size in MADE]
    real = [(name, X, y % 2) for name, (X, y) in zip(REAL, map(keel.real, REAL), strict=True)]
    found = [[duel(*table, C=C) for table in tables for C in (1, 30)] for tables in (made, real)]
    for kind, ratios in zip(("Made", "Real"), found, strict=True):
        for work, each in zip(("training", "prediction"), np.transpose(ratios), strict=True):
            summarise(f"{kind} tables, {work}", each)
    print()
    duel_heading()
    others = [
        duel(shape.__name__, *shapes.sample(shape, size), **options)
        for options, tables in OTHER_KERNELS
        for shape, size in tables
    ]
    for work, each in zip(("training", "prediction"), np.transpose(others), strict=True):
        summarise(f"Other kernels, {work}", each)
    print()
    contest_heading()
    linear = [contest(shapes.wide(features), 4000, 0.1, None).ratio for features in (5, 30, 100)]
    summarise("Linear", linear)
