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
INSERT INTO "commands" VALUES(1,'telegram','r1','message','h','work','session-1',0,'accepted',NULL,NULL,1798267895999,1798597184900,NULL);
CREATE TABLE devices (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, token_hash TEXT NOT NULL UNIQUE, rights TEXT NOT NULL,
        created_at INTEGER NOT NULL, revoked_at INTEGER);
CREATE TABLE ledger (
        ledger_id TEXT NOT NULL, epoch INTEGER NOT NULL, admitted INTEGER NOT NULL, completed INTEGER NOT NULL,
        newest_at INTEGER, updated_at INTEGER NOT NULL, hold_reason TEXT);
INSERT INTO "ledger" VALUES('854518fd-0033-4ffc-a2f8-e7491be63af5',1,1,1,1798597184900,1798597184900,NULL);
CREATE TABLE offers (
        token_hash TEXT PRIMARY KEY, rights TEXT NOT NULL, expires_at INTEGER NOT NULL, access_id TEXT);
CREATE TABLE relay_grants (
        access_id TEXT PRIMARY KEY, token_hash TEXT NOT NULL, device_id TEXT, expires_at INTEGER NOT NULL);
CREATE TABLE telegram_latest (
        group_id INTEGER NOT NULL, thread_id INTEGER NOT NULL, run_id TEXT NOT NULL, finished_at INTEGER NOT NULL,
        was_queued INTEGER NOT NULL, parts BLOB NOT NULL, PRIMARY KEY (group_id, thread_id));
INSERT INTO "telegram_latest" VALUES(-1001234567890,5,'aaaaaaaa',1798267895999,1,X'5B5B223C623E52756E20616161616161616120C2B7207061727420312F313C2F623E5C6E517565756564222C747275655D5D');
INSERT INTO "telegram_latest" VALUES(-1001234567890,6,'bbbbbbbb',1798267895999,0,X'5B5B223C623E52756E20626262626262626220C2B7207061727420312F313C2F623E5C6E4E6F20726F6F6D222C747275655D5D');
CREATE TABLE telegram_outbox (
        number INTEGER PRIMARY KEY AUTOINCREMENT, group_id INTEGER NOT NULL, thread_id INTEGER NOT NULL,
        run_id TEXT NOT NULL, kind TEXT NOT NULL, finished_at INTEGER NOT NULL, due_at INTEGER NOT NULL,
        next_part INTEGER NOT NULL DEFAULT 0, attempts INTEGER NOT NULL DEFAULT 0, revision INTEGER NOT NULL DEFAULT 0,
        state TEXT NOT NULL DEFAULT 'waiting', reason TEXT, parts BLOB NOT NULL, UNIQUE (run_id, kind));
INSERT INTO "telegram_outbox" VALUES(1,-1001234567890,5,'aaaaaaaa','answer',1798267895999,1798267955999,0,1,2,'rejected','Topic closed',X'5B5B223C623E52756E20616161616161616120C2B7207061727420312F313C2F623E5C6E517565756564222C747275655D5D');
CREATE TABLE telegram_pauses (group_id INTEGER PRIMARY KEY, until INTEGER NOT NULL);
INSERT INTO "telegram_pauses" VALUES(-1001234567890,1798267901999);
CREATE TABLE telegram_topics (
        group_id INTEGER NOT NULL, thread_id INTEGER NOT NULL, workspace_id TEXT NOT NULL, session_id TEXT NOT NULL,
        message_id INTEGER NOT NULL, PRIMARY KEY (group_id, thread_id));
INSERT INTO "telegram_topics" VALUES(-1001234567890,5,'work','session-1',7);
CREATE TABLE telegram_watches (
        run_id TEXT PRIMARY KEY, group_id INTEGER NOT NULL, thread_id INTEGER NOT NULL, device_id TEXT NOT NULL,
        request_id TEXT NOT NULL, was_warned INTEGER NOT NULL);
INSERT INTO "telegram_watches" VALUES('9acfa232-bfae-5c67-8d53-65d91b261428',-1001234567890,5,'telegram','r1',0);
CREATE INDEX pending_commands ON commands (status) WHERE status = 'pending';
CREATE INDEX prompts ON commands (device_id, number) WHERE operation = 'message';
CREATE INDEX creations ON commands (number) WHERE operation = 'create';
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('telegram_outbox',1);
COMMIT;
