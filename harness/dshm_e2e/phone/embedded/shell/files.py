"""The programs that act on shared storage: `rm` and `content`."""

import re
import sqlite3
from contextlib import closing

from dshm_e2e.phone.embedded.shell.exits import ShellExit, unsupported
from dshm_e2e.phone.embedded.system.android import Android

COLUMNS = ("_id", "_data", "_display_name", "_size", "mime_type")
_TABLE = re.compile(r"content://media/external/(file|images/media)")


def rm(android: Android, words: list[str]) -> str:
    match words:
        case ["-rf" | "-f", *paths]:
            try:
                for path in paths:
                    android.storage.remove(path)
            except ValueError as error:
                raise ShellExit(1, f"rm: {error}") from None
            return ""
    raise unsupported("rm", *words)


def content(android: Android, words: list[str]) -> str:
    match words:
        case ["query", "--uri", uri, "--projection", columns] if _TABLE.fullmatch(uri):
            return _query(android, uri, columns.split(":"), "1")
        case ["query", "--uri", uri, "--projection", columns, "--where", condition] if _TABLE.fullmatch(uri):
            return _query(android, uri, columns.split(":"), condition)
    raise unsupported("content", *words)


def _query(android: Android, uri: str, columns: list[str], condition: str) -> str:
    """The condition is SQL on a phone too. It runs on a table that is made for this one query."""
    if unknown := set(columns) - set(COLUMNS):
        raise ShellExit(1, f"java.lang.IllegalArgumentException: Invalid column {min(unknown)}")
    files = [each for each in android.storage.documents if uri.endswith("file") or each.type.startswith("image/")]
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(f"CREATE TABLE files ({', '.join(COLUMNS)})")
        values = [(each.id, each.path, each.name, each.file.stat().st_size, each.type) for each in files]
        index.executemany("INSERT INTO files VALUES (?, ?, ?, ?, ?)", values)
        try:
            rows = index.execute(f"SELECT {', '.join(columns)} FROM files WHERE ({condition}) ORDER BY _id").fetchall()
        except sqlite3.Error as error:
            raise ShellExit(1, f"android.database.sqlite.SQLiteException: {error}") from None
    described = (", ".join(f"{name}={value}" for name, value in zip(columns, row, strict=True)) for row in rows)
    return "".join(f"Row: {number} {row}\n" for number, row in enumerate(described)) or "No result found.\n"
