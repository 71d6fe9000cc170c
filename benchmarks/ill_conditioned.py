"""Problems on which LIBSVM needs over a million steps."""

from benchmarks import shapes
from benchmarks.measure import contest, contest_heading, summarise, warm_up

CASES = [
    (shapes.clinic, 200, 100, None),
    (shapes.clinic, 1000, 10, None),
    (shapes.clinic, 1000, 1000, None),
    (shapes.wave, 1000, 10_000, None),
    (shapes.survey, 3000, 1000, None),
    (shapes.mixture, 500, 1_000_000, 1),
    (shapes.wave, 1000, 100_000, 1),
    (shapes.wave, 3000, 10_000, 0.5),
]


def run():
    warm_up()
    contest_heading()
    results = [contest(*case, libsvm_only=True) for case in CASES]
    summarise("Over a million steps", [r.ratio for r in results if r.peer_steps > 1_000_000])
