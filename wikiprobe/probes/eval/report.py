"""eval's part of the report."""

from __future__ import annotations

from wikiprobe.framework.answers import Answer, Question
from wikiprobe.probes.eval.health import Health
from wikiprobe.text.phrases import out_of_100


def _answer(health: Health) -> Answer:
    """Each finding costs its page points. The health score takes them all from one hundred, so it is 0 after 25 broken
    links in a wiki of any size.
    """
    if health.mean_page_health is None:
        return Answer.unknown("no page could be scored")
    mean, healthy = out_of_100(health.mean_page_health), health.tiers["healthy"]
    reading = f"{healthy:,} of {len(health.pages):,} are healthy; the health score is {health.health_score}"
    return Answer(mean, "of 100", "mean page health", f"mean {mean} of 100", reading, health.mean_page_health / 100)


# It reads as a contradiction to an owner, so the report counts pages with and without faults in its place.
health_question = Question("health", "How healthy are the pages?", _answer, None, None, rank=120, is_shown=False)
