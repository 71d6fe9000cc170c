"""`smo_gui.train` against scikit-learn's SVC (LIBSVM), on two features."""

from benchmarks import shapes
from benchmarks.measure import contest, contest_heading, summarise, warm_up

SIZES = (100, 300, 1000, 3000, 10_000, 30_000, 100_000)
CASES = [  # shape, C, σ as a multiple of the spread
    (shapes.wave, 0.1, 1),
    (shapes.wave, 10, 0.3),
    (shapes.wave, 1, None),
    (shapes.mixture, 1, 0.1),
    (shapes.mixture, 100, 1),
    (shapes.pinwheel, 10_000, 0.5),
    (shapes.corridor, 100, None),
    (shapes.rare, 1, 1),
    (shapes.rare, 1000, 3),
    (shapes.survey, 10, 1),
    (shapes.clinic, 1, 1),
    (shapes.clinic, 0.1, None),
]
PATIENCE = 9  # seconds for LIBSVM, after which the next size would take minutes


def run():
    warm_up()
    contest_heading()
    ratios = {size: [] for size in SIZES}
    for shape, C, width in CASES:
        for size in SIZES:
            result = contest(shape, size, C, width)
            ratios[size].append(result.ratio)
            if result.peer_seconds > PATIENCE:
                break
    for size in SIZES:
        summarise(f"{size:,} points", ratios[size])
    summarise("100 to 1,000 points", [r for size in SIZES if size <= 1000 for r in ratios[size]])
    summarise("1,000 points and more", [r for size in SIZES if size >= 1000 for r in ratios[size]])
