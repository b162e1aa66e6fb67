"""The database's tables. Tokens appear only as hashes, and prompts not at all."""

VERSION = 1

TABLES = (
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
