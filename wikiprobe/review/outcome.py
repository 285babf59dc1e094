"""What came of a review."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wikiprobe.models.judge import NotJudged
from wikiprobe.review.guard import ACCEPTED, OVERRULED, REJECTED, UNANSWERED, Judged, guard
from wikiprobe.review.items import FINE, NO_FACT, VERDICTS, Answer, Item, Review
from wikiprobe.stats import count_each
from wikiprobe.text.phrases import count

NO_ANSWER = NotJudged("it has no answer")


@dataclass(frozen=True)
class Outcome:
    judged: Mapping[str, Judged]  # They go by id, in the order of the sheet.

    @classmethod
    def of(cls, review: Review, answers: Mapping[str, Answer | NotJudged]) -> Outcome:
        judged, answered = {}, []
        for item in review.items:
            answer = answers.get(item.id, NO_ANSWER)
            if isinstance(answer, NotJudged):
                judged[item.id] = Judged(item, UNANSWERED, problem=answer.reason)
            else:
                answered.append((item, answer))
        judged.update((one.item.id, one) for one in guard(answered, review.texts))
        return cls({item.id: judged[item.id] for item in review.items})

    def having(self, *statuses: str) -> list[Judged]:
        return [one for one in self.judged.values() if one.status in statuses]

    @property
    def findings(self) -> list[Judged]:
        return [one for one in self.having(ACCEPTED) if one.verdict != FINE]

    @property
    def cleared(self) -> list[Item]:
        return [one.item for one in self.judged.values() if one.is_fine]

    @property
    def unchecked(self) -> list[Judged]:
        return self.having(UNANSWERED, REJECTED)

    @property
    def summary(self) -> str:
        no_fact = sum(one.is_fine and one.quote.lower() == NO_FACT for one in self.judged.values())
        counts = {
            FINE: len(self.cleared) - no_fact,
            "said to state no fact": no_fact,
            "found wanting": len(self.findings),
            "called fine but not confirmed": len(self.having(OVERRULED)),
            "unchecked": len(self.unchecked),
        }
        parts = [f"{number:,} {label}" for label, number in counts.items() if number]
        return f"{count(len(self.judged), 'item')} reviewed" + (f": {', '.join(parts)}" if parts else "")

    def to_json(self) -> dict[str, Any]:
        return {
            "items": len(self.judged),
            "verdicts": count_each(VERDICTS, (one.verdict or "" for one in self.having(ACCEPTED))),
            "overruled": len(self.having(OVERRULED)),
            "unchecked": len(self.unchecked),
            "answers": [one.to_json() for one in self.judged.values()],
        }
