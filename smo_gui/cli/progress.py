"""A progress bar on a terminal's standard error, for work that turns out to be long."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from smo_gui.data.ticks import Tick, no_tick


@contextmanager
def progress(title: str) -> Iterator[Tick]:
    if not sys.stderr.isatty():
        yield no_tick
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}"
    with tqdm(desc=title, total=1.0, delay=0.3, leave=False, miniters=0, bar_format=layout) as bar:
        yield lambda done: bar.update(max(done - bar.n, 0))
