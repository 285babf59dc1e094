"""eval's part of the report."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.framework.answers import Answer, question
from wikiprobe.framework.evidence import GOOD_TO_BAD, Chart, Table, count_chart, table
from wikiprobe.probes.eval.health import Health
from wikiprobe.text.phrases import out_of_100


def _tables(health: Health) -> Iterator[Table]:
    rows = ([page.file, page.score, page.tier.replace("_", " "), ", ".join(page.top_issues)] for page in health.pages)
    yield table("Pages, lowest first", "page_health", ["page", "health", "tier", "commonest findings"], rows)


def _charts(health: Health) -> Iterator[Chart]:
    yield count_chart("Pages by health", health.tiers, GOOD_TO_BAD, is_public=True)


@question("health", "How healthy are the pages?", tables=_tables, charts=_charts, rank=120)
def health_question(health: Health) -> Answer:
    """Each finding costs its page points. The health score takes them all from one hundred, so it is 0 after 25 broken
    links in a wiki of any size.
    """
    if health.mean_page_health is None:
        return Answer.unknown("no page could be scored")
    mean, healthy = out_of_100(health.mean_page_health), health.tiers["healthy"]
    reading = f"{healthy:,} of {len(health.pages):,} are healthy; the health score is {health.health_score}"
    return Answer(mean, "of 100", "mean page health", f"mean {mean} of 100", reading, health.mean_page_health / 100)
