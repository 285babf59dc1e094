"""Three public vaults, against a count made by a separate program."""

from functools import reduce

import pytest
from support import measure

from wikiprobe.api import open_vault

VAULTS = ("brpc", "rustacean", "llmwiki-basic")
COUNTS = {
    "rebuild": {
        "pages": (900, 504, 7),
        "source_pages": (75, 37, 0),
        "notes": (75, 22, 1),  # rustacean's research/00-INDEX.md only lists the other notes
        "links": (7953, 7292, 41),
        "loose_links": (3, 99, 36),
        "dead_prose": (511, 0, 0),
        "dead_related": (2754, 6, 0),
        "strays": (59, 0, 0),
        "ghost_targets": (1009, 1, 0),
    },
    # Of brpc's 20 pages that name no note, 3 name a page and have its origins. The other 17 are on 106 edges.
    "indegree": {"all.edges": (3788, 4419, 26), "all.peak": (292, 78, 6), "unknown_edges": (106, 0, 0)},
    "related": {"sections": (1655, 536, 0), "over_cap": (295, 504, 0)},
    "coverage": {"mentions": (2904, 509, 7)},
    "designator-span": {"spanning": (7, 0, 0), "within_folder": (29, 1, 0)},
}


@pytest.mark.parametrize("probe", COUNTS)
@pytest.mark.parametrize("name", VAULTS)
def test_counts(real_data, name, probe):
    result = measure(probe, "--vault", real_data / "vaults" / name)
    expected = {key: counts[VAULTS.index(name)] for key, counts in COUNTS[probe].items()}
    assert {key: reduce(dict.get, key.split("."), result) for key in expected} == expected


def test_source_pages_lead_to_the_note_that_their_text_names(real_data):
    """The reader does not use the plugin's "Original file" line, so it is an independent witness."""
    vault = open_vault(real_data / "vaults/brpc")
    stated = {
        page.path: page.body.partition("- Original file: [[")[2].partition("]]")[0] for page in vault.source_pages
    }
    stated = {path: note for path, note in stated.items() if note in vault.notes}
    assert len(stated) > 50
    assert {path: vault.origins.note_of[path] for path in stated} == stated
    assert set(vault.notes.paths) - vault.ingested == {"brpc/overview.md"}
