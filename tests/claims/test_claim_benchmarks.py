from benchmarks import planted_faults, wice
from wikiprobe.probes.claim.pairs import measure_pairs, parse_pairs
from wikiprobe.probes.claim.text import DEFAULT_THRESHOLD


def test_each_kind_of_fault_is_planted_and_flagged(make_vault):
    files = {"notes/a.md": "Uji, 400 farms.", "notes/b.md": "Assam."}
    files["a.md"] = "---\nsources: [notes/a.md]\n---\nThe tea of Uji comes from 400 farms that lie on the steep hills."
    files["b.md"] = "---\nsources: [notes/b.md]\n---\nThe tea of Assam is strong."
    outcomes = planted_faults.trial(make_vault(files))
    assert [[found for _, found in outcomes[kind]] for kind in planted_faults.KINDS] == [
        [True],
        [True] * 2,
        [True],
        [True],
    ]


def test_the_default_threshold_is_the_tuning_halfs_and_holds_on_the_other(real_data):
    tuning, held_out = wice.halves(parse_pairs((real_data / "data" / "wice-dev.jsonl").read_text("utf-8"), "WiCE"))
    assert wice.best_threshold(tuning) == DEFAULT_THRESHOLD
    assert measure_pairs(held_out).balanced_accuracy >= 0.7
