"""Where Ollama is: OLLAMA_HOST, read as Ollama's own client reads it."""

import ipaddress
import os
from urllib.parse import urlsplit

from crewmate.errors import UserError

_DEFAULT_PORTS = {"": 11434, "http": 80, "https": 443}

# A server can listen on every address, but a client cannot connect to that on Windows, where
# "localhost" can also cost two seconds a connection.
_THIS_MACHINE = {"": "127.0.0.1", "localhost": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}


def ollama_url(setting: str | None = None) -> str:
    """The base URL that `setting`, or else the environment, names."""
    if setting is None:
        setting = os.environ.get("OLLAMA_HOST", "")
    setting = setting.strip().strip("\"'").strip()
    if setting == "ollama.com":
        setting = "https://ollama.com"
    scheme, _, rest = setting.rpartition("://")
    scheme = scheme.lower()
    authority, slash, path = rest.partition("/")
    if authority.count(":") > 1 and not authority.startswith("["):
        authority = f"[{authority}]"
    try:
        parts = urlsplit(f"//{authority}")
        port = parts.port or _DEFAULT_PORTS[scheme]
        valid = scheme in _DEFAULT_PORTS and "@" not in authority and " " not in authority
    except (ValueError, KeyError):
        valid = False
    if not valid:
        raise UserError(
            "OLLAMA_HOST is not an address. Set it to HOST, HOST:PORT or an http(s) URL, "
            "such as 127.0.0.1:11434, or unset it."
        )
    host = parts.hostname or ""
    host = _THIS_MACHINE.get(host, host)
    if ":" in host:
        host = f"[{host}]"
    return f"{scheme or 'http'}://{host}:{port}{slash}{path}".rstrip("/")


def is_loopback(url: str) -> bool:
    try:
        return ipaddress.ip_address(urlsplit(url).hostname or "").is_loopback
    except ValueError:
        return False
