"""Fidelity from re-derived pages, and its direct estimate from the artifact's own text."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from wikiprobe.errors import CannotMeasure
from wikiprobe.inputs.artifacts import Artifact
from wikiprobe.parse import markdown
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SectionTitles
from wikiprobe.probes.fidelity.corpus import ConceptReader, Page, on_topic
from wikiprobe.probes.fidelity.facts import Judging, artifact_facts, judge_facts, page_facts
from wikiprobe.probes.fidelity.pairing import match_pages
from wikiprobe.probes.fidelity.result import DIRECT, ROUND_TRIP, Fidelity, PageOutcome
from wikiprobe.text.concepts import PhraseFinder, capitalised_runs
from wikiprobe.text.paths import Index, index_by
from wikiprobe.text.phrases import count, some
from wikiprobe.text.urls import without_urls
from wikiprobe.vault.layout.model import Conventions
from wikiprobe.vault.links.reader import LinkReader
from wikiprobe.vault.model import Vault

_FEW_CONCEPTS = 3


def measure_round_trip(
    vault: Vault, derived: Vault, target: float, topic: str | None = None, judging: Judging | None = None
) -> Fidelity:
    reader = ConceptReader(vault, derived)
    originals, copies = reader.pages(vault, on_topic(vault, topic)), reader.pages(derived, derived.pages)
    before = _holders((page.path, page.concepts) for page in originals)
    after = _holders((page.path, page.concepts) for page in copies)
    _require_concepts(before, after)
    outcomes = [
        _outcome(page, match.page.path, match.ratio, match.page.concepts) if match else _outcome(page, None, None, ())
        for page, match in zip(originals, match_pages(originals, copies))
    ]
    facts = None
    if judging:
        facts = judge_facts(page_facts(page.document for page in originals), page_facts(derived.pages), judging)
    return Fidelity(ROUND_TRIP, outcomes, len(copies), *_overlap(before, after), facts, target, _cautions(originals))


def estimate_directly(
    vault: Vault,
    artifact: Artifact,
    name: str,
    target: float | None = None,
    topic: str | None = None,
    judging: Judging | None = None,
) -> Fidelity:
    """A page with no concepts is matched if the artifact holds one of its names."""
    reader = ConceptReader(vault)
    originals = reader.pages(vault, on_topic(vault, topic))
    before = _holders((page.path, page.concepts) for page in originals)
    names = [name for page in originals if not page.concepts for name in page.document.names]
    found = PhraseFinder([*before, *names]).found_in(without_urls(artifact.text).replace("*", ""))  # **green** tea
    document = Document(name, artifact.text, SectionTitles()) if artifact.is_markdown else None
    if document:
        own = reader.concepts(vault, document, LinkReader(vault.resolver, Conventions()).read(document, from_wiki=True))
    else:
        own = frozenset(capitalised_runs(without_urls(artifact.prose)))
    after = _holders([(name, own | found.intersection(before))])
    _require_concepts(before, after)
    outcomes = [
        _outcome(page, name if page.concepts or found.intersection(page.document.names) else None, None, after)
        for page in originals
    ]
    facts = None
    if judging:
        derived = page_facts([document]) if document else artifact_facts(artifact, name)
        facts = judge_facts(page_facts(page.document for page in originals), derived, judging)
    warnings = [*(f"{name} {caution}" for caution in artifact.cautions), *_cautions(originals)]
    return Fidelity(DIRECT, outcomes, None, *_overlap(before, after), facts, target, warnings)


def _outcome(page: Page, match: str | None, ratio: float | None, held: Collection[str]) -> PageOutcome:
    concepts = sorted(page.concepts)
    return PageOutcome(
        page.path, match, ratio, [c for c in concepts if c in held], [c for c in concepts if c not in held]
    )


def _holders(files: Iterable[tuple[str, frozenset[str]]]) -> Index:
    """Map each concept to the files that hold it."""
    return index_by((concept, path) for path, concepts in files for concept in concepts)


def _overlap(before: Index, after: Index) -> tuple[int, Index, Index]:
    """Give the number of shared concepts, the lost ones and the invented ones."""
    return len(before.keys() & after), _without(before, after), _without(after, before)


def _without(holders: Index, others: Collection[str]) -> Index:
    left = [(concept, files) for concept, files in holders.items() if concept not in others]
    return dict(sorted(left, key=lambda entry: (-len(entry[1]), entry[0])))


def _require_concepts(before: Collection[str], after: Collection[str]) -> None:
    if not before and not after:
        raise CannotMeasure(
            "neither side holds a concept (a wikilink, a tag or a run of capitalised words), so there is nothing "
            "to compare; claim-probe checks plain text against its source"
        )


def _cautions(pages: Sequence[Page]) -> list[str]:
    kinds = {
        "with no concepts, which a matching name alone lets survive": [p.path for p in pages if not p.concepts],
        "with only one or two concepts, where a single one decides": [
            page.path for page in pages if 0 < len(page.concepts) < _FEW_CONCEPTS
        ],
        "of mostly code, which the score does not see": [p.path for p in pages if _is_mostly_code(p.document)],
    }
    return [f"{count(len(paths), 'page')} {kind}: {some(paths)}" for kind, paths in kinds.items() if paths]


def _is_mostly_code(page: Document) -> bool:
    return 2 * page.visible.count(markdown.HIDDEN) > len(page.body)
