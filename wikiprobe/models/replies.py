"""What a server's reply means. Services agree on the form of an answer, but each has its own for a failure."""

from __future__ import annotations

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from wikiprobe.inputs.json_values import NotJson, parse_json, value_at

_TOO_LARGE = re.compile(
    r"too (?:large|long|many (?:inputs|tokens))|context[ _](?:length|size|window|overflow)|max_tokens_per_request"
    r"|batch[ _]size|maximum (?:\w+ ){0,3}(?:tokens|inputs|length)",
    re.I,
)
_OUT_OF_TOKENS = re.compile(r"max_tokens or model output limit was reached")
_BAD_KEY = re.compile(r"valid API key|API key not valid", re.I)
_QUOTA_IS_SPENT = re.compile(rb'insufficient_quota|"quotaId": *"\w*PerDay')
_RETRY_DELAY = re.compile(rb'"retryDelay": *"([0-9]{1,9}(?:\.[0-9]+)?)s"')
# A parameter that we can do without, and the words by which servers name it when they refuse it.
_OPTIONAL = {
    "max_tokens": "max_tokens",
    "max_completion_tokens": "max_completion_tokens",
    "temperature": "temperature",
    "seed": "seed",
    "response_format": "response_format|schema",
    "encoding_format": "encoding_format",
}
_ECHOED_KEY = re.compile(r"""\b\w+['"]:""")  # some servers repeat the whole request in their refusal
_BAD_GATEWAY = 502


class ServerReply:
    """`status` is that of the failure, also where a gateway has wrapped it in HTTP 200."""

    def __init__(self, status: int, headers: Mapping[str, str], body: bytes) -> None:
        self.data = _json_object(body)
        self._error = _error_in(self.data)
        self._headers = headers
        self._body = body
        code = value_at(self._error, "code")
        self.status = code if status == 200 and isinstance(code, int) and 400 <= code < 600 else status

    @property
    def answer(self) -> dict[str, Any] | None:
        return self.data if self.status == 200 and not self._error else None

    @property
    def complaint(self) -> str:
        error = self._error or self.data or {}
        said = (error.get("message") or error.get("detail")) if isinstance(error, dict) else error
        return str(said or self._opening)

    @property
    def is_too_large(self) -> bool:
        return self.status == 413 or (self.status != 429 and bool(_TOO_LARGE.search(self.complaint)))

    @property
    def is_out_of_tokens(self) -> bool:
        return bool(_OUT_OF_TOKENS.search(self.complaint))

    @property
    def is_filtered(self) -> bool:
        """OpenRouter's moderation and Azure's filter each say so in their own way."""
        return bool(value_at(self._error, "metadata", "reasons")) or value_at(self._error, "code") == "content_filter"

    @property
    def refuses_the_key(self) -> bool:
        return self.status in (401, 403) or (self.status == 400 and bool(_BAD_KEY.search(self.complaint)))

    @property
    def is_temporary(self) -> bool:
        if self.status in (408, 409, 429) or (self.status >= 500 and self.status != 501):
            return not _QUOTA_IS_SPENT.search(self._body) and not self.is_too_large
        return False

    @property
    def asked_wait(self) -> float:
        with suppress(KeyError, ValueError):
            return float(self._headers["retry-after-ms"]) / 1000
        with suppress(KeyError, ValueError):
            return float(self._headers["retry-after"])
        with suppress(KeyError, InvalidHeader):
            return Retry().parse_retry_after(self._headers["retry-after"])
        delay = _RETRY_DELAY.search(self._body)
        return float(delay[1]) + 1 if delay else 0  # Gemini rounds it down

    @property
    def seconds_until_reset(self) -> float:
        """OpenRouter gives the moment in milliseconds, as a header or in the body. Other services count in seconds."""
        in_body = value_at(self._error, "metadata", "headers", "X-RateLimit-Reset")
        moment = str(self._headers.get("x-ratelimit-reset") or in_body)
        if not re.fullmatch("[0-9]{10}|[0-9]{13}", moment):
            return 0
        return int(moment[:10]) + 1 - time.time()

    def refused_parameter(self, sent: Mapping[str, Any]) -> str | None:
        if self.status not in (400, 422) or self.is_too_large or self.is_out_of_tokens or self.is_filtered:
            return None
        for text in (_ECHOED_KEY.sub("", self._opening), self._opening):
            for name, words in _OPTIONAL.items():
                if name in sent and re.search(rf"(?:{words})\b", text):
                    return name
        return None

    @property
    def _opening(self) -> str:
        return self._body[:4096].decode("utf-8", "replace")


def _json_object(body: bytes) -> dict[str, Any] | None:
    try:
        data = parse_json(body)
    except NotJson:
        return None
    if value_at(data, 0, "error"):  # Gemini
        data = data[0]
    return data if isinstance(data, dict) else None


def _error_in(data: dict[str, Any] | None) -> Any:
    choice = value_at(data, "choices", 0)
    error = value_at(data, "error") or value_at(choice, "error")
    if not error and value_at(choice, "finish_reason") == "error":
        return {"code": _BAD_GATEWAY, "message": "the model failed while it answered"}
    return error
