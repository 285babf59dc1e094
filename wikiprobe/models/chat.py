"""One chat completion, from a server that may think away the reply's tokens or cut the prompt without a word."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.inputs.json_values import value_at
from wikiprobe.models.errors import OutOfTokens, RequestFailed, TimedOut

if TYPE_CHECKING:
    from wikiprobe.models.client import Client

_LOW_EFFORTS = ("none", "minimal", "low")  # The lowest of gpt-5-mini is the second, and that of o3 the third.
_SMALLEST_CONTEXT = 500  # tokens; a server that reports fewer does not count, or leaves out what it had cached
_MOST_BYTES_A_TOKEN = 6
_PADDING = " 1 2 3 4 5 6 7 8"


class Completion(NamedTuple):
    content: str
    reasoning: str
    is_refusal: bool = False
    is_cut_off: bool = False
    prompt_tokens: int = 0

    @property
    def ended_in_thought(self) -> bool:
        is_thinking = "<think>" in self.content and "</think>" not in self.content
        return self.is_cut_off and (is_thinking or bool(self.reasoning) or not self.content.strip())


class PromptWasCut(CannotMeasure):
    def __init__(self, tokens_read: int) -> None:
        super().__init__(f"the server read only {tokens_read:,} tokens of a longer prompt")
        self.tokens_read = tokens_read


class Chat:
    def __init__(self, client: Client, *, may_think: bool) -> None:
        self.address = client.address
        self._client = client
        self._may_turn_thinking_off = not may_think
        self._extra: dict[str, str] = {}
        self._most_tokens_read = 0
        self._longest_read_whole = 0  # bytes

    def complete(self, request: dict[str, Any]) -> Completion | None:
        """Give None if the reply is no chat completion. Raises RequestFailed and PromptWasCut."""
        completion = self._post({**request, **self._extra})
        if completion and completion.ended_in_thought and self._may_turn_thinking_off:
            completion = self._without_thinking(request) or completion
        if completion:
            self._refuse_a_cut_prompt(request, completion.prompt_tokens)
        return completion

    def _without_thinking(self, request: dict[str, Any]) -> Completion | None:
        """This is not asked for from the start, since some services refuse it without saying what they refuse."""
        self._may_turn_thinking_off = False
        for effort in _LOW_EFFORTS:
            try:
                completion = self._post({**request, "reasoning_effort": effort})
            except TimedOut:
                break
            except RequestFailed:
                continue
            if not completion or completion.ended_in_thought:
                break
            self._extra = {"reasoning_effort": effort}
            change = "turned off" if effort == "none" else f"turned down to {effort}"
            self._client.warn(f"the model's thinking was {change}; with --llm-max-tokens it has room to think")
            return completion
        return None

    def _refuse_a_cut_prompt(self, request: dict[str, Any], tokens: int) -> None:
        """If a longer prompt counts no more tokens, both were cut. That is tried only where a cut is likely.

        A prompt that was cut to the context has the highest count so far. Some versions of Ollama cut to half of the
        context, which shows in a count that is round, or too low for the text.
        """
        *earlier, last = request["messages"]
        size = sum(len(message["content"].encode("utf-8", "replace")) for message in request["messages"])
        is_round = (tokens + 8) % 512 <= 16
        may_be_halved = size > self._longest_read_whole and (is_round or size > tokens * _MOST_BYTES_A_TOKEN)
        if tokens < _SMALLEST_CONTEXT or not (tokens > self._most_tokens_read or may_be_halved):
            return
        longer = [*earlier, {**last, "content": last["content"] + _PADDING}]
        with suppress(RequestFailed):
            again = self._post({**request, **self._extra, "messages": longer})
            if again and _SMALLEST_CONTEXT <= again.prompt_tokens <= tokens:
                raise PromptWasCut(tokens)
        self._most_tokens_read = max(self._most_tokens_read, tokens)
        if may_be_halved:
            self._longest_read_whole = size

    def _post(self, request: dict[str, Any]) -> Completion | None:
        try:
            answer = self._client.post(request)
        except OutOfTokens:
            return Completion("", "", is_cut_off=True)
        choice, tokens = value_at(answer, "choices", 0), value_at(answer, "usage", "prompt_tokens")
        message, ending = value_at(choice, "message"), value_at(choice, "finish_reason")
        if not isinstance(message, dict):
            return None
        return Completion(
            str(message.get("content") or ""),
            str(message.get("reasoning_content") or message.get("reasoning") or ""),
            is_refusal=bool(message.get("refusal")) or ending == "content_filter",
            is_cut_off=ending == "length",
            prompt_tokens=tokens if isinstance(tokens, int) else 0,
        )
