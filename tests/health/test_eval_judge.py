"""The full suite and --candidates."""

import hashlib
import json

import pytest
from health_support import TEN_LINES, judged_by, page, scoring
from live_support import measure_live
from scipy.stats import binomtest
from scripted import chat
from support import PROJECT, measure, refusal, run


@pytest.fixture
def server(scripted_server):
    return scripted_server(scoring)


@pytest.fixture
def vault(make_vault):
    tea = "A is [[green-pot|worth]] 2. ^[a.md:1-2,4]\n\nB is worth 0. ^[a.md:10]\n\n"
    tea += "No pair. ^[a.md] ^[a.md:11] ^[gone.md:1]"
    return make_vault(
        {"tea.md": page(tea), "green-pot.md": page("C is worth 1. ^[a.md#L3]"), "sources/a.md": TEN_LINES}
    )


def sent(server):
    return [request.json["messages"][-1]["content"] for request in server.requests]


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def test_each_range_is_judged_against_its_own_lines(vault, server):
    result = measure("eval", "--vault", vault, *judged_by(server))
    support = result["citation_support"]
    assert (result["citation_support_mean"], result["citation_judge_errors"], support["pairs"]) == (1.25, 0, 4)
    assert [support[key] for key in ("fully_supported", "partly_supported", "unsupported")] == [2, 1, 1]
    worst = support["judgements"][0]
    assert (worst["file"], worst["line"], worst["claim"], worst["lines"]) == (
        "wiki/concepts/tea.md",
        8,
        "B is worth 0.",
        [10, 10],
    )
    assert sum(">\nline 1\nline 2\n<" in text and ">\nA is worth 2.\n<" in text for text in sent(server)) == 1


def test_the_sample_is_the_lowest_hashes_and_has_an_interval(make_vault, server):
    claims = [f"Claim {number} is worth {2 * (number % 2)}." for number in range(30)]
    vault = make_vault({"tea.md": page("\n\n".join(f"{claim} ^[a.md:1]" for claim in claims)), "sources/a.md": "one"})
    expected = sorted(claims, key=lambda claim: sha256(claim + "one"))[:8]
    support = measure("eval", "--vault", vault, *judged_by(server), "--sample", 8)["citation_support"]
    assert {judgement["claim"] for judgement in support["judgements"]} == set(expected)
    low, high = binomtest(sum("worth 2" in claim for claim in expected), 8).proportion_ci(method="wilson")
    assert support["interval"] == pytest.approx([2 * low, 2 * high])


def test_only_what_changed_is_judged_again(vault, server):
    run("eval", "--vault", vault, *judged_by(server))
    (vault / "sources/a.md").write_text(TEN_LINES.replace("line 3", "edited"))
    result = measure("eval", "--vault", vault, *judged_by(server))
    assert (len(server.requests), result["delta"]["citation_support_mean"]) == (5, 0)
    run("eval", "--vault", vault, *judged_by(server), "--clear-cache")
    assert len(server.requests) == 9


def test_stored_judgements_are_listed_filtered_and_cleared_by_vault(vault, server, make_vault):
    other = make_vault({"x.md": page("D is worth 2. ^[a.md:1]"), "sources/a.md": "a"})
    for folder in (vault, other):
        run("eval", "--vault", folder, *judged_by(server))

    def claims(*flags):
        return sorted(
            j["claim"][0] for j in measure("eval", "--vault", vault, "--show", "judgements", *flags)["judgements"]
        )

    assert (claims(), claims("--score", 0), claims("--page", "Green Pot")) == (list("AABC"), ["B"], ["C"])
    assert (claims("--page", "concepts/tea", "--score", 2, "--n", 1), claims("--page", "pot")) == (["A"], [])
    cache = measure("eval", "--vault", vault, "--show", "cache")
    assert (cache["stored_judgements"], cache["unsupported"], cache["models"]) == (4, 1, {"scripted": 4})
    assert measure("eval", "--vault", vault, "--clear-cache")["cleared"] == 4
    assert (claims(), measure("eval", "--vault", other, "--show", "cache")["stored_judgements"]) == ([], 1)


def test_a_failed_call_is_counted_and_is_no_score(vault, server, tmp_path):
    (vault / "wiki/concepts/green-pot.md").write_text(page("C confuses the judge. ^[a.md:3]"))
    for bounds, code in (
        ("citation_judge_error_max: 0", 1),
        ("citation_support_mean: 1.4", 1),
        ("citation_support_mean: 1.3", 1),
    ):
        (tmp_path / "t.yaml").write_text(bounds)
        result = measure("eval", "--vault", vault, *judged_by(server), "--thresholds", tmp_path / "t.yaml", code=code)
        assert (result["citation_support_mean"], result["citation_judge_errors"]) == (4 / 3, 1)
    checked_part = ["--thresholds", tmp_path / "t.yaml", "--allow-unchecked"]
    assert run("eval", "--vault", vault, *judged_by(server), *checked_part).code == 0


def test_no_judge_and_a_judge_that_always_fails_cannot_measure(vault, scripted_server):
    assert "--llm-url" in refusal("eval", "--vault", vault, "--suite", "full")
    assert "nothing could be judged" in refusal("eval", "--vault", vault, *judged_by(scripted_server(chat("Sure!"))))


def test_nothing_is_sent_without_the_full_suite_or_without_pairs(vault, server, make_vault):
    assert "--llm-judge" in measure("eval", "--vault", vault, *judged_by(server)[2:])["warnings"][0]
    assert (
        measure("eval", "--vault", make_vault({"a.md": "Text."}), *judged_by(server))["citation_support_mean"] is None
    )
    assert server.requests == []


def test_long_evidence_is_cut_to_what_bears_on_the_claim(make_vault, server):
    source = "Nothing to the point.\n\n" * 2000 + "Oolong is rolled.\n"
    vault = make_vault({"tea.md": page("Rolled oolong is worth 2. ^[a.md:1-4001]"), "sources/a.md": source})
    assert measure("eval", "--vault", vault, *judged_by(server))["citation_support"]["shortened"] == 1
    assert "Oolong is rolled." in sent(server)[0]


def draft(body, **hashes):
    states = {f"{name}.md": {"hash": digest} for name, digest in hashes.items()}
    return json.dumps({"id": "d-1", "title": "D", "slug": "d", "body": body, "sources": [], "sourceStates": states})


def test_each_pair_of_a_draft_has_a_status_even_before_the_first_page(make_vault):
    markers = ["a.md:1", "new.md:1", "edited.md:1", "gone.md:1", "a.md:11", "a.md:3-1", "a.md:x", "a.md"]
    body = "---\r\ntitle: D\r\n---\r\n" + "".join(f"Claim. ^[{marker}]\r\n\r\n" for marker in markers) + "Uncited."
    file = draft(body, a=sha256(TEN_LINES), edited=sha256("before"))
    sources = {f"sources/{name}.md": TEN_LINES for name in ("a", "new", "edited")}
    vault = make_vault({".llmwiki/candidates/d-1.json": file, ".llmwiki/eval/thresholds.yaml": "nonsense", **sources})
    result = measure("eval", "--vault", vault, "--candidates")
    assert [(a["line"], a["status"], a["evidence"], a["reason"]) for a in result["assessments"]] == [
        (4, "eligible", "matches-generation", None),
        (6, "eligible", "unrecorded", None),
        (8, "unjudgeable", "changed", "changed source"),
        (10, "unjudgeable", "unavailable", "missing source"),
        (12, "unjudgeable", "matches-generation", "range past the end"),
        (14, "unjudgeable", "matches-generation", "impossible range"),
        (16, "unjudgeable", "matches-generation", "malformed citation"),
        (18, "unjudgeable", "matches-generation", "no lines cited"),
        (20, "unjudgeable", None, "uncited"),
    ]
    shown = [(a["source_hash"], a["generation_hash"], a["excerpt"]) for a in result["assessments"]]
    now, first = sha256(TEN_LINES), TEN_LINES.split("\n")[0]
    assert shown[:4] == [(now, now, first), (now, None, first), (now, sha256("before"), None), (None, None, None)]
    [candidate] = result["candidates"]
    assert (candidate["revision"], candidate["content_hash"]) == (sha256(file), sha256(body))
    assert "holds no run" in refusal("eval", "--vault", vault, "--show", "history")


@pytest.mark.parametrize(("folder", "target"), [("queries", "queries/d"), ("odd", "concepts/d")])
def test_a_draft_for_an_unknown_folder_is_a_concept(make_vault, folder, target):
    file = json.dumps({**json.loads(draft("Text.")), "targetDirectory": folder})
    result = measure("eval", "--vault", make_vault({".llmwiki/candidates/d-1.json": file}), "--candidates")
    assert result["candidates"][0]["target"] == target


def test_drafts_are_sampled_and_a_judge_error_fails(make_vault, server):
    def statuses(body, *flags, code):
        vault = make_vault({".llmwiki/candidates/d-1.json": draft(body), "sources/a.md": TEN_LINES})
        result = measure("eval", "--vault", vault, "--candidates", *judged_by(server), *flags, code=code)
        return {status: number for status, number in result["statuses"].items() if number}

    assert statuses("It is worth 0. ^[a.md:1,2,3]", "--sample", 2, code=0) == {"judged": 2, "not-sampled": 1}
    assert statuses("It confuses the judge. ^[a.md:1]", code=1) == {"judge-error": 1}


def test_a_drafts_judgements_are_found_by_its_slug(make_vault, server):
    vault = make_vault({".llmwiki/candidates/d-1.json": draft("It is worth 0. ^[a.md:1]"), "sources/a.md": TEN_LINES})
    measure("eval", "--vault", vault, "--candidates", *judged_by(server))
    for name, number in (("d", 1), ("d-1", 1), ("e", 0)):
        assert len(measure("eval", "--vault", vault, "--show", "judgements", "--page", name)["judgements"]) == number


def test_a_corrupt_draft_fails_and_another_layout_has_none(make_vault):
    vault = make_vault({".llmwiki/candidates/cut.json": "{", ".llmwiki/candidates/d-1.json": draft("Text \ud83d.")})
    result = measure("eval", "--vault", vault, "--candidates", code=1)
    assert (len(result["candidates"]), result["skipped_candidates"][0]["file"]) == (1, ".llmwiki/candidates/cut.json")
    assert "llmwiki project" in refusal("eval", "--vault", make_vault({"a.md": "Text."}), "--candidates")


@pytest.mark.live
def test_a_real_server_takes_the_request_and_keeps_to_the_schema(live):
    flags = ["--suite", "full", "--sample", 4, "--llm-url", live.chat_url, "--llm-model", "any"]
    result = measure_live("eval", "--vault", PROJECT / "examples/llmwiki-project", *flags, codes=(0, 1))
    judgements = result["citation_support"]["judgements"]
    lost = [one["reason"] for one in judgements if one["score"] is None]
    assert len(judgements) - len(lost) >= 2
    assert all("cut off" in reason for reason in lost)  # so small a model may never end its reason
