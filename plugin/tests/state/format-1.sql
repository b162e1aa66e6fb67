-- A dump of a database in format 1, with one phone and one command.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE answers (
        session_id TEXT NOT NULL, call_id TEXT NOT NULL, settled_at INTEGER NOT NULL, record TEXT NOT NULL,
        PRIMARY KEY (session_id, call_id));
CREATE TABLE commands (
        number INTEGER PRIMARY KEY, device_id TEXT NOT NULL, request_id TEXT NOT NULL, operation TEXT NOT NULL,
        payload_hash TEXT NOT NULL, workspace_id TEXT NOT NULL, session_id TEXT NOT NULL, first_seq INTEGER NOT NULL,
        status TEXT NOT NULL, error_code TEXT, error_message TEXT, created_at INTEGER NOT NULL,
        updated_at INTEGER NOT NULL, checkpoint TEXT, UNIQUE (device_id, request_id));
INSERT INTO "commands" VALUES(1,'375d93d8-75b3-4f42-b987-eb124ee80c72','r1','message','hash','default','session-1',0,'accepted',NULL,NULL,1,1798267895998,NULL);
CREATE TABLE devices (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, token_hash TEXT NOT NULL UNIQUE, rights TEXT NOT NULL,
        created_at INTEGER NOT NULL, revoked_at INTEGER);
INSERT INTO "devices" VALUES('375d93d8-75b3-4f42-b987-eb124ee80c72','Phone','80383f974f22964fd6b7ae851b6ccc9180ed4e6fcb2e415bafcab6d822139238','{"readWorkspaceIds": ["*"], "executeWorkspaceIds": ["*"]}',1798267895997,NULL);
CREATE TABLE ledger (
        ledger_id TEXT NOT NULL, epoch INTEGER NOT NULL, admitted INTEGER NOT NULL, completed INTEGER NOT NULL,
        newest_at INTEGER, updated_at INTEGER NOT NULL, hold_reason TEXT);
INSERT INTO "ledger" VALUES('b5db1258-794a-407e-ac27-ef08123c5e84',1,1,1,1798267895999,1798267895999,NULL);
CREATE TABLE offers (
        token_hash TEXT PRIMARY KEY, rights TEXT NOT NULL, expires_at INTEGER NOT NULL, access_id TEXT);
CREATE TABLE relay_grants (
        access_id TEXT PRIMARY KEY, token_hash TEXT NOT NULL, device_id TEXT, expires_at INTEGER NOT NULL);
CREATE INDEX pending_commands ON commands (status) WHERE status = 'pending';
CREATE INDEX prompts ON commands (device_id, number) WHERE operation = 'message';
CREATE INDEX creations ON commands (number) WHERE operation = 'create';
COMMIT;
