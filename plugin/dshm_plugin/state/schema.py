"""The database's tables. Tokens appear only as hashes, and prompts not at all.

Each format is the one before it and some more statements, so a new database and an upgraded one cannot differ.
"""

_PHONES = (
    """CREATE TABLE ledger (
        ledger_id TEXT NOT NULL, epoch INTEGER NOT NULL, admitted INTEGER NOT NULL, completed INTEGER NOT NULL,
        newest_at INTEGER, updated_at INTEGER NOT NULL, hold_reason TEXT)""",
    """CREATE TABLE devices (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, token_hash TEXT NOT NULL UNIQUE, rights TEXT NOT NULL,
        created_at INTEGER NOT NULL, revoked_at INTEGER)""",
    """CREATE TABLE offers (
        token_hash TEXT PRIMARY KEY, rights TEXT NOT NULL, expires_at INTEGER NOT NULL, access_id TEXT)""",
    """CREATE TABLE relay_grants (
        access_id TEXT PRIMARY KEY, token_hash TEXT NOT NULL, device_id TEXT, expires_at INTEGER NOT NULL)""",
    """CREATE TABLE commands (
        number INTEGER PRIMARY KEY, device_id TEXT NOT NULL, request_id TEXT NOT NULL, operation TEXT NOT NULL,
        payload_hash TEXT NOT NULL, workspace_id TEXT NOT NULL, session_id TEXT NOT NULL, first_seq INTEGER NOT NULL,
        status TEXT NOT NULL, error_code TEXT, error_message TEXT, created_at INTEGER NOT NULL,
        updated_at INTEGER NOT NULL, checkpoint TEXT, UNIQUE (device_id, request_id))""",
    # Receipts are never pruned, so no query may scan them.
    "CREATE INDEX pending_commands ON commands (status) WHERE status = 'pending'",
    "CREATE INDEX prompts ON commands (device_id, number) WHERE operation = 'message'",
    "CREATE INDEX creations ON commands (number) WHERE operation = 'create'",
    """CREATE TABLE answers (
        session_id TEXT NOT NULL, call_id TEXT NOT NULL, settled_at INTEGER NOT NULL, record TEXT NOT NULL,
        PRIMARY KEY (session_id, call_id))""",
)

_TELEGRAM = (
    """CREATE TABLE telegram_topics (
        group_id INTEGER NOT NULL, thread_id INTEGER NOT NULL, workspace_id TEXT NOT NULL, session_id TEXT NOT NULL,
        message_id INTEGER NOT NULL, PRIMARY KEY (group_id, thread_id))""",
    """CREATE TABLE telegram_watches (
        run_id TEXT PRIMARY KEY, group_id INTEGER NOT NULL, thread_id INTEGER NOT NULL, device_id TEXT NOT NULL,
        request_id TEXT NOT NULL, was_warned INTEGER NOT NULL)""",
    # A number is never used again, or an old button would act on a new entry.
    """CREATE TABLE telegram_outbox (
        number INTEGER PRIMARY KEY AUTOINCREMENT, group_id INTEGER NOT NULL, thread_id INTEGER NOT NULL,
        run_id TEXT NOT NULL, kind TEXT NOT NULL, finished_at INTEGER NOT NULL, due_at INTEGER NOT NULL,
        next_part INTEGER NOT NULL DEFAULT 0, attempts INTEGER NOT NULL DEFAULT 0, revision INTEGER NOT NULL DEFAULT 0,
        state TEXT NOT NULL DEFAULT 'waiting', reason TEXT, parts BLOB NOT NULL, UNIQUE (run_id, kind))""",
    """CREATE TABLE telegram_latest (
        group_id INTEGER NOT NULL, thread_id INTEGER NOT NULL, run_id TEXT NOT NULL, finished_at INTEGER NOT NULL,
        was_queued INTEGER NOT NULL, parts BLOB NOT NULL, PRIMARY KEY (group_id, thread_id))""",
    "CREATE TABLE telegram_pauses (group_id INTEGER PRIMARY KEY, until INTEGER NOT NULL)",
)

_TELEGRAM_NOTES = (
    """CREATE TABLE telegram_notes (
        number INTEGER PRIMARY KEY AUTOINCREMENT, group_id INTEGER NOT NULL, thread_id INTEGER NOT NULL,
        text TEXT NOT NULL, buttons BLOB NOT NULL, replaces INTEGER, created_at INTEGER NOT NULL,
        due_at INTEGER NOT NULL, attempts INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE telegram_unsent (
        run_id TEXT PRIMARY KEY, group_id INTEGER NOT NULL, thread_id INTEGER NOT NULL, kept_at INTEGER NOT NULL,
        wants_room INTEGER NOT NULL, parts BLOB NOT NULL)""",
    # These wait for /last, as they did: format 2 does not say whether it has sent them already.
    """INSERT OR IGNORE INTO telegram_unsent SELECT run_id, group_id, thread_id, finished_at, FALSE, parts
        FROM telegram_latest WHERE NOT was_queued ORDER BY rowid""",
    "ALTER TABLE telegram_latest DROP COLUMN was_queued",
    "CREATE TABLE telegram_announced (run_id TEXT NOT NULL, awaited TEXT NOT NULL, PRIMARY KEY (run_id, awaited))",
    "CREATE TABLE telegram_erasure (erased_at INTEGER NOT NULL)",
    "INSERT INTO telegram_erasure VALUES (0)",
)

MIGRATIONS = (_PHONES, _TELEGRAM, _TELEGRAM_NOTES)
VERSION = len(MIGRATIONS)
