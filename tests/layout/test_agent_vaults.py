"""Public vaults that agents wrote, against the ranges in their counts.json. Those are model-labelled."""

import json

import pytest
from nonsense import in_nonsense
from support import measure, run

VAULTS = [
    "ai-econ",
    "appsec",
    "exam-topics",
    "forecasting",
    "korean",
    "let-go",
    "meta-kb",
    "numbered",
    "open-metadata",
    "oposiciones",
    "portuguese",
    "russian",
    "sola",
    "robotics",
]
KEYS = ("pages", "source_pages", "notes", "ingested", "pages_with_origin", "pages_with_related")


def out_of_range(real_data, name, found):
    reference = json.loads((real_data / "vaults" / "counts.json").read_text("utf-8"))[name]

    def fits(value, bounds):
        return value is None if bounds is None else value is not None and 0.95 * bounds[0] <= value <= 1.05 * bounds[1]

    return {key: found[key] for key in KEYS if not fits(found[key], reference[key])}


@pytest.mark.parametrize("name", VAULTS)
def test_the_counts_without_flags_and_under_the_printed_settings(real_data, tmp_path, name):
    root, pinned = real_data / "vaults" / name, tmp_path / "pinned.toml"
    found = measure("layout", "--vault", root)
    assert (out_of_range(real_data, name, found), found["unsure"]) == ({}, [])
    pinned.write_text(run("layout", "--vault", root, "--toml").out, "utf-8")
    assert out_of_range(real_data, name, measure("layout", "--vault", root, "--config", pinned)) == {}


@pytest.mark.parametrize("name", ["ai-econ", "appsec", "exam-topics", "korean", "numbered", "robotics"])
def test_the_counts_under_nonsense_names(real_data, tmp_path, name):
    root = in_nonsense(real_data / "vaults" / name, tmp_path)
    found = measure("layout", "--vault", root)
    # Each topic of that vault has a source of its own, so only the name `topics` shows that they are pages.
    assert "source_pages" in found["unsure"] if name == "exam-topics" else out_of_range(real_data, name, found) == {}
