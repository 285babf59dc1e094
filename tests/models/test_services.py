"""The ways of particular services, as their documentation, source and bug reports give them."""

import json
import re
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from model_support import TASK, YES, ask, embed, judge_at
from scripted import Reply, chat, embeddings, failure
from support import PROJECT, refusal, run

from wikiprobe.errors import CannotMeasure
from wikiprobe.inputs.json_values import objects_in
from wikiprobe.models.client import RATE_LIMIT_SECONDS
from wikiprobe.models.judge import require_most
from wikiprobe.models.replies import ServerReply

EXAMPLE = PROJECT / "examples" / "vault"
SHEET = PROJECT / "examples" / "rating" / "blind-pairs.md"
THINKING = chat("", "length", reasoning="Let me see. The drink")
OUT_OF_TOKENS = failure(400, "Could not finish the message because max_tokens or model output limit was reached.")


def flags_in(error):
    return [part for pair in re.findall(r"(--llm-[a-z-]+) (\d+)", str(error.value)) for part in pair]


def test_ollamas_thinking_is_turned_off_once_it_has_cost_a_reply(scripted_server):
    server = scripted_server(lambda request: chat(YES) if request.json.get("reasoning_effort") == "none" else THINKING)
    judge, invocation = judge_at(server.url)
    assert [judge.ask(TASK, {"drink": drink}) for drink in "abc"] == [YES] * 3
    assert len(server.requests) == 4
    assert "thinking was turned off" in invocation.warnings()[0]


@pytest.mark.parametrize("spent", [THINKING, chat("<think>Let me", "length"), chat(None, "length"), OUT_OF_TOKENS])
@pytest.mark.parametrize("to_none", [None, failure(400, "Request contains an invalid argument.")])
def test_a_model_that_must_think_stops_the_run_with_a_mend_that_works(scripted_server, spent, to_none):
    def thinker(request):
        if "reasoning_effort" in request.json and to_none:
            return to_none
        return chat(YES) if request.json["max_tokens"] >= 2000 else spent

    server = scripted_server(thinker)
    longest = "x" * judge_at(server.url)[0].room(TASK)
    with pytest.raises(CannotMeasure, match="spends its whole reply on thinking") as error:
        ask(server.url)
    assert len(server.requests) == (4 if to_none else 2)
    assert ask(server.url, *flags_in(error), drink=longest) == YES


@pytest.mark.parametrize("taken", [("minimal", "low", "medium"), ("low", "medium")])
def test_a_model_that_refuses_no_thinking_gets_the_least_that_it_takes(scripted_server, taken):
    def thinker(request):
        effort = request.json.get("reasoning_effort", "medium")
        if effort not in taken:
            return failure(400, f"Unsupported value: '{effort}'.", param="reasoning_effort")
        return THINKING if effort == "medium" else chat(YES)

    server = scripted_server(thinker)
    judge, invocation = judge_at(server.url)
    assert [judge.ask(TASK, {"drink": drink}) for drink in "abc"] == [YES] * 3
    assert [request.json["reasoning_effort"] for request in server.requests[-3:]] == [taken[0]] * 3
    assert f"turned down to {taken[0]}" in invocation.warnings()[0]


@pytest.mark.parametrize("reply", [chat("It is hot."), chat({"warm": True}), chat('{"hot', "length")])
def test_five_useless_first_replies_end_the_run(scripted_server, reply):
    server = scripted_server(reply)
    judge, _ = judge_at(server.url)
    with pytest.raises(CannotMeasure, match="in the first 5 replies"):
        [judge.ask(TASK, {"drink": str(number)}) for number in range(40)]
    assert len(server.requests) == 5


def counting(context, kept):
    def serve(request):
        tokens = sum(len(message["content"]) for message in request.json["messages"]) // 4
        return Reply({**chat(YES).body, "usage": {"prompt_tokens": tokens if tokens <= context else kept}})

    return serve


@pytest.mark.parametrize(("context", "kept"), [(4096, 4096), (4096, 4095), (4096, 2050), (3000, 3000), (5000, 5000)])
def test_a_prompt_that_ollama_cut_gives_no_verdict(scripted_server, context, kept):
    server = scripted_server(counting(context, kept))
    with pytest.raises(
        CannotMeasure, match=f"read only {kept:,} tokens.*OLLAMA_CONTEXT_LENGTH={max(8192, 2 * kept)}"
    ) as error:
        ask(server.url, "--llm-context", 8192, drink="x" * 20_000)
    judge, _ = judge_at(server.url, *flags_in(error))
    assert judge.ask(TASK, {"drink": "x" * judge.room(TASK)}) == YES


def test_a_count_that_is_round_by_chance_is_no_cut(scripted_server):
    server = scripted_server(counting(9000, 9000))
    judge, _ = judge_at(server.url)
    assert all(judge.ask(TASK, {"drink": "x" * size}) == YES for size in range(4200, 3000, -16))
    assert len(server.requests) == 75 + 2  # The longest prompt is tried again, and the first with a round count.


def test_a_rate_limit_that_names_no_wait_is_outlasted(scripted_server, waits, monkeypatch):
    server = scripted_server(lambda request: chat(YES) if sum(waits) > 60 else failure(429))
    monkeypatch.setattr("wikiprobe.models.client.RATE_LIMIT_SECONDS", RATE_LIMIT_SECONDS)
    assert ask(server.url) == YES


@pytest.mark.parametrize("in_body", [False, True])
def test_openrouter_says_when_its_limit_ends(scripted_server, waits, in_body):
    def limited(seconds):
        reset = {"X-RateLimit-Reset": str(int((time.time() + seconds) * 1000))}
        return failure(429, metadata={"headers": reset}) if in_body else failure(429, headers=reset)

    assert ask(scripted_server(limited(50), chat(YES)).url) == YES
    assert waits == [pytest.approx(50, abs=10)]
    with pytest.raises(CannotMeasure, match=r"it asks to wait \d{5} s"):
        ask(scripted_server(limited(40_000)).url)


def gemini(code, message, *details):
    return Reply([{"error": {"code": code, "message": message, "details": list(details)}}], code)


def test_gemini_gives_its_wait_in_the_body(scripted_server, waits):
    assert ask(scripted_server(gemini(429, "Quota", {"retryDelay": "58s"}), chat(YES)).url) == YES
    assert waits == [59]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (
            gemini(429, "Quota", {"violations": [{"quotaId": "RequestsPerDay-FreeTier"}]}, {"retryDelay": "3s"}),
            r"HTTP 429 \(Quota\): a rate limit or quota",
        ),
        (gemini(400, "Please pass a valid API key"), r"\(Please pass a valid API key\): no key was sent"),
        (failure(402, "This request requires more credits, or fewer max_tokens."), "more credits"),
    ],
)
def test_what_no_retry_mends_ends_the_run_at_once(scripted_server, reply, message):
    server = scripted_server(reply)
    with pytest.raises(CannotMeasure, match=message):
        ask(server.url)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "fault",
    [
        failure(200, "Provider returned error", code=502),
        chat("", "error"),
        Reply({"choices": [{"message": {"content": ""}, "error": {"code": 429, "message": "Slow down"}}]}),
    ],
)
def test_openrouters_error_inside_http_200_is_retried(scripted_server, fault):
    assert ask(scripted_server(fault, chat(YES)).url) == YES


@pytest.mark.parametrize(
    "filtered",
    [
        failure(403, "Your input was flagged", code=403, metadata={"reasons": ["violence"]}),
        failure(400, "The response was filtered", code="content_filter"),
    ],
)
def test_a_filtered_text_costs_only_itself(scripted_server, filtered):
    judge, _ = judge_at(scripted_server(*[filtered] * 6, chat(YES)).url)
    *lost, last = (judge.ask(TASK, {"drink": drink}) for drink in "abcdefg")
    assert last == YES
    assert all("content filter" in verdict.reason for verdict in lost)


@pytest.mark.parametrize(("header", "value"), [("api-key", "secret"), ("Authorization", "Bearer secret")])
def test_an_azure_deployment_gets_the_key_in_the_header_that_it_takes(scripted_server, monkeypatch, header, value):
    monkeypatch.setenv("WIKIPROBE_API_KEY", "secret")
    server = scripted_server(lambda request: chat(YES) if request.headers[header] == value else failure(401))
    assert ask(server.url.replace("/v1", "/openai/deployments/small?api-version=2024-10-21")) == YES


def test_one_vector_for_every_text_gives_no_figures(scripted_server):
    server = scripted_server(lambda request: embeddings(request, lambda text: [0.6, 0.8]))
    with pytest.raises(CannotMeasure, match="one and the same vector"):
        embed(server.url, [f"tea {number}" for number in range(200)])
    assert len(server.requests) == 2
    with pytest.raises(CannotMeasure, match="one and the same vector"):
        embed(server.url, ["tea", "kettle", "water"], "--embed-batch", 1)


def test_half_of_the_items_is_the_least():
    require_most(2, ["refused"] * 2, "item")
    with pytest.raises(CannotMeasure, match=r"only 2 of 5 items could be judged: refused \(3 items\)"):
        require_most(2, ["refused"] * 3, "item")


JUDGING = {
    "claim": ([], [{"quote": "", "verdict": "not-in-notes", "why": ""}]),
    "eval": (["--no-history"], [{"reason": "", "score": 2}]),
    "fidelity": (["book", "--derived", EXAMPLE], [{"evidence": "", "stated": False}]),
    "rate": ([SHEET, "--out", "marks.txt"], [{"answer": "yes"}]),
}


@pytest.mark.parametrize("command", JUDGING)
def test_a_run_that_lost_most_of_its_items_gives_no_figures(scripted_server, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    arguments, replies = JUDGING[command]
    vault = PROJECT / "examples" / "llmwiki-project" if command == "eval" else EXAMPLE
    server = scripted_server(*map(chat, replies), chat("I would rather talk."))
    model = ["--llm-judge", "--llm-url", server.url, "--llm-model", "m"]
    assert re.search("only 1 of .* could be judged", refusal(command, *arguments, "--vault", vault, *model))


@pytest.mark.parametrize("command", ["claim", "eval", "fidelity"])
def test_naming_a_model_does_not_ask_it(scripted_server, monkeypatch, command):
    server = scripted_server(chat(YES))
    monkeypatch.setenv("WIKIPROBE_LLM_URL", server.url)
    outcome = run(command, *JUDGING[command][0], "--vault", EXAMPLE, "--llm-model", "m")
    assert (outcome.code, server.requests) == (0, [])
    assert "no model was asked: that takes --llm-judge" in outcome.err


keys = st.sampled_from(["error", "code", "choices", "message", "metadata", "reasons", "finish_reason"])
values = st.recursive(
    st.none() | st.integers(0, 600) | keys, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner)
)


@given(st.sampled_from([200, 400, 403, 429]), values)
def test_any_reply_is_understood(status, value):
    reply = ServerReply(status, {}, json.dumps(value).encode())
    assert reply.answer in (None, value)
    assert not (reply.answer and (reply.is_temporary or reply.refuses_the_key or reply.refused_parameter({"seed": 0})))


@given(st.text("ab {}[]:\n", max_size=9), st.dictionaries(keys, values, min_size=1), st.text("ab {}[]:\n", max_size=9))
def test_an_object_is_found_in_any_prose(before, value, after):
    assert objects_in(before + json.dumps(value) + after) == [value]


def test_rating_again_is_not_stopped_by_the_items_that_failed_before(scripted_server, tmp_path):
    server = scripted_server(*[chat({"answer": "yes"})] * 30, chat("No."))
    arguments = [SHEET, "--out", tmp_path / "marks.txt", "--llm-url", server.url, "--llm-model", "m"]
    assert [run("rate", *arguments).code for _ in range(2)] == [0, 0]
