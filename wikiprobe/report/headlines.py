"""The few numbers by which builds and vaults are set side by side."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from wikiprobe.inputs.json_values import value_at
from wikiprobe.output.console import neutralise, without_own_home
from wikiprobe.output.json_text import Json
from wikiprobe.report.measure import report_probes
from wikiprobe.text.phrases import figure, percent

Numbers = Mapping[str, "float | None"]

_IN_THE_TABLE = {
    "pages": "Pages",
    "source_pages": "Source pages",
    "notes": "Notes",
    "links": "Links",
    "dead_links": "Dead links",
    "edges": "Links between pages, each pair and direction once",
    "cross_source_edges": "Cross-source links among them",
    "cooccurrence_share": "Related links (without any, all links) that co-occurrence finds",
    "no_incoming": "Pages that no page links to",
    "lint_errors": "Lint errors",
    "claim_score": "Names, numbers and dates found in their notes",
    "reached_share": "Sections of the notes that reached the wiki",
}
_PARTIAL = "† This rests on the part of the vault that could be checked."


def headline_keys() -> dict[str, str]:
    """Give each headline's name with its key in the `probes` of a report."""
    probes = report_probes().items()
    return {headline: f"{name}.{key}" for name, probe in probes for headline, key in probe.headlines.items()}


def headline_numbers(probes: Json) -> Numbers:
    """A number is None where a probe could not measure, or an older report lacks it."""
    values = {headline: value_at(probes, *key.split(".")) for headline, key in headline_keys().items()}
    return {headline: value if isinstance(value, (int, float)) else None for headline, value in values.items()}


def numbers_table(stamp: Sequence[str], columns: Mapping[str, Numbers], is_partial: Callable[[str], bool]) -> str:
    """Lay out the stamp and one Markdown table, which names no page. `is_partial` is asked about each headline."""
    rows = [["Figure", *columns], ["---", *["--:"] * len(columns)]]
    for name, label in _IN_THE_TABLE.items():
        numbers = [column[name] for column in columns.values()]
        has_a_mark = is_partial(name) and any(number is not None for number in numbers)
        rows.append([label + " †" * has_a_mark, *(_cell(name, number) for number in numbers)])
    lines = [*(f"    {line}".replace("\n", " ") for line in stamp), "", *(f"| {' | '.join(row)} |" for row in rows)]
    lines += ["", _PARTIAL] * any(row[0].endswith("†") for row in rows)
    return neutralise(without_own_home("\n".join([*lines, ""])))


def _cell(name: str, number: float | None) -> str:
    if number is None:
        return "n/a"
    return percent(number / 100) if name == "claim_score" else (percent if name.endswith("_share") else figure)(number)
