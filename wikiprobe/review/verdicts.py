"""Read the verdicts that a reader wrote: JSON objects, which may stand among prose or in a code fence."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from wikiprobe.errors import CannotMeasure
from wikiprobe.inputs.json_values import NotJson, value_from
from wikiprobe.review.items import VERDICTS, Answer, Item
from wikiprobe.review.sheet import OPENING
from wikiprobe.text.names import nfc
from wikiprobe.text.phrases import shorten

_FORM = '{"id": "…", "verdict": "…", "quote": "…", "why": "…"}'
# This also finds an object with the wrong quotation marks or none, so that it is refused and not passed over.
_OPENS_A_VERDICT = re.compile(r"\{[^{}]*?\b(?:id|verdict|quote|why)\\?[\"'“”’]?\s*:", re.I)


def parse_verdicts(text: str, name: str) -> Iterator[tuple[str, Answer]]:
    """Give each answer with the id of its item."""
    if OPENING.match(text):
        raise CannotMeasure(f"--verdicts {name}, line 1: this is the sheet; give the file with the reader's answers")
    position, line = 0, 1
    while start := _OPENS_A_VERDICT.search(text, position):
        line += text.count("\n", position, start.start())
        where = f"{name}, line {line}"
        try:
            record, position = value_from(text, start.start())
            yield _answer({key.lower(): value for key, value in record.items()}, where)
        except NotJson as error:
            raise CannotMeasure(f"--verdicts {where}: not JSON ({error.cause}); write {_FORM}") from None
        line += text.count("\n", start.start(), position)


def _answer(record: dict[str, Any], where: str) -> tuple[str, Answer]:
    fields = []
    for key in ("id", "verdict", "quote", "why"):
        value = record.get(key)
        if value is None and key in ("id", "verdict"):
            raise CannotMeasure(f'--verdicts {where}: "{key}" is missing; write {_FORM}')
        if not isinstance(value, (str, type(None))):
            raise CannotMeasure(f'--verdicts {where}: "{key}" must be text, in quotation marks')
        fields.append(nfc((value or "").encode("utf-8", "replace").decode()).strip())
    item, written, quote, why = fields
    verdict = re.sub("[ _]", "-", written.lower())
    if verdict not in VERDICTS:
        raise CannotMeasure(f'--verdicts {where}: "{shorten(written, 40)}" is none of {", ".join(VERDICTS)}')
    return item.lower(), Answer(verdict, quote, why, where)


def match_answers(answers: Iterable[tuple[str, Answer]], items: Sequence[Item]) -> tuple[dict[str, Answer], list[str]]:
    """Give the answers by id, and where those stand that answer no item. A later quotation replaces an earlier one."""
    questions = {item.id: item.question for item in items}
    matched: dict[str, Answer] = {}
    strays = []
    for item, answer in answers:
        if item not in questions:
            strays.append(answer.where)
        elif answer.verdict not in questions[item].allowed:
            allowed = ", ".join(questions[item].allowed)
            raise CannotMeasure(f"--verdicts {answer.where}: {item} cannot be {answer.verdict}; give one of {allowed}")
        elif (earlier := matched.get(item, answer)).verdict != answer.verdict:
            raise CannotMeasure(
                f"--verdicts {answer.where}: {item} is {answer.verdict} here, but {earlier.verdict} in "
                f"{earlier.where}; delete one of the two"
            )
        else:
            matched[item] = answer
    return matched, strays
