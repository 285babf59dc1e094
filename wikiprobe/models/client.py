"""The one HTTP client: JSON to an OpenAI-compatible endpoint and back, with time-outs and retries."""

from __future__ import annotations

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Callable, NamedTuple

import requests
from urllib3.exceptions import HTTPError, InvalidHeader, ReadTimeoutError
from urllib3.util import Retry

from wikiprobe import __version__
from wikiprobe.errors import CannotMeasure
from wikiprobe.inputs.json_values import NotJson, parse_json
from wikiprobe.models.address import Address
from wikiprobe.models.errors import RequestFailed, TimedOut, TooLarge
from wikiprobe.text.phrases import shorten

BACK_OFF_SECONDS = (0.5, 1.0, 2.0)
LONGEST_WAIT_SECONDS = 120
_LARGEST_REPLY = 256 << 20
_TOO_LARGE = re.compile(
    r"too (?:large|long|many (?:inputs|tokens))|context[ _](?:length|size|window|overflow)|max_tokens_per_request"
    r"|batch[ _]size|maximum (?:\w+ ){0,3}(?:tokens|inputs|length)",
    re.I,
)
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
_RENAMED = {"max_tokens": "max_completion_tokens"}


class _Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Client:
    """urllib3 cannot drive the retries itself: whether a 429 or a 500 is worth one stands in its body."""

    def __init__(self, address: Address, key: str, timeout: float, warn: Callable[[str], None]) -> None:
        self.address = address
        self.warn = warn
        self._key = key
        self._timeout = timeout
        self._refused: list[str] = []
        self._session = requests.Session()
        self._session.trust_env = not address.is_loopback  # a proxy never sees what is meant for this machine
        self._session.auth = self._authorise  # set even without a key, or requests would send what ~/.netrc holds
        self._session.headers["User-Agent"] = f"wikiprobe/{__version__}"

    def post(self, payload: dict[str, Any]) -> dict[str, Any]:
        """A parameter that the server refuses is renamed or dropped, for this request and all later ones."""
        while True:
            sent = self._accepted_part(payload)
            reply = self._send_with_retries(sent)
            data = _json_object(reply.body)
            if reply.status == 200 and data is not None and not data.get("error"):
                return data
            refused = _refused_parameter(reply, sent)
            if not refused:
                raise self._failure(reply)
            self._refused.append(refused)
            mend = f"sent as {_RENAMED[refused]}" if refused in _RENAMED else "left out"
            self.warn(f"the server refused the parameter {refused}, so it was {mend}")

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if self._key else text

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _accepted_part(self, payload: dict[str, Any]) -> dict[str, Any]:
        payload = dict(payload)
        for name in self._refused:
            value = payload.pop(name, None)
            if name in _RENAMED and value is not None:
                payload[_RENAMED[name]] = value
        return payload

    def _send_with_retries(self, payload: dict[str, Any]) -> _Reply:
        for back_off in BACK_OFF_SECONDS:
            with suppress(ConnectionError):
                reply = self._send(payload)
                if not _is_passing(reply):
                    return reply
                back_off = max(back_off, _asked_wait(reply.headers))
            if back_off > LONGEST_WAIT_SECONDS:
                raise CannotMeasure(
                    f"{self.address}: HTTP {reply.status}; it asks to wait {back_off:.0f} s: run again then"
                )
            time.sleep(back_off)
        try:
            return self._send(payload)
        except ConnectionError as error:
            raise CannotMeasure(f"{self.address}: {error}; is the server running, and is this its address?") from None

    def _send(self, payload: dict[str, Any]) -> _Reply:
        deadline = time.monotonic() + self._timeout
        too_slow = TimedOut(self.address, f"timed out: no answer within {self._timeout:g} s; --timeout allows more")
        try:
            with self._session.post(
                self.address.url, json=payload, timeout=self._timeout, stream=True, allow_redirects=False
            ) as response:
                body = bytearray()
                while piece := response.raw.read1(1 << 16, decode_content=True):
                    body += piece
                    if time.monotonic() > deadline:
                        raise too_slow
                    if len(body) > _LARGEST_REPLY:
                        raise RequestFailed(self.address, f"the reply is over {_LARGEST_REPLY >> 20} MiB")
                return _Reply(response.status_code, response.headers, bytes(body))
        except (requests.Timeout, ReadTimeoutError):
            raise too_slow from None
        except requests.exceptions.SSLError:
            raise CannotMeasure(
                f"{self.address}: TLS failed: check the certificate, or http:// against https://"
            ) from None
        except (requests.RequestException, HTTPError) as error:
            cause = re.search(r"\[(?:Errno|WinError) -?\d+\] ([^'\")]+)", str(error))
            raise ConnectionError(f"cannot connect ({cause[1].lower()})" if cause else "the connection broke") from None

    def _failure(self, reply: _Reply) -> CannotMeasure:
        said = shorten(self._without_key(_complaint(reply.body)), 200)
        problem = f"HTTP {reply.status} ({said})" if said else f"HTTP {reply.status}"
        if reply.status in (401, 403):
            mend = "the key was not accepted" if self._key else "no key was sent"
            return CannotMeasure(f"{self.address}: {problem}: {mend}; see WIKIPROBE_API_KEY and --api-key-env")
        if reply.status == 429:
            return CannotMeasure(
                f"{self.address}: {problem}: a rate limit or quota; a later run goes on from the cache"
            )
        if 300 <= reply.status < 400:
            return CannotMeasure(f"{self.address}: HTTP {reply.status}: redirects are not followed; give the final URL")
        if reply.status in (404, 405):
            return CannotMeasure(f"{self.address}: {problem}: check the URL and the model's name")
        if _is_too_large(reply):
            return TooLarge(self.address, problem)
        if reply.status == 200 and _json_object(reply.body) is None:
            return RequestFailed(self.address, f"the reply is no JSON object ({said}); is this the API's address?")
        return RequestFailed(self.address, problem)


def _json_object(body: bytes) -> dict[str, Any] | None:
    try:
        data = parse_json(body)
    except NotJson:
        return None
    return data if isinstance(data, dict) else None


def _complaint(body: bytes) -> str:
    data = _json_object(body) or {}
    error = data.get("error") or data
    said = (error.get("message") or error.get("detail")) if isinstance(error, dict) else error
    return str(said or body[:4096].decode("utf-8", "replace"))


def _is_too_large(reply: _Reply) -> bool:
    return reply.status == 413 or (reply.status != 429 and bool(_TOO_LARGE.search(_complaint(reply.body))))


def _is_passing(reply: _Reply) -> bool:
    if reply.status in (408, 409, 429) or (reply.status >= 500 and reply.status != 501):
        return b"insufficient_quota" not in reply.body and not _is_too_large(reply)
    return False


def _asked_wait(headers: Mapping[str, str]) -> float:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, InvalidHeader):
        return Retry().parse_retry_after(headers["retry-after"])
    return 0


def _refused_parameter(reply: _Reply, sent: dict[str, Any]) -> str | None:
    if reply.status not in (400, 422) or _is_too_large(reply):
        return None
    body = reply.body[:4096].decode("utf-8", "replace")
    for text in (_ECHOED_KEY.sub("", body), body):
        for name, words in _OPTIONAL.items():
            if name in sent and re.search(rf"(?:{words})\b", text):
                return name
    return None
