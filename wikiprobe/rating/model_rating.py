"""A model's mark for one item of a sheet. It sees what a person would: names, titles and opening lines."""

from __future__ import annotations

from collections.abc import Mapping

from wikiprobe.models.judge import Judge, NotJudged, Task
from wikiprobe.rating.previews import Preview, Previews
from wikiprobe.rating.scales import LEFT, NO, RATINGS, RIGHT, UNSURE, YES, Scale
from wikiprobe.rating.sheet_reader import Entry
from wikiprobe.rating.sheets import BLIND_QUESTION, DUEL_QUESTION, Pair
from wikiprobe.text.phrases import shorten

_STANDARD = (
    "A pair is two pages of a wiki, the outer pages, with a third page that connects them. A connection is worth "
    "knowing if it is specific and would help a reader of one outer page to understand or use the other. "
    "Sharing a broad subject is not enough."
)
_BLIND_ANSWERS = {"yes": YES, "no": NO, "unsure": UNSURE}
BLIND = Task(
    "rate-pair",
    f"{_STANDARD}\n{BLIND_QUESTION} Answer unsure only if the text is too little to tell.",
    {"properties": {"answer": {"type": "string", "enum": list(_BLIND_ANSWERS)}}},
    max_tokens=40,
)
DUEL = Task(
    "rate-duel",
    f"{_STANDARD}\nYou get a first and a second pair. {DUEL_QUESTION} Their order means nothing.",
    {"properties": {"answer": {"type": "string", "enum": ["first", "second"]}}},
    max_tokens=40,
)


def task_for(scale: Scale) -> Task:
    return BLIND if scale is RATINGS else DUEL


def model_mark(judge: Judge, entry: Entry, previews: Previews) -> str | NotJudged:
    """A duel is asked in both orders. A model that follows the order, not the pairs, gets a ?."""
    if len(entry.pairs) == 1:
        answer = _ask(judge, BLIND, {"pair": entry.pairs[0]}, previews)
        return answer if isinstance(answer, NotJudged) else _BLIND_ANSWERS[answer]
    left, right = entry.pairs
    answers = []
    for first, second in ((left, right), (right, left)):
        answer = _ask(judge, DUEL, {"first_pair": first, "second_pair": second}, previews)
        if isinstance(answer, NotJudged):
            return answer
        answers.append(answer)
    return UNSURE if answers[0] == answers[1] else LEFT if answers[0] == "first" else RIGHT


def _ask(judge: Judge, task: Task, pairs: Mapping[str, Pair], previews: Previews) -> str | NotJudged:
    pages = {name: previews.of(pair) for name, pair in pairs.items()}
    openings = [page.opening for three in pages.values() for page in three]
    room = judge.room(task, like="".join(openings)) // len(openings)
    data = {
        name: "\n".join(
            _describe(role, page, room) for role, page in zip(("outer page", "connecting page", "outer page"), three)
        )
        for name, three in pages.items()
    }
    verdict = judge.ask(task, data, about={"pairs": list(map(str, pairs.values()))})
    return verdict if isinstance(verdict, NotJudged) else str(verdict["answer"])


def _describe(role: str, page: Preview, room: int) -> str:
    heading = f"{role}: {page.label}"
    return shorten(f"{heading}. {page.opening}", max(room, len(heading) + 1)) if page.opening else heading
