"""Each question with its number and a plain reading. No answer names a page, so all may be shown in public."""

from __future__ import annotations

from typing import Callable, NamedTuple

from wikiprobe.output.json_text import Json
from wikiprobe.report.probes import Probes
from wikiprobe.text.phrases import count, figure, percent


class Said(NamedTuple):
    headline: str  # one number
    word: str  # what it says: 41.1 % *dead*
    base: str  # of what
    figure: str  # all three as a sentence
    reading: str
    share: float | None = None


def _unknown(why: str) -> Said:
    return Said("n/a", "", why, "n/a", why)


def _share(part: int, whole: int, noun: str, word: str, reading: str) -> Said:
    sentence = f"{part:,} of {count(whole, noun)} {word} ({percent(part / whole)})"
    return Said(percent(part / whole), word, f"of {count(whole, noun)}", sentence, reading, part / whole)


def _links(rebuild: Json) -> Said:
    if not rebuild["links"]:
        return _unknown("the pages hold no links")
    readings = [f"{rebuild['dead_near']:,} near an existing page"] if rebuild["dead"] else []
    if rebuild["loose_links"]:
        readings.append(f"{rebuild['loose_links']:,} live but not in Obsidian")
    return _share(rebuild["dead"], rebuild["links"], "link", "dead", "; ".join(readings) or "all lead to a file")


def _strays(rebuild: Json) -> Said:
    reading = "they lead to no other page" if rebuild["strays"] else "every page leads to another"
    return _share(rebuild["strays"], rebuild["pages"], "page", "stray", reading)


def _hubs(indegree: Json) -> Said:
    every, cross = indegree["all"], indegree["cross_source"]
    if not every["edges"]:
        return _unknown("no page links to another")
    if cross["peak"] is None:
        base, peak = "in-degree of the top hub", figure(every["peak"])
        return Said(peak, "peak", base, f"peak in-degree {peak}", "without origins, siblings cannot be told")
    reading = f"peak in-degree {every['peak']:,}, without them {cross['peak']:,}"
    return _share(indegree["sibling_edges"], every["edges"], "edge", "among siblings", reading)


def _yield(graph: Json) -> Said:
    found, chance = graph["edge_level"], graph["random_pairs"]["shares"]
    if found["neither"] is None:
        return _share(found["knn"], graph["edges"], "edge", "found by TF-IDF", "no notes for full-text search")
    reading = f"search or TF-IDF finds the rest; chance gives {percent(chance['neither'])}"
    return _share(found["neither"], graph["edges"], "edge", "new", reading)


def _related(related: Json) -> Said:
    if not related["sections"]:
        return _unknown("no page has a Related list")
    longest = max(section["entries"] for section in related["section_list"])
    return _share(
        related["over_cap"],
        related["sections"],
        "list",
        f"longer than {related['cap']}",
        f"the longest has {longest:,}",
    )


def _coverage(coverage: Json) -> Said:
    if coverage["recorded"] is None or not coverage["mentions"]:
        return _unknown("no note mentions a page" if not coverage["mentions"] else "no page's origin leads to a note")
    reading = f"search finds {percent(coverage['control_share'])} of recorded pairs"
    return _share(coverage["recorded"], coverage["mentions"], "mention", "recorded", reading)


def _picker(picker: Json) -> Said:
    if picker["ingested"] is None:
        return _unknown("no page's origin leads to a note")
    if picker["ingested"] == picker["notes"]:
        reading = "none is left"
    elif picker["top_hits_ingested"] is None:
        reading = "no note links to another, so none ranks first"
    else:
        hits, chance = (figure(picker[key]).removesuffix(".0") for key in ("top_hits_ingested", "top_hits_chance"))
        reading = f"{hits} are among the most cited, {chance} by chance"
    return _share(picker["ingested"], picker["notes"], "note", "ingested", reading)


def _names(span: Json) -> Said:
    shared = len({entry["name"] for entry in (*span["designators"], *span["within_folder_designators"])})
    where = f"{span['spanning']:,} across folders, {span['within_folder']:,} within one"
    if not span["names"]:
        return _unknown("no page has a name to compare")
    return _share(shared, span["names"], "name", "shared", where if shared else "each names one page")


def _specifics(claim: Json) -> Said:
    if claim["score"] is None:
        return _unknown(
            "no names, numbers or dates to look up" if claim["pages_checked"] else "no page has a readable origin"
        )
    control = claim["control_score"]
    readings = ["no other notes for a control" if control is None else f"control {percent(control / 100)}"]
    if claim["pages_not_checked"]:
        readings.append(f"{count(claim['pages_not_checked'], 'page')} not checked")
    return _share(claim["verified_specifics"], claim["specifics"], "specific", "verified", "; ".join(readings))


def _quotes(claim: Json) -> Said:
    quotes = claim["quotes"]
    checked = sum(quotes.values()) - quotes["unchecked"]
    if not checked:
        return _unknown(
            "no quote has a readable origin" if quotes["unchecked"] else "the pages have no Mentions quotes"
        )
    others = [f"{number:,} {verdict}" for verdict, number in quotes.items() if number and verdict != "verbatim"]
    return _share(quotes["verbatim"], checked, "quote", "verbatim", ", ".join(others) or "each stands in its note")


def _findings(lint: Json) -> Said:
    errors, warnings = lint["counts"]["error"], count(lint["counts"]["warning"], "warning")
    commonest, tally = max(lint["rules"].items(), key=lambda item: item[1]["findings"])
    reading = (
        f"{commonest} has {tally['findings']:,}" if tally["findings"] else f"{len(lint['rules'])} rules found nothing"
    )
    word = "error" if errors == 1 else "errors"
    return Said(figure(errors), word, f"and {warnings}", f"{errors:,} {word}, {warnings}", reading)


def _health(health: Json) -> Said:
    if health["mean_page_health"] is None:
        return _unknown("no page could be scored")
    mean, healthy = percent(health["mean_page_health"] / 100).removesuffix(" %"), health["tiers"]["healthy"]
    reading = (
        f"{healthy:,} of {sum(health['tiers'].values()):,} are healthy; the health score is {health['health_score']}"
    )
    return Said(mean, "of 100", "mean page health", f"mean {mean} of 100", reading, health["mean_page_health"] / 100)


class Question(NamedTuple):
    id: str
    probe: str
    question: str
    say: Callable[[Json], Said]
    note: str  # what the words mean, and what the number cannot tell


QUESTIONS = (
    Question("links", "rebuild", "Do the links work?", _links,
             "A near link names a page under another folder, spelling or alias; a missing one names none. "
             "A live link need not be a good one."),
    Question("strays", "rebuild", "Do the pages hang together?", _strays,
             "A link to the page itself, a source page, a note or navigation does not count."),
    Question("hubs", "indegree", "Where do links pile up?", _hubs,
             "Siblings are pages drawn from one note. Compilers link them by rule, which makes hubs look stronger."),
    Question("yield", "graph-yield", "Does the graph beat search?", _yield,
             "An edge is new if no note mentions both pages and neither is among the other's nearest by TF-IDF. "
             "New need not mean useful: only blind rating can tell."),
    Question("specifics", "claim", "Do pages keep to their notes?", _specifics,
             "Specifics are names, numbers, dates and quotations. The control looks them up in other notes: "
             "it is what chance and shared jargon give. Unverified means not in the notes, which need not be false."),
    Question("quotes", "claim", "Are the quotes real?", _quotes,
             "These are the Mentions quotes, which the compiler presents as verbatim. An early lean in the note may "
             "only be its budget for quotes."),
    Question("coverage", "coverage", "Did mentions become sources?", _coverage,
             "A mention is a page's name in a note. One that is not recorded as a source need not be a fault."),
    Question("picker", "picker", "Are the right notes in?", _picker,
             "With N notes ingested, the most cited are the N that other notes link to most."),
    Question("related", "related", "Do Related lists stay short?", _related,
             "Lists tend to grow as a page is merged from more notes. Pages with one origin are the control."),
    Question("names", "designator-span", "Do pages share a name?", _names,
             "Stems and aliases count. A shared name may be a duplicate or a homonym."),
    Question("findings", "lint", "What is broken?", _findings, "Rules meant for another layout did not run."),
    Question("health", "eval", "How healthy are the pages?", _health,
             "Each finding costs its page points. The health score takes them all from one hundred, so it is 0 after "
             "25 broken links in a wiki of any size."),
)  # fmt: skip


def answers(probes: Probes) -> list[Json]:
    found = []
    for name, probe, question, say, note in QUESTIONS:
        error = probes[probe].get("error")
        said = _unknown("could not measure") if error else say(probes[probe])
        found.append({"id": name, "probe": probe, "question": question, **said._asdict(), "note": note, "error": error})
    return found
