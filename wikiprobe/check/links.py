"""New links that wikiprobe can follow and Obsidian cannot. Lint has no rule for them, as they are not dead."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.check.change import Change
from wikiprobe.check.finding import Finding
from wikiprobe.framework.actions import LEAD
from wikiprobe.probes.rebuild.actions import FOR_OBSIDIAN, is_closed, is_read_in_obsidian


def closed_in_obsidian(change: Change) -> Iterator[Finding]:
    for before, page, _, _ in change.pages if is_read_in_obsidian(change.after) else ():
        for link in change.after.links(page) if page else ():
            if is_closed(link, change.after) and not (before and f"[[{link.target}" in before.text):
                message = f"Obsidian cannot open [[{link.target}]]; write the exact name of {link.resolution.path}"
                yield Finding(LEAD, FOR_OBSIDIAN.id, link.file, link.line, message, link.target)
