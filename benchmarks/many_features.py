"""Training with 5 to 100 features."""

from benchmarks.measure import contest, contest_heading, summarise, warm_up
from benchmarks.shapes import wide


def run():
    warm_up()
    contest_heading()
    ratios = [
        contest(wide(features), size, C, width).ratio
        for features in (5, 12, 30, 100)
        for size in (1000, 4000, 12_000)
        for C, width in ((1, 1), (100, 1), (0.1, None))
    ]
    summarise("5 to 100 features", ratios)
