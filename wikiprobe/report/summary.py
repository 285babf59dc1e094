"""The report's opening. It answers from the faults alone, the largest first, and says where to start."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from wikiprobe.framework.actions import FAULT
from wikiprobe.framework.probe import Results
from wikiprobe.probes import claim, lint, rebuild
from wikiprobe.probes.lint.measure import kind_of_action
from wikiprobe.probes.lint.registry import RULES
from wikiprobe.probes.rebuild.actions import closed_in_obsidian, is_read_in_obsidian, unaccepted_dead_links
from wikiprobe.text.phrases import as_sentence, count, inflected, joined

_MOST_NAMED = 3  # kinds of fault
_MANY = 0.1  # of the links


def summarise(results: Results, first_step: str | None) -> str:
    vault = results.vault
    size = count(len(vault.pages), "page")
    size += f" and {count(len(vault.source_pages), 'source page')}" * bool(vault.source_pages)
    faults = [phrase for _, phrase in sorted(_faults(results), key=lambda fault: -fault[0])]
    if len(faults) > _MOST_NAMED + 1:
        faults[_MOST_NAMED:] = [f"{len(faults) - _MOST_NAMED} other kinds of fault"]
    if any(doubt.figure in ("pages", "source_pages") for doubt in vault.layout.doubts):
        sentences = [
            "there is no verdict on the whole wiki until its layout is settled, as the line marked unsure says"
        ]
        sentences += [f"in the files that were read, we found {joined(faults)}"] if faults else []
    else:
        sentences = [f"this wiki of {size} has {joined(faults)}" if faults else _without_faults(results, size)]
    sentences += _caveats(results)
    if first_step:
        sentences.append(f"first, {first_step[0].lower()}{first_step[1:]}")
    return " ".join(map(as_sentence, sentences))


def _without_faults(results: Results, size: str) -> str:
    links, linted = results.of(rebuild.PROBE), results.of(lint.PROBE)
    if not (links and linted):
        return "the wiki could not be checked for faults"
    opening = f"we found no fault in this wiki's {size}"
    if linted.accepted or "ignored" in linted.not_run.values() or any(entry.kind for entry in results.accepted.uses):
        return f"{opening}, besides what the settings accept or ignore"
    if links.dead or links.dead_on_source_pages or not links.all_links:
        return opening
    return f"{opening}, and their {count(links.all_links, 'link')} {inflected('work[s|]', links.all_links)}"


def _caveats(results: Results) -> Iterator[str]:
    vault, links, claims = results.vault, results.of(rebuild.PROBE), results.of(claim.PROBE)
    if links and not is_read_in_obsidian(vault) and not vault.compiler.links_by_slug:
        closed = len(closed_in_obsidian(links, results))
        if closed > _MANY * links.all_links:
            yield f"if you read it in Obsidian, {closed:,} of its {count(links.all_links, 'link')} will not open there"
    if not (claims and claims.basis.holds):
        yield "most of its pages could not be checked against their sources"


def _faults(results: Results) -> Iterator[tuple[int, str]]:
    """Yield each kind of fault as a phrase, with the number of places that have it."""
    if links := results.of(rebuild.PROBE):
        total = links.all_links
        if dead := len(unaccepted_dead_links(links, results)):
            yield dead, f"{count(dead, 'dead link')} (of {total:,})"
        if is_read_in_obsidian(results.vault) and (closed := len(closed_in_obsidian(links, results))):
            yield closed, f"{count(closed, 'link')} (of {total:,}) that Obsidian cannot open"
    if linted := results.of(lint.PROBE):
        sizes: Counter[str] = Counter()
        for finding in linted.findings:
            if finding.level == FAULT and kind_of_action(finding.rule):
                sizes[finding.rule] += finding.size
        yield from ((size, RULES[rule].counted(size)) for rule, size in sizes.items())
