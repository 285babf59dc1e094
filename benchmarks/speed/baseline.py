"""The least that any probe must do: read each Markdown file of a vault, and search it once for wikilinks."""

import os
import re
import sys
from collections.abc import Iterator

WIKILINK = re.compile(r"\[\[([^]]+)]]")


def markdown_files(folder: str) -> Iterator[str]:
    with os.scandir(folder) as listing:
        entries = list(listing)
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            if entry.name[0] != ".":
                yield from markdown_files(entry.path)
        elif entry.name.endswith(".md") and entry.is_file():
            yield entry.path


def count_links(path: str) -> int:
    with open(path, encoding="utf-8", errors="replace") as file:
        return len(WIKILINK.findall(file.read()))


if __name__ == "__main__":
    counts = [count_links(path) for path in markdown_files(sys.argv[1])]
    print(f"{sum(counts)} links in {len(counts)} files")
