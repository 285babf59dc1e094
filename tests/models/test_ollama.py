"""What a real Ollama does with more text than it can take in. No test here depends on what the model says."""

import pytest
from model_support import ask, embed

from wikiprobe.errors import CannotMeasure
from wikiprobe.models.address import CHAT, address
from wikiprobe.models.chat import Chat
from wikiprobe.models.client import Client

pytestmark = pytest.mark.live
CHAT_MODEL = ("--llm-model", "chat", "--timeout", 600)


def test_a_cut_prompt_stops_the_run(live):
    """The prompt is only a little too long, so nothing but the count of tokens gives the cut away."""
    with pytest.raises(CannotMeasure, match=r"read only [\d,]+ tokens.*OLLAMA_CONTEXT_LENGTH"):
        ask(live.ollama_url, *CHAT_MODEL, "--llm-max-tokens", 1, drink="hot " * 1100)


def test_a_prompt_that_fits_is_counted_in_full_even_when_ollama_has_it_cached(live):
    chat = Chat(Client(address(live.ollama_url, CHAT, "--llm-url"), "", 600, pytest.fail), may_think=True)
    messages = [{"role": "user", "content": "hot " * 520}]
    request = {"model": "chat", "messages": messages, "max_tokens": 1, "reasoning_effort": "none"}
    first, second = (chat.complete(request).prompt_tokens for _ in range(2))
    assert first == second > 520


def test_the_end_of_a_long_text_reaches_its_vector(live):
    dense = "1+2;3-4." * 150  # Each byte is a token, so the model's 512 end long before the text does.
    endings = [dense + " volcano lava crater" * 8, dense + " violin bow concerto" * 8]
    first, second = embed(live.ollama_url, endings, "--embed-model", "embed", "--timeout", 600)
    assert first @ second < 0.9999
