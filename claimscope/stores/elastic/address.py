"""Where an index is and how to sign in, from its URL and the environment."""

import os
import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote, urlsplit

from claimscope.errors import InputError

CLOUD_HOST = "cloud"
# Room is left for the suffixes of versioned indices. Wildcards and lists are not names.
_INDEX_NAME = re.compile(r'[^\\/*?"<>|\s,#:+_.-][^\\/*?"<>|\s,#:]{0,99}')


@dataclass(frozen=True, slots=True)
class Address:
    """`server` has no password, and may have the path of a proxy."""

    server: str
    name: str
    account: tuple[str, str] | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return f"{self.server}/{self.name}"

    def client_options(self) -> dict[str, Any]:
        options: dict[str, Any] = {}
        parts = urlsplit(self.server)
        if parts.netloc != CLOUD_HOST:
            host = parts.netloc.removesuffix(":")
            port = "" if parts.port else {"http": ":80", "https": ":443"}[parts.scheme]
            options["hosts"] = f"{parts.scheme}://{host}{port}{parts.path}"
        elif cloud_id := setting("CLOUD_ID"):
            options["cloud_id"] = cloud_id
        else:
            raise InputError(f"Set CLAIMSCOPE_ES_CLOUD_ID to use {self}.")
        if (certificate := setting("CA_CERT")) and parts.scheme == "https":
            if not os.path.exists(certificate):
                raise InputError("CLAIMSCOPE_ES_CA_CERT must be the path of a certificate file.")
            options["ca_certs"] = certificate
        return options | self._credentials()

    def _credentials(self) -> dict[str, Any]:
        if self.account:
            user, password = self.account
            return {"basic_auth": (user, password or setting("PASSWORD"))}
        if key := setting("API_KEY"):
            if not re.fullmatch(r"[\w+/=-]+", key.strip(), re.ASCII):
                raise InputError('CLAIMSCOPE_ES_API_KEY must be the key\'s "encoded" value.')
            return {"api_key": key.strip()}
        if password := setting("PASSWORD"):
            return {"basic_auth": (setting("USER") or "elastic", password)}
        return {}


def parse_address(location: str) -> Address:
    """No message quotes the URL, since a mistyped one can hold a password anywhere."""
    try:
        parts = urlsplit(location)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or parts.query or parts.fragment or "@" in parts.path:
        raise InputError(
            "Write an Elasticsearch location as http(s)://host:port/index-name, "
            "and put any password in CLAIMSCOPE_ES_PASSWORD."
        )
    path, _, name = parts.path.rstrip("/").rpartition("/")
    account = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    server = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"
    return Address(server, checked_name(unquote(name)), account)


def checked_name(name: str) -> str:
    if not _INDEX_NAME.fullmatch(name) or name != name.lower():
        raise InputError(
            "An Elasticsearch location ends with the name of one index, such as /patents: up to "
            "100 lower-case letters, digits, dots, dashes and underscores."
        )
    return name


def setting(name: str) -> str:
    return os.environ.get(f"CLAIMSCOPE_ES_{name}", "")


def count_setting(name: str) -> int | None:
    text = setting(name).strip()
    if text and not (text.isdecimal() and int(text)):
        raise InputError(f"CLAIMSCOPE_ES_{name} must be a whole number above zero.")
    return int(text) if text else None
