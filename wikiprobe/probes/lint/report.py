"""lint's part of the report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from wikiprobe.framework.actions import FAULT, LEAD, Action, ActionKind, Location
from wikiprobe.framework.answers import BAD, GOOD, Answer, question
from wikiprobe.framework.evidence import Table, table
from wikiprobe.framework.probe import Results
from wikiprobe.probes.lint.damage_rules import repeated_text, truncated_page
from wikiprobe.probes.lint.duplicate_rules import near_duplicate
from wikiprobe.probes.lint.field_rules import missing_field
from wikiprobe.probes.lint.link_rules import ONLY_LISTED, broken_wikilink
from wikiprobe.probes.lint.measure import MEND_DAMAGE, MEND_FINDINGS, MERGE_PAGES, Lint, is_accepted, kind_of_action
from wikiprobe.probes.lint.origin_rules import unsourced_page
from wikiprobe.probes.lint.page_rules import duplicate_concept, stub_page
from wikiprobe.probes.lint.registry import DAMAGE, RULES
from wikiprobe.probes.lint.rule import MINOR, SEVERITIES, Finding, by_cause
from wikiprobe.probes.lint.source_rules import stale_page
from wikiprobe.text.names import stem_of
from wikiprobe.text.paths import index_by
from wikiprobe.text.phrases import count, inflected, joined, some

_EACH = "Each names its line, and what to do there."
_DAMAGE = ActionKind(MEND_DAMAGE, "Mend damaged pages", "{1} in all", "kind", "fault", _EACH, rank=18, level=FAULT)
_FAULTS = ActionKind(MEND_FINDINGS, "Mend these faults", "{1} in all", "kind", "fault", _EACH, rank=50, level=FAULT)
_MERGE = ActionKind(
    MERGE_PAGES, "Merge duplicates", "{1} could become {0}", "page", "page",
    "Keep one page of each group, move in what the others add, and keep their names as aliases.", rank=60,
)  # fmt: skip
_DOUBTS = _DAMAGE._replace(title="Look at pages that may be damaged", unit="lead", rank=65, level=LEAD)
_LEADS = _FAULTS._replace(title="Look at what may be wrong", unit="lead", rank=70, level=LEAD)
_MINOR = _LEADS._replace(title="Look at smaller things", rank=900, is_minor=True)
_KIND_OF = {
    (MEND_DAMAGE, FAULT): _DAMAGE,
    (MEND_DAMAGE, LEAD): _DOUBTS,
    (MEND_DAMAGE, MINOR): _MINOR._replace(id=MEND_DAMAGE, title="Look at smaller signs of damage"),
    (MEND_FINDINGS, FAULT): _FAULTS,
    (MEND_FINDINGS, LEAD): _LEADS,
    (MEND_FINDINGS, MINOR): _MINOR,
}
KINDS = (_MERGE, *_KIND_OF.values())
_SELDOM_WORTH_IT = {
    rule.id for rule in (stale_page, stub_page, truncated_page, repeated_text, missing_field, unsourced_page)
}


def actions(result: Lint, results: Results) -> Iterator[Action]:
    """A title that two duplicates share goes with their merge."""
    for finding in result.accepted:
        is_accepted(finding, results.accepted)  # The report names the entries that have covered nothing.
    groups = index_by((one.file, one.subject) for one in result.findings if one.rule == near_duplicate.id)
    yield from (_merge([first, *others]) for first, others in groups.items())
    merged = {path for first, others in groups.items() for path in (first, *others)}
    by_rule: dict[tuple[str, ActionKind], list[Finding]] = {}
    for one in result.findings:
        kind = _KIND_OF.get((kind_of_action(one.rule) or "", _standing(one)))
        if kind and not (one.rule == duplicate_concept.id and one.file in merged):
            by_rule.setdefault((one.rule, kind), []).append(one)
    for (rule, kind), findings in by_rule.items():
        findings = [one for group in sorted(by_cause(findings), key=len, reverse=True) for one in group]
        places = [place for one in findings for place in (Location(one.file, one.line, one.message), *one.also)]
        size, files = sum(one.size for one in findings), len({one.file for one in findings})
        label = RULES[rule].label.replace("[is|are]", "may be") if kind is _DOUBTS else RULES[rule].label
        title = f"{'Mend' if kind.level == FAULT else 'Look at'} {size:,} {inflected(label, size)}"
        effect = f"rule {rule}" + f", in {count(files, 'file')}" * (files < len(findings))
        yield Action(kind, title, size, effect, places, {"rule": rule})


def _standing(finding: Finding) -> str:
    """On unseen wikis, most of these leads were true but not worth an owner's time. They stay in lint's own output."""
    is_seldom_worth_it = finding.rule in _SELDOM_WORTH_IT or finding.cause == ONLY_LISTED
    return MINOR if finding.standing == LEAD and is_seldom_worth_it else finding.standing


def _merge(files: list[str]) -> Action:
    title = f"Merge {joined(files) if len(files) <= 3 else some(files)}"
    details = {"names": list(dict.fromkeys(map(stem_of, files)))}
    return Action(
        _MERGE, title, len(files), f"{len(files):,} pages on one subject", list(map(Location, files)), details
    )


def _listed(title: str, findings: Iterable[Finding]) -> Table:
    worst_first = sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))
    rows = ([f"{finding.file}:{finding.line}", finding.rule, finding.message] for finding in worst_first)
    return table(title, "findings", ["where", "rule", "what, and its mend"], rows)


def _by_kind(findings: Iterable[Finding]) -> list[str]:
    sizes: Counter[str] = Counter()
    for finding in findings:
        sizes[finding.rule] += finding.size
    return [RULES[rule].counted(number) for rule, number in sizes.most_common()]


def _damage(result: Lint) -> list[Finding]:
    return [finding for finding in result.findings if finding.rule in DAMAGE and finding.level == FAULT]


def _others(result: Lint) -> list[Finding]:
    apart = {broken_wikilink.id, *DAMAGE}
    return [finding for finding in result.findings if finding.rule not in apart and finding.level == FAULT]


def _pages(result: Lint) -> tuple[int, str]:
    context = result.context
    return len(context.documents), "pages and source summaries" if context.vault.source_pages else "pages"


def _damage_tables(result: Lint) -> Iterator[Table]:
    yield _listed("Damage", _damage(result))


@question("damage", "Are the pages intact?", tables=_damage_tables, rank=15)
def damage_question(result: Lint) -> Answer:
    """A page is damaged if it is empty, cut off, wrapped in a code fence, repeated or garbled, or has
    broken frontmatter, unfilled slots, conflict markers or a model's chat in it.
    Only what is plain from the file counts.
    """
    damaged, (pages, plural) = len({finding.file for finding in _damage(result)}), _pages(result)
    reading = f"we found {joined(_by_kind(_damage(result)))}" if damaged else ""
    answer = Answer.of_share(damaged, pages, "page", "[is|are] damaged", reading, plural)
    if damaged:
        return answer._replace(verdict=BAD)
    if doubtful := len(result.damaged_pages):
        return answer._replace(figure=f"No page is plainly damaged, and {doubtful:,} may be")
    figure = "No page is empty, cut off, repeated or otherwise damaged"
    return answer._replace(figure=figure, verdict=GOOD)


def _tables(result: Lint) -> Iterator[Table]:
    yield _listed("Faults besides dead links and damage", _others(result))
    yield _listed("Leads", (finding for finding in result.findings if finding.level == LEAD))
    yield _listed("Accepted in the settings", result.accepted)._replace(json_key="accepted_findings")
    rules = (
        [rule, inflected(RULES[rule].label, 2), tally.findings, tally.files] for rule, tally in result.rules.items()
    )
    yield table("Rules that ran", "rules", ["rule", "finds", "findings", "files"], rules)


@question("findings", "Are there other faults?", tables=_tables, rank=110)
def findings_question(result: Lint) -> Answer:
    """A fault is a finding of `wikiprobe lint` that is plain from the files.
    Rules meant for another compiler did not run."""
    pages, plural = _pages(result)
    files = {finding.file for finding in result.findings if finding.level == FAULT}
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
    return answer._replace(figure=figure)
