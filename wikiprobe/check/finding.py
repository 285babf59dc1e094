"""One thing that a change got wrong, or may have."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from wikiprobe.text.passages import Passage


class Finding(NamedTuple):
    level: str
    kind: str
    file: str
    line: int
    message: str
    subject: str = ""  # [[accept]] can name this.
    evidence: Sequence[Passage] = ()  # These are the words of a note, or those that were removed.
    sentence: str = ""  # This is the added sentence that it is about.
    sentences: Sequence[Passage] = ()  # A finding about several added sentences has them here.
    is_minor: bool = False  # It is too seldom worth an owner's time, so it is left out without -v.

    def to_json(self) -> dict[str, Any]:
        fields = self._asdict()
        del fields["is_minor"]
        return fields | {name: [passage._asdict() for passage in fields[name]] for name in ("evidence", "sentences")}
