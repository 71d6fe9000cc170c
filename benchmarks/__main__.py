import argparse
import os
import sys
from importlib import import_module

SECTIONS = (
    "training",
    "ill_conditioned",
    "many_features",
    "machines",
    "prediction",
    "tuning",
    "window",
    "tables",
    "features",
    "launch",
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks", description="All the sections take about half an hour."
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    chosen = parser.parse_args().sections or SECTIONS
    if unknown := set(chosen) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the program itself runs
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    for section in chosen:
        print(f"\n## {section.replace('_', ' ').capitalize()}\n", flush=True)
        import_module(f"benchmarks.{section}").run()
