"""Two classes and two features, against the faster peer; and linear training as it grows."""

import smo_gui
from benchmarks import shapes
from benchmarks.measure import contest, contest_heading, ms, row, summarise, warm_up
from benchmarks.timing import timed

SIZES = (100, 300, 1000, 3000, 10_000, 20_000, 50_000)
CASES = [  # shape, C, σ as a multiple of the spread
    (shapes.ripple, 1, 1),
    (shapes.ripple, 10, 0.3),
    (shapes.comet, 1, 1),
    (shapes.comet, 100, 0.5),
    (shapes.comet, 1, None),
    (shapes.islands, 1, 0.2),
    (shapes.islands, 100, 1),
    (shapes.marks, 1, 1),
    (shapes.marks, 0.01, None),
]


def run():
    warm_up(with_onedal=True)
    contest_heading()
    ratios = {size: [contest(shape, size, *rest).ratio for shape, *rest in CASES] for size in SIZES}
    for size in SIZES:
        summarise(f"{size:,} points", ratios[size])
    summarise("1,000 to 20,000 points", [r for size in SIZES[2:-1] for r in ratios[size]])
    print()
    row("Linear, ms", "200,000 rows", "500,000", "1,000,000", heading=True)
    for shape in (shapes.comet, shapes.marks, shapes.wide(10)):
        samples = (shapes.sample(shape, size) for size in (200_000, 500_000, 1_000_000))
        times = [timed(lambda data=data: smo_gui.train(*data, "linear"))[0] for data in samples]
        row(shape.__name__, *map(ms, times))
