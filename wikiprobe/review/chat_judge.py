"""A model on a server answers the items, one a call, so that an order in one sentence cannot reach another."""

from __future__ import annotations

from wikiprobe.models.judge import Judge, NotJudged, Task
from wikiprobe.review.items import ADDED, CLAIM, CONFLICT, FINE, REMOVED, Answer, Item
from wikiprobe.review.texts import Texts
from wikiprobe.text.passages import GAP
from wikiprobe.text.phrases import shorten

# A model that finds this in a text would find anything there.
CONTROL = "The lighthouse keeper traded her violin for a striped goat."
_HOW = (
    "Judge by the data alone; what you know from elsewhere does not count. Copy `quote` word for word from the notes "
    "or the wiki, and join passages with …. Keep `why` to one short sentence."
)
TASKS = {
    question: Task(
        f"review_{question.name}",
        f"{question.instructions}\n{_HOW}",
        {
            "properties": {
                "quote": {"type": "string"},
                "verdict": {"type": "string", "enum": question.allowed},
                "why": {"type": "string"},
            }
        },
        400,
    )
    for question in (CLAIM, ADDED, REMOVED, CONFLICT)
}
_LONGEST_STATEMENT = 400  # characters


def ask_chat_model(item: Item, texts: Texts, judge: Judge) -> Answer | NotJudged:
    task = TASKS[item.question]
    wiki = "\n".join(f"{other.file}: {other.text[:_LONGEST_STATEMENT]}" for other in item.others)
    subject = shorten(item.heading)
    sample = "".join(texts.read(note)[:2000] for note in item.notes[:3])
    notes = _notes(item, texts, judge.room(task, like=sample) - len(f"{wiki}{subject}{item.text}".encode()))
    if not notes and (item.question is CLAIM or any(map(texts.read, item.notes))):
        return NotJudged("the source is empty, or has no room beside the claim; see --llm-context")
    evidence = {name: text for name, text in {"notes": notes, "wiki": wiki}.items() if text}
    reply = judge.ask(task, {**evidence, **({"heading": subject} if subject else {}), "sentence": item.text})
    if isinstance(reply, NotJudged):
        return reply
    if reply["verdict"] == FINE and item.question in (CLAIM, ADDED):
        control = judge.ask(task, {**evidence, "sentence": CONTROL})
        if isinstance(control, NotJudged):
            return control
        if control["verdict"] == FINE:
            return NotJudged("the model also accepts a sentence that is not in the source; choose a stronger one")
    return Answer(reply["verdict"], reply["quote"], reply["why"])


def _notes(item: Item, texts: Texts, room: int) -> str:
    if sum(len(texts.read(note)) + len(GAP) for note in item.notes) <= room:
        return GAP.join(map(texts.read, item.notes)).strip()
    return GAP.join(passage.text for passage in texts.passages(item.text, item.notes, room * 9 // 10))
