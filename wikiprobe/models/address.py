"""The URL that the user gave, as a base or in full."""

from __future__ import annotations

import ipaddress
from typing import NamedTuple
from urllib.parse import urlsplit, urlunsplit

from wikiprobe.errors import CannotMeasure

CHAT, EMBEDDINGS = "/chat/completions", "/embeddings"


class Address(NamedTuple):
    url: str
    flag: str
    shown: str  # without the query, which may hold a key
    is_loopback: bool

    def __str__(self) -> str:
        return f"{self.flag} {self.shown}"


def address(url: str, route: str, flag: str) -> Address:
    """`http://host`, `http://host/v1` and `http://host/v1/embeddings` are the same place."""
    try:
        parts = urlsplit(url.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise CannotMeasure(f"{flag} needs a URL such as http://localhost:11434/v1")
    if "@" in parts.netloc:
        raise CannotMeasure(f"{flag} holds a user name or password: put the key in WIKIPROBE_API_KEY instead")
    path = parts.path.rstrip("/").removesuffix(CHAT).removesuffix(EMBEDDINGS) if parts.path.strip("/") else "/v1"
    place = (parts.scheme, parts.netloc.lower(), path + route)
    return Address(
        urlunsplit((*place, parts.query, "")), flag, urlunsplit((*place, "", "")), _is_loopback(parts.hostname)
    )


def _is_loopback(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"
