"""The flags for a judge and an embedder, and how a command gets one. Open the vault first."""

from __future__ import annotations

import os
from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any, Callable

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.flags import number_between, whole_number
from wikiprobe.framework.invocation import Invocation
from wikiprobe.models.address import CHAT, EMBEDDINGS, Address, address
from wikiprobe.models.cache import Cache
from wikiprobe.models.chat import Chat
from wikiprobe.models.entailment import DEFAULT_MODEL, Entailment
from wikiprobe.models.judge import Judge, Task, prompt_hash

if TYPE_CHECKING:
    from wikiprobe.models.client import Client
    from wikiprobe.models.embedder import Embedder

_KEY_VARIABLE = "WIKIPROBE_API_KEY"
_EMBEDDING_MODEL = "text-embedding-bge-m3"


def add_judge_flags(parser: ArgumentParser, to: str) -> None:
    add = parser.add_argument_group("model", "Text from the vault is sent to this URL, and to no other.").add_argument
    add("--llm-judge", action="store_true", help=f"ask a model to {to}")
    add("--llm-url", metavar="URL", help="an OpenAI-compatible endpoint (or WIKIPROBE_LLM_URL)")
    add("--llm-model", metavar="NAME", help="its chat model (or WIKIPROBE_LLM_MODEL)")
    add("--llm-context", metavar="N", type=whole_number(1), default=4096, help="its context in tokens (default: 4096)")
    add(
        "--llm-max-tokens",
        metavar="N",
        type=whole_number(1),
        help="room for each reply; a model that thinks needs more",
    )
    _add_connection_flags(add, timeout=120)


def add_entailment_flag(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--nli",
        metavar="MODEL",
        nargs="?",
        const=DEFAULT_MODEL,
        help=f"judge with a local entailment model: its folder, or its name at Hugging Face (default: {DEFAULT_MODEL})",
    )


def add_embedding_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("embeddings", "Without a URL, built-in TF-IDF takes their place.").add_argument
    add("--embed-url", metavar="URL", help="an OpenAI-compatible endpoint, to which the pages' text is sent")
    add("--embed-model", metavar="NAME", help=f"its embedding model (default: {_EMBEDDING_MODEL})")
    add("--embed-batch", metavar="N", type=whole_number(1), default=32, help="texts a request (default: 32)")
    _add_connection_flags(add, timeout=60)


def _add_connection_flags(add: Callable[..., Any], timeout: int) -> None:
    seconds = number_between(0.01, 86400)
    add("--api-key-env", metavar="NAME", help=f"the variable that holds the key (default: {_KEY_VARIABLE})")
    add("--timeout", metavar="S", type=seconds, default=timeout, help=f"seconds for one request (default: {timeout})")
    add("--cache", metavar="FILE", help="where answers are kept (default: in your cache folder)")


def judge_is_named(invocation: Invocation) -> bool:
    """Only a flag counts, since the environment alone never turns a model on."""
    return bool(invocation.args.llm_url or invocation.args.llm_model)


def judge_is_wanted(invocation: Invocation) -> bool:
    """Naming a model only says which, so that one file of flags can serve every command."""
    if judge_is_named(invocation) and not invocation.args.llm_judge:
        invocation.warn("no model was asked: that takes --llm-judge")
    return bool(invocation.args.llm_judge)


def open_judge(invocation: Invocation, *tasks: Task) -> Judge:
    args = invocation.args
    url = args.llm_url or os.environ.get("WIKIPROBE_LLM_URL")
    model = args.llm_model or os.environ.get("WIKIPROBE_LLM_MODEL")
    if not url or not model:
        raise CannotMeasure(
            "name a model with --llm-url and --llm-model (or WIKIPROBE_LLM_URL and WIKIPROBE_LLM_MODEL)"
        )
    client = _open_client(invocation, address(url, CHAT, "--llm-url"))
    invocation.settings.update(
        llm_model=_without_folders(model), prompt=prompt_hash(*tasks), llm_context=args.llm_context
    )
    if args.llm_max_tokens:
        invocation.settings["llm_max_tokens"] = args.llm_max_tokens
    chat = Chat(client, may_think=bool(args.llm_max_tokens))
    return Judge(chat, open_cache(invocation), model, args.llm_context, args.llm_max_tokens)


def open_embedder(invocation: Invocation) -> Embedder | None:
    args = invocation.args
    if args.embed_url is None:
        if args.embed_model is not None:
            raise CannotMeasure("--embed-model needs --embed-url; there is no default server")
        return None
    from wikiprobe.models.embedder import Embedder

    model = args.embed_model or _EMBEDDING_MODEL
    client = _open_client(invocation, address(args.embed_url, EMBEDDINGS, "--embed-url"))
    invocation.settings["embed_model"] = _without_folders(model)
    return Embedder(client, open_cache(invocation), model, args.embed_batch)


def open_entailment(invocation: Invocation) -> Entailment:
    name = invocation.args.nli
    model = Entailment(name, open_cache(invocation))
    invocation.settings.update(nli=os.path.basename(os.path.abspath(name)) if os.path.isdir(name) else name)
    invocation.settings.update(nli_version=model.version[:8])
    return model


def open_cache(invocation: Invocation) -> Cache:
    from wikiprobe.user_folders import cache_folder

    if invocation.args.cache:
        return Cache(invocation.claim_output("--cache", invocation.args.cache), invocation.warn)
    location = os.path.join(cache_folder(), "models.sqlite3")
    invocation.refuse_inside_vault("--cache", location)
    return Cache(location, invocation.warn)


def _open_client(invocation: Invocation, place: Address) -> Client:
    from wikiprobe.models.client import Client

    named = invocation.args.api_key_env
    key = os.environ.get(named or _KEY_VARIABLE, "").strip()
    if named and not key:  # its value is not repeated, in case it is the key itself
        raise CannotMeasure("--api-key-env takes the name of an environment variable, and that one is not set")
    if not (key.isascii() and key.isprintable()):
        raise CannotMeasure(f"the key in {named or _KEY_VARIABLE} holds a line break or a character outside ASCII")
    return Client(place, key, invocation.args.timeout, invocation.warn)


def _without_folders(model: str) -> str:
    """llama.cpp and vLLM name a model by its file."""
    return os.path.basename(model) if os.path.isabs(model) else model
