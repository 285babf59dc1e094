"""A text's sentences as the items of a review, and a judge's answers as the text's score."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SectionTitles
from wikiprobe.parse.statements import statements_of_text
from wikiprobe.probes.claim.text import Checked, Claim
from wikiprobe.review.guard import UNANSWERED
from wikiprobe.review.items import CLAIM, DISTORTS, Item, items_of
from wikiprobe.review.outcome import Outcome
from wikiprobe.text.passages import as_sentences


def items_of_text(name: str, text: str, sources: Sequence[str]) -> list[Item]:
    """`sources` are the names of the texts that it was made from."""
    sentences = as_sentences(name, statements_of_text(text))
    return list(items_of(CLAIM, Document("text.md", text, SectionTitles()), sentences, sources))


def as_checked(items: Iterable[Item], outcome: Outcome) -> Checked:
    """An answer that the guard refused counts against the text, so that a careless judge cannot raise a score."""
    checked = Checked([], [], [], by_judge=True)
    for item in items:
        claim, judged = Claim(item.text, CLAIM.name, item.line), outcome.judged.get(item.id)
        if judged is None:  # It stands word for word in the source, so no judge was asked.
            checked.verified.append(claim._replace(evidence=item.text))
        elif judged.is_fine:
            checked.verified.append(claim._replace(evidence=judged.quote))
        elif judged.status == UNANSWERED:
            checked.unchecked.append(claim._replace(reason=judged.problem))
        else:
            verdict = "the source says otherwise" if judged.verdict == DISTORTS else "the judge found no support"
            checked.unverified.append(
                claim._replace(reason=judged.problem or judged.why or verdict, evidence=judged.quote)
            )
    return checked
