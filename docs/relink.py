"""Points each link to a function at its present line. Run `python -m docs.relink`."""

import re
from pathlib import Path

DOCS = Path(__file__).parent


def at_its_line(link):
    name, target = link.groups()
    source = (DOCS / target).read_text("utf-8")
    start = re.search(rf"^ *(def|class) {name}\b", source, re.MULTILINE).start()
    return f"[`{name}`]({target}#L{source.count(chr(10), 0, start) + 1})"


if __name__ == "__main__":
    for page in DOCS.glob("*.md"):
        text = re.sub(
            r"\[`(\w+)`\]\(([^)#]+\.py)(?:#L\d+)?\)", at_its_line, page.read_text("utf-8")
        )
        page.write_text(text, "utf-8")
