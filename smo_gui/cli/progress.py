"""A progress bar on a terminal's standard error, for work that turns out to be long."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

lazy from tqdm import tqdm

from smo_gui.data.progress import Progress, no_progress


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield no_progress
        return
    layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}"
    with tqdm(desc=title, total=1.0, delay=0.3, leave=False, miniters=0, bar_format=layout) as bar:
        yield lambda done: bar.update(max(done - bar.n, 0))
