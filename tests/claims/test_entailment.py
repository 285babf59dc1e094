"""--nli. The tests marked `nli` run the real model, which they download."""

import json
import socket
from importlib.util import find_spec

import pytest
from support import measure, refusal, write_files

from wikiprobe.models import entailment

SOURCE = "Sencha is grown near Uji. The farmers sell their leaves to merchants. It is steamed for 40 seconds."


@pytest.fixture
def one_text(tmp_path):
    def arguments(text, source=SOURCE):
        write_files(tmp_path, {"source.md": source, "text.md": text})
        return "claim", "--source", tmp_path / "source.md", "--text", tmp_path / "text.md"

    return arguments


@pytest.fixture(scope="module")
def model_folder():
    """Asked for before any test's own cache folder is set, so that the download is kept."""
    return entailment.downloaded(entailment.DEFAULT_MODEL)


def test_without_the_extra_the_message_names_it(one_text, monkeypatch):
    monkeypatch.setattr(entailment, "find_spec", lambda name: None if name == "torch" else find_spec(name))
    assert "pip install '.[nli]'" in refusal(*one_text("Tea."), "--nli")


def test_one_judge_at_a_time(one_text):
    assert "either" in refusal(*one_text("Tea."), "--nli", "--llm-judge")
    assert "empty name" in refusal(*one_text("Tea."), "--nli", "")


@pytest.mark.nli
@pytest.mark.parametrize(
    ("text", "passed"),
    [
        ("Traders buy the crop from its growers.", True),
        ("The merchants sell their leaves to farmers.", False),
        ("It is steamed for 90 seconds.", False),
    ],
)
def test_the_model_follows_what_the_words_do_not(one_text, model_folder, text, passed):
    long_source = f"{'The weather was mild that year. ' * 80}{SOURCE}" if "90" in text else SOURCE
    result = measure(*one_text(text, long_source), "--nli", code=0 if passed else 1)
    assert [claim["text"] for claim in result["verified" if passed else "unverified"]] == [text]
    assert result["provenance"]["settings"]["nli"] == entailment.DEFAULT_MODEL


@pytest.mark.nli
def test_verdicts_are_cached_and_a_model_that_is_here_needs_no_connection(one_text, model_folder, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it connected"))
    first = measure(*one_text("Sencha comes from the Uji area."), "--nli")
    monkeypatch.setattr(entailment.Entailment, "_load", lambda _: pytest.fail("the model was loaded"))
    from_its_folder = measure(*one_text("Sencha comes from the Uji area."), "--nli", model_folder)
    assert from_its_folder["verified"] == first["verified"] != []


@pytest.mark.nli
def test_it_judges_pairs_and_a_sample_of_a_vault(make_vault, tmp_path, model_folder):
    texts = {"Sencha comes from the Uji area.": True, "Sencha is roasted over charcoal.": False}
    pairs = "\n".join(json.dumps({"source": SOURCE, "text": text, "label": label}) for text, label in texts.items())
    write_files(tmp_path, {"pairs.jsonl": pairs})
    assert measure("claim", "--pairs", tmp_path / "pairs.jsonl", "--nli")["balanced_accuracy"] == 1
    vault = make_vault({"raw/a.md": SOURCE, "a.md": "---\nsources: [raw/a.md]\n---\n" + " ".join(texts)})
    assert measure("claim", "--vault", vault, "--nli", "--sample", 1)["judge"]["score"] == 50


@pytest.mark.nli
def test_the_english_model_judges_no_other_language(one_text, model_folder):
    assert "reads only English" in refusal(*one_text("Сенчу выращивают возле города Удзи."), "--nli")


@pytest.mark.nli
def test_a_folder_that_holds_no_such_model(one_text, tmp_path):
    folder = write_files(tmp_path / "model", {"pytorch_model.bin": "a pickle"})
    assert "no .safetensors" in refusal(*one_text("Tea is green."), "--nli", folder)
    own_code = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoTokenizer": ["own.Words", None]}}
    marker = tmp_path / "ran"
    files = {"model.safetensors": "", "config.json": json.dumps(own_code), "own.py": f"open({str(marker)!r}, 'w')"}
    assert "cannot be loaded" in refusal(*one_text("Tea is green."), "--nli", write_files(folder, files))
    assert not marker.exists()
