"""lint's part of the report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from wikiprobe.framework.actions import Action, ActionKind, Location
from wikiprobe.framework.answers import BAD, GOOD, Answer, question
from wikiprobe.framework.evidence import Table, table
from wikiprobe.framework.probe import Results
from wikiprobe.probes.lint.duplicate_rules import near_duplicate
from wikiprobe.probes.lint.duplicates import Groups
from wikiprobe.probes.lint.link_rules import broken_wikilink
from wikiprobe.probes.lint.measure import Lint
from wikiprobe.probes.lint.page_rules import duplicate_concept
from wikiprobe.probes.lint.registry import DAMAGE, RULES
from wikiprobe.probes.lint.rule import INFO, SEVERITIES, Finding
from wikiprobe.text.names import stem_of
from wikiprobe.text.phrases import count, inflected, joined, some

MEND_DAMAGE = ActionKind(
    "mend-damage", "Mend damaged pages", "{1} in all", "kind", "fault",
    "Each names its line, and what to do there.", rank=18,
)  # fmt: skip
MERGE = ActionKind(
    "merge-pages", "Merge duplicates", "{1} could become {0}", "page", "page",
    "Keep one page of each group, move in what the others add, and keep their names as aliases.", rank=60,
)  # fmt: skip
MEND = ActionKind(
    "mend-findings",
    "Mend what lint found",
    "{1} in all",
    "kind",
    "fault",
    "Each names its line, and what to do there.",
    rank=70,
)
KINDS = (MEND_DAMAGE, MERGE, MEND)


def actions(result: Lint, results: Results) -> Iterator[Action]:
    """Dead links have actions of their own. A title that two duplicates share goes with their merge."""
    covers, duplicates = results.accepted.covers, Groups()
    for pair in (finding for finding in result.findings if finding.rule == near_duplicate.id):
        if not (covers(MERGE.id, pair.file, pair.subject) or covers(MERGE.id, pair.subject, pair.file)):
            duplicates.join(pair.file, pair.subject)
    groups = duplicates.listed()
    yield from map(_merge, groups)
    merged = {path for group in groups for path in group}
    by_rule: dict[str, list[Finding]] = {}
    for finding in result.findings:
        rule, file = finding.rule, finding.file
        is_elsewhere = rule in (broken_wikilink.id, near_duplicate.id) or (
            rule == duplicate_concept.id and file in merged
        )
        if not is_elsewhere and finding.severity != INFO and not covers(_kind_of(rule).id, file, finding.subject):
            by_rule.setdefault(rule, []).append(finding)
    for rule, findings in by_rule.items():
        places = [place for one in findings for place in (Location(one.file, one.line, one.message), *one.also)]
        title = f"Mend {RULES[rule].counted(len(findings))}"
        files = len({finding.file for finding in findings})
        effect = f"rule {rule}" + f", in {count(files, 'file')}" * (files < len(findings))
        yield Action(_kind_of(rule), title, len(findings), effect, places, {"rule": rule})


def _kind_of(rule: str) -> ActionKind:
    return MEND_DAMAGE if rule in DAMAGE else MEND


def _merge(files: list[str]) -> Action:
    title = f"Merge {joined(files) if len(files) <= 3 else some(files)}"
    details = {"names": list(dict.fromkeys(map(stem_of, files)))}
    return Action(MERGE, title, len(files), f"{len(files):,} pages on one subject", list(map(Location, files)), details)


def _listed(title: str, findings: Iterable[Finding]) -> Table:
    worst_first = sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))
    rows = ([f"{finding.file}:{finding.line}", finding.rule, finding.message] for finding in worst_first)
    return table(title, "findings", ["where", "rule", "what, and its mend"], rows)


def _by_kind(findings: Iterable[Finding]) -> list[str]:
    commonest = Counter(finding.rule for finding in findings).most_common()
    return [RULES[rule].counted(number) for rule, number in commonest]


def _damage(result: Lint) -> list[Finding]:
    return [finding for finding in result.findings if finding.rule in DAMAGE]


def _others(result: Lint) -> list[Finding]:
    apart = {broken_wikilink.id, *DAMAGE}
    return [finding for finding in result.findings if finding.rule not in apart and finding.severity != INFO]


def _pages(result: Lint) -> tuple[int, str]:
    context = result.context
    return len(context.documents), "pages and source summaries" if context.vault.source_pages else "pages"


def _damage_tables(result: Lint) -> Iterator[Table]:
    yield _listed("Damage", _damage(result))


@question("damage", "Are the pages intact?", tables=_damage_tables, rank=15)
def damage_question(result: Lint) -> Answer:
    """A page is damaged if it is empty, cut off, wrapped in a code fence, repeated or in the wrong language, or has
    broken frontmatter, unfilled slots, conflict markers or a model's chat in it.
    """
    damaged, (pages, plural) = len(result.damaged_pages), _pages(result)
    reading = f"we found {joined(_by_kind(_damage(result)))}" if damaged else ""
    answer = Answer.of_share(damaged, pages, "page", "[is|are] damaged", reading, plural)
    if damaged:
        return answer._replace(verdict=BAD, gist=f"{count(damaged, 'page')} {answer.word}")
    figure = "No page is empty, cut off, repeated or otherwise damaged"
    return answer._replace(figure=figure, verdict=GOOD, gist="no page is damaged")


def _tables(result: Lint) -> Iterator[Table]:
    yield _listed("Faults besides dead links and damage", _others(result))
    yield _listed("Accepted in the settings", result.accepted)._replace(json_key="accepted_findings")
    rules = (
        [rule, inflected(RULES[rule].label, 2), tally.findings, tally.files] for rule, tally in result.rules.items()
    )
    yield table("Rules that ran", "rules", ["rule", "finds", "findings", "files"], rules)


@question("findings", "Are there other faults?", tables=_tables, rank=110)
def findings_question(result: Lint) -> Answer:
    """A fault is an error or a warning of `wikiprobe lint`. Rules meant for another compiler did not run."""
    pages, plural = _pages(result)
    files = {finding.file for finding in result.findings if finding.severity != INFO}
    faulty = sum(document.path in files for document in result.context.documents)
    kinds, readings = _by_kind(_others(result)), []
    if kinds:
        readings.append(f"besides dead links and damage, we found {joined(kinds)}")
    if result.accepted:
        readings.append(f"the settings accept {count(len(result.accepted), 'further finding')}")
    answer = Answer.of_share(faulty, pages, "page", "[has|have] a fault of any kind", "; ".join(readings), plural)
    figure = (
        f"{answer.figure}, which leaves {pages - faulty:,} with none"
        if faulty
        else "No page has a fault that we can see"
    )
    return answer._replace(figure=figure, gist=f"we found {kinds[0]}" if kinds else "")
