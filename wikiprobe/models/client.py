"""The one HTTP client: JSON to an OpenAI-compatible endpoint and back, with time-outs and retries."""

from __future__ import annotations

import re
import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, Callable

import requests
from urllib3.exceptions import HTTPError, ReadTimeoutError

from wikiprobe import __version__
from wikiprobe.errors import CannotMeasure
from wikiprobe.models.address import Address
from wikiprobe.models.errors import Filtered, OutOfTokens, RequestFailed, TimedOut, TooLarge
from wikiprobe.models.replies import ServerReply
from wikiprobe.text.phrases import shorten

BACK_OFF_SECONDS = (0.5, 1.0, 2.0)
RATE_LIMIT_SECONDS = (5, 20, 45)  # Limits are commonly by the minute, so together these outlast one.
LONGEST_WAIT_SECONDS = 120
_LARGEST_REPLY = 256 << 20
_RENAMED = {"max_tokens": "max_completion_tokens"}


class Client:
    """urllib3 cannot drive the retries itself: whether a 429 or a 500 is worth one stands in its body."""

    def __init__(self, address: Address, key: str, timeout: float, warn: Callable[[str], None]) -> None:
        self.address = address
        self.warn = warn
        self._key = key
        self._key_header = {"Authorization": f"Bearer {key}"} if key else {}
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
            if reply.answer is not None:
                return reply.answer
            if refused := reply.refused_parameter(sent):
                self._refused.append(refused)
                mend = f"sent as {_RENAMED[refused]}" if refused in _RENAMED else "left out"
                self.warn(f"the server refused the parameter {refused}, so it was {mend}")
            elif reply.status == 401 and "Authorization" in self._key_header and "/deployments/" in self.address.shown:
                self._key_header = {"api-key": self._key}  # Azure takes a token in the one, and a key in the other
            else:
                raise self._failure(reply)

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers.update(self._key_header)
        return request

    def _accepted_part(self, payload: dict[str, Any]) -> dict[str, Any]:
        payload = dict(payload)
        for name in self._refused:
            value = payload.pop(name, None)
            if name in _RENAMED and value is not None:
                payload[_RENAMED[name]] = value
        return payload

    def _send_with_retries(self, payload: dict[str, Any]) -> ServerReply:
        for back_off, under_a_limit in zip(BACK_OFF_SECONDS, RATE_LIMIT_SECONDS):
            with suppress(ConnectionError):
                reply = self._send_in_time(payload)
                if not reply.is_temporary:
                    return reply
                if reply.status == 429 and not reply.asked_wait:
                    back_off = max(under_a_limit, reply.seconds_until_reset)
                else:
                    back_off = max(back_off, reply.asked_wait)
            if back_off > LONGEST_WAIT_SECONDS:
                raise CannotMeasure(
                    f"{self.address}: HTTP {reply.status}; it asks to wait {back_off:.0f} s: run again then"
                )
            time.sleep(back_off)
        try:
            return self._send_in_time(payload)
        except ConnectionError as error:
            raise CannotMeasure(f"{self.address}: {error}; is the server running, and is this its address?") from None

    def _send_in_time(self, payload: dict[str, Any]) -> ServerReply:
        """The request runs in a thread, since a socket's time-out starts anew with each byte that a server drips."""
        outcomes: SimpleQueue[ServerReply | Exception] = SimpleQueue()

        def send() -> None:
            try:
                outcomes.put(self._send(payload))
            except Exception as error:
                outcomes.put(error)

        sender = Thread(target=send, daemon=True)
        sender.start()
        try:
            outcome = outcomes.get(timeout=self._timeout)
        except Empty:
            raise self._too_slow() from None
        sender.join()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _send(self, payload: dict[str, Any]) -> ServerReply:
        try:
            with self._session.post(
                self.address.url, json=payload, timeout=self._timeout, stream=True, allow_redirects=False
            ) as response:
                body = bytearray()
                for piece in response.raw.stream(1 << 16, decode_content=True):
                    body += piece
                    if len(body) > _LARGEST_REPLY:
                        raise RequestFailed(self.address, f"the reply is over {_LARGEST_REPLY >> 20} MiB")
                return ServerReply(response.status_code, response.headers, bytes(body))
        except (requests.Timeout, ReadTimeoutError):
            raise self._too_slow() from None
        except requests.exceptions.SSLError:
            raise CannotMeasure(
                f"{self.address}: TLS failed: check the certificate, or http:// against https://"
            ) from None
        except (requests.RequestException, HTTPError) as error:
            cause = re.search(r"\[(?:Errno|WinError) -?\d+\] ([^'\")]+)", str(error))
            raise ConnectionError(f"cannot connect ({cause[1].lower()})" if cause else "the connection broke") from None

    def _too_slow(self) -> TimedOut:
        return TimedOut(self.address, f"timed out: no answer within {self._timeout:g} s; --timeout allows more")

    def _failure(self, reply: ServerReply) -> CannotMeasure:
        said = shorten(reply.complaint.replace(self._key, "[key]") if self._key else reply.complaint, 200)
        problem = f"HTTP {reply.status} ({said})" if said else f"HTTP {reply.status}"
        if reply.is_filtered:
            return Filtered(self.address, "the service's content filter turned the text away")
        if reply.refuses_the_key:
            mend = "the key was not accepted" if self._key else "no key was sent"
            return CannotMeasure(f"{self.address}: {problem}: {mend}; see WIKIPROBE_API_KEY and --api-key-env")
        if reply.status in (402, 429):
            return CannotMeasure(
                f"{self.address}: {problem}: a rate limit or quota; a later run goes on from the cache"
            )
        if 300 <= reply.status < 400:
            return CannotMeasure(f"{self.address}: HTTP {reply.status}: redirects are not followed; give the final URL")
        if reply.status in (404, 405):
            return CannotMeasure(f"{self.address}: {problem}: check the URL and the model's name")
        if reply.is_out_of_tokens:
            return OutOfTokens(self.address, problem)
        if reply.is_too_large:
            return TooLarge(self.address, problem)
        if reply.status == 200 and reply.data is None:
            return RequestFailed(self.address, f"the reply is no JSON object ({said}); is this the API's address?")
        return RequestFailed(self.address, problem)
