"""Tokens, ids and path prefixes, each of which has exactly one spelling."""

import hashlib
import re
import secrets
import uuid

# The last of 43 characters carries four bits, so only 16 letters can end a canonical token.
TOKEN = r"^[A-Za-z0-9_-]{42}[AEIMQUYcgkosw048]$"
TOKEN_HASH = r"^[0-9a-f]{64}$"
ROUTE_ID = r"^[0-9a-f]{32}$"
UUID = r"^[0-9a-f]{8}-[0-9a-f]{4}-[1-8][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$"


def new_token() -> str:
    return secrets.token_urlsafe(32)


def new_uuid() -> str:
    return str(uuid.uuid4())


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def is_token(text: str) -> bool:
    return re.fullmatch(TOKEN, text) is not None


def is_route_id(text: str) -> bool:
    return re.fullmatch(ROUTE_ID, text) is not None


def path_prefix(text: str, *, segments: int) -> str:
    """Returns `text` if it is empty or like `/a/b`, with at most this many segments."""
    if not re.fullmatch(rf"(/[A-Za-z0-9_-]{{1,64}}){{0,{segments}}}", text):
        raise ValueError(f"a path prefix is like /a/b: at most {segments} segments of 1 to 64 letters, digits, _ or -")
    return text
