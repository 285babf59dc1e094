import pytest
from support import PROJECT, measure


@pytest.mark.parametrize("command", ["rebuild", "related"])
def test_two_cores_give_what_one_gives(monkeypatch, command):
    def result():
        return {**measure(command, "--vault", PROJECT / "examples" / "vault"), "provenance": None}

    on_one_core = result()
    monkeypatch.setattr("wikiprobe.probes.halves.MANY_PAGES", 2)
    assert result() == on_one_core
