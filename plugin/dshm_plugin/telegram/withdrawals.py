"""Removes the stored answers that Telegram is no longer to get.

It runs at each start, so a restored database is held to today's rights, and repeats no old answer.
"""

import sqlite3
from collections.abc import Iterator

from dshm_plugin.config import Config, Telegram
from dshm_plugin.state import receipts, telegram_access
from dshm_plugin.telegram import outbox, unsent
from dshm_plugin.telegram.watches import DEVICE_ID

TABLES = ("telegram_outbox", "telegram_unsent", "telegram_latest")
WITHHELD = "will not be sent, since its workspace is no longer granted. The answer is in the chat on the computer."


def apply(db: sqlite3.Connection, config: Config, settings: Telegram, now: int) -> None:
    _drop_settled(db, config)
    copies = settings.phone_answers_topic is not None
    if not copies:
        db.execute("DELETE FROM telegram_watches WHERE device_id != ?", [DEVICE_ID])
    undelivered = {run_id: topic for topic, run_id in unsent.runs(db)}
    undelivered |= {entry.run_id: entry.topic for entry in outbox.entries(db)}
    for run_id, device_id, workspace_id in list(_origins(db)):
        is_copy = device_id != DEVICE_ID
        is_offered = config.workspaces is None or any(each.id == workspace_id for each in config.workspaces)
        if is_offered and settings.rights.may_read(workspace_id) and (copies or not is_copy):
            continue
        for table in TABLES:
            db.execute(f"DELETE FROM {table} WHERE run_id = ?", [run_id])
        # The phone has the answer that a copy was made of.
        if run_id in undelivered and not is_copy:
            unsent.report(db, settings.group_id, undelivered[run_id], run_id, WITHHELD, now)


def _drop_settled(db: sqlite3.Connection, config: Config) -> None:
    access = telegram_access.read(config.state_path)
    settled = [(run_id,) for run_id in (access.settled if access else ())]
    db.executemany("DELETE FROM telegram_outbox WHERE run_id = ? AND kind = 'answer'", settled)
    for table in "telegram_unsent", "telegram_watches", "telegram_announced":
        db.executemany(f"DELETE FROM {table} WHERE run_id = ?", settled)


def _origins(db: sqlite3.Connection) -> Iterator[tuple[str, str, str]]:
    """The run, device and workspace of each stored answer. It reads receipts back only as far as the oldest."""
    wanted = {run_id for table in TABLES for (run_id,) in db.execute(f"SELECT run_id FROM {table}")}
    query = "SELECT device_id, request_id, workspace_id FROM commands ORDER BY number DESC"
    for device_id, request_id, workspace_id in db.execute(query):
        if not wanted:
            return
        if (run_id := receipts.rpc_id(device_id, request_id)) in wanted:
            wanted.remove(run_id)
            yield run_id, device_id, workspace_id
