-- Written by the plugin of commit bfb1dd5.
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE answers (
        session_id TEXT NOT NULL, call_id TEXT NOT NULL, settled_at INTEGER NOT NULL, record TEXT NOT NULL,
        PRIMARY KEY (session_id, call_id));
CREATE TABLE commands (
        number INTEGER PRIMARY KEY, device_id TEXT NOT NULL, request_id TEXT NOT NULL, operation TEXT NOT NULL,
        payload_hash TEXT NOT NULL, workspace_id TEXT NOT NULL, session_id TEXT NOT NULL, first_seq INTEGER NOT NULL,
        status TEXT NOT NULL, error_code TEXT, error_message TEXT, created_at INTEGER NOT NULL,
        updated_at INTEGER NOT NULL, checkpoint TEXT, UNIQUE (device_id, request_id));
CREATE TABLE devices (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, token_hash TEXT NOT NULL UNIQUE, rights TEXT NOT NULL,
        created_at INTEGER NOT NULL, revoked_at INTEGER);
INSERT INTO "devices" VALUES('d1f78725-d91d-407f-adb6-1630c348bc30','kept','a0484a6185b324e2f355194f334482fc79194cd805185155ddcf6804fdb9090a','{"readWorkspaceIds": ["*"], "executeWorkspaceIds": ["*"]}',1798597873616,NULL);
INSERT INTO "devices" VALUES('0dbade1d-9566-4548-8bb9-45f1644564b3','lost','d10e2d7a27b8679818c2a597bba88ede009938d8e2245bb2e9ada8f3f1962d60','{"readWorkspaceIds": ["*"], "executeWorkspaceIds": ["*"]}',1798597873616,NULL);
INSERT INTO "devices" VALUES('49e04a23-03a6-4a2e-be3a-808145848606','narrowed','6920b95e9f8736c294d2541181f2a9b3bd2f174178a0301cd0b6ebc6e0128cea','{"readWorkspaceIds": ["*"], "executeWorkspaceIds": ["*"]}',1798597873618,NULL);
CREATE TABLE ledger (
        ledger_id TEXT NOT NULL, epoch INTEGER NOT NULL, admitted INTEGER NOT NULL, completed INTEGER NOT NULL,
        newest_at INTEGER, updated_at INTEGER NOT NULL, hold_reason TEXT);
INSERT INTO "ledger" VALUES('fc8d9ed6-6212-4efe-a922-39456e2e731c',1,0,0,NULL,1798597873603,NULL);
CREATE TABLE offers (
        token_hash TEXT PRIMARY KEY, rights TEXT NOT NULL, expires_at INTEGER NOT NULL, access_id TEXT);
INSERT INTO "offers" VALUES('4464a7d4c9787799639ea922fdd28a7f42aac5f82aa0ccadb52ff062b2c06c32','{"readWorkspaceIds": ["*"], "executeWorkspaceIds": ["*"]}',4102444800000,NULL);
CREATE TABLE relay_grants (
        access_id TEXT PRIMARY KEY, token_hash TEXT NOT NULL, device_id TEXT, expires_at INTEGER NOT NULL);
CREATE TABLE telegram_latest (
        group_id INTEGER NOT NULL, thread_id INTEGER NOT NULL, run_id TEXT NOT NULL, finished_at INTEGER NOT NULL,
        was_queued INTEGER NOT NULL, parts BLOB NOT NULL, PRIMARY KEY (group_id, thread_id));
CREATE TABLE telegram_outbox (
        number INTEGER PRIMARY KEY AUTOINCREMENT, group_id INTEGER NOT NULL, thread_id INTEGER NOT NULL,
        run_id TEXT NOT NULL, kind TEXT NOT NULL, finished_at INTEGER NOT NULL, due_at INTEGER NOT NULL,
        next_part INTEGER NOT NULL DEFAULT 0, attempts INTEGER NOT NULL DEFAULT 0, revision INTEGER NOT NULL DEFAULT 0,
        state TEXT NOT NULL DEFAULT 'waiting', reason TEXT, parts BLOB NOT NULL, UNIQUE (run_id, kind));
CREATE TABLE telegram_pauses (group_id INTEGER PRIMARY KEY, until INTEGER NOT NULL);
CREATE TABLE telegram_topics (
        group_id INTEGER NOT NULL, thread_id INTEGER NOT NULL, workspace_id TEXT NOT NULL, session_id TEXT NOT NULL,
        message_id INTEGER NOT NULL, PRIMARY KEY (group_id, thread_id));
CREATE TABLE telegram_watches (
        run_id TEXT PRIMARY KEY, group_id INTEGER NOT NULL, thread_id INTEGER NOT NULL, device_id TEXT NOT NULL,
        request_id TEXT NOT NULL, was_warned INTEGER NOT NULL);
CREATE INDEX pending_commands ON commands (status) WHERE status = 'pending';
CREATE INDEX prompts ON commands (device_id, number) WHERE operation = 'message';
CREATE INDEX creations ON commands (number) WHERE operation = 'create';
DELETE FROM "sqlite_sequence";
COMMIT;
