"""Which intents a component or a registered receiver answers to, by the rules of `IntentFilter.match`."""

import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

from dshm_e2e.phone.embedded.system.intents import Intent

type PatternKind = Literal["", "Prefix", "Pattern", "AdvancedPattern", "Suffix"]

PATTERN_KINDS: tuple[PatternKind, ...] = ("", "Prefix", "Pattern", "AdvancedPattern", "Suffix")
"""As the names of the manifest's attributes end, in the order of `PatternMatcher`'s types."""
# `urlsplit` lowers the scheme and refuses some hosts. Android's `Uri` does neither.
_URI = re.compile(
    r"(?:(?P<scheme>[^:/?#]+):)?(?P<ssp>(?://(?:[^/?#]*@)?(?P<host>[^/?#]*?)(?::(?P<port>[0-9]+))?(?=[/?#]|$))?"
    r"(?P<path>[^?#]*)[^#]*).*",
    re.DOTALL,
)
_GLOB_PART = re.compile(r"(\\.|.)(\*?)", re.DOTALL)


@dataclass(frozen=True)
class UriPattern:
    kind: PatternKind
    text: str

    def matches(self, part: str) -> bool:
        match self.kind:
            case "Prefix":
                return part.startswith(self.text)
            case "Suffix":
                return part.endswith(self.text)
            case "Pattern":
                return bool(re.fullmatch(_GLOB_PART.sub(_glob_part, self.text), part))
            case "AdvancedPattern":
                return bool(re.fullmatch(re.sub(r"(?<!\\)[()|?$]", r"\\\g<0>", self.text), part))
        return part == self.text


@dataclass(frozen=True)
class IntentFilter:
    actions: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    schemes: tuple[str, ...] = ()
    authorities: tuple[tuple[str, int], ...] = ()
    """Hosts, each with its port or -1."""
    paths: tuple[UriPattern, ...] = ()
    scheme_specific_parts: tuple[UriPattern, ...] = ()
    priority: int = 0

    def matches(self, intent: Intent) -> bool:
        action = intent.action in self.actions if intent.action else bool(self.actions and (intent.data or intent.type))
        categories = set(intent.categories) <= set(self.categories)
        return action and categories and self._takes_type(intent.type) and self._takes_data(intent.data)

    def _takes_type(self, wanted: str | None) -> bool:
        if wanted is None or not self.types:
            return wanted is None and not self.types
        pairs = ([*zip(own.split("/"), wanted.split("/"), strict=False)] for own in self.types)
        return any(all(ours == theirs or "*" in (ours, theirs) for ours, theirs in pair) for pair in pairs)

    def _takes_data(self, data: str | None) -> bool:
        uri = _URI.fullmatch(data or "")
        assert uri
        scheme = uri["scheme"] or ""
        if not self.schemes:
            return scheme in ("", "content", "file") if self.types else data is None
        if scheme not in self.schemes:
            return False
        if any(pattern.matches(unquote(uri["ssp"])) for pattern in self.scheme_specific_parts):
            return True
        if not self.authorities:
            return not self.scheme_specific_parts
        at_host = uri["host"] is not None and any(
            _host_matches(host.lower(), uri["host"].lower()) and port in (-1, int(uri["port"] or -1))
            for host, port in self.authorities
        )
        return at_host and (not self.paths or any(pattern.matches(unquote(uri["path"])) for pattern in self.paths))


def _host_matches(pattern: str, host: str) -> bool:
    return host.endswith(pattern[1:]) if pattern.startswith("*") else host == pattern


def _glob_part(part: re.Match[str]) -> str:
    return ("." if part[1] == "." else re.escape(part[1][-1])) + part[2]
