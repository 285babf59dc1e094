from benchmarks import labelled_sets, planted_faults, planted_losses
from wikiprobe.probes.claim.pairs import measure_pairs


def test_each_kind_of_fault_is_planted_and_flagged(make_vault):
    files = {"notes/a.md": "Uji, 400 farms.", "notes/b.md": "Assam."}
    files["a.md"] = "---\nsources: [notes/a.md]\n---\nThe tea of Uji comes from 400 farms that lie on the steep hills."
    strong = "Its malty leaves brew a strong, dark breakfast drink that takes milk and sugar well."
    files["b.md"] = f"---\nsources: [notes/b.md]\n---\nThe tea of Assam is strong. {strong}"
    trials = [planted_faults.trial(make_vault(files), seed) for seed in range(6)]
    for kind in planted_faults.KINDS:
        assert {found for outcomes in trials for _, found in outcomes[kind]} == {True}, kind


def test_losses_are_planted_and_shown(real_data):
    vault = real_data / "vaults" / "appsec"
    assert any(planted_losses.conflicts(vault, 0))
    assert "dropped" in planted_losses.omissions(vault, 0, thoroughly=True)


def test_the_check_keeps_its_accuracy_on_the_tuning_halves(real_data):
    tuning = [labelled_sets.halves(real_data, name)[0] for name in labelled_sets.SETS]
    accuracies = [measure_pairs(pairs).balanced_accuracy for pairs in tuning]
    assert accuracies[0] >= 0.7
    assert sum(accuracies) / 4 >= 0.66


def test_it_holds_on_the_other_half_of_wice(real_data):
    assert measure_pairs(labelled_sets.halves(real_data, "wice")[1]).balanced_accuracy >= 0.7
