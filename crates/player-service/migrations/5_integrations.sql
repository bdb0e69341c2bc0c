-- Another product. All of its keys have its name.
CREATE TABLE integrations (
    id TEXT NOT NULL PRIMARY KEY,
    folded_name TEXT NOT NULL UNIQUE
);

CREATE TABLE service_keys (
    id TEXT NOT NULL PRIMARY KEY,
    -- NULL once it is revoked. The row stays for the audit log.
    hash BYTEA UNIQUE,
    integration_id TEXT NOT NULL,
    name TEXT NOT NULL,
    -- A bit for each KeyScope.
    scopes BIGINT NOT NULL,
    request_id TEXT,
    created_at BIGINT NOT NULL,
    -- To the minute.
    used_at BIGINT,
    revoked_at BIGINT
);
CREATE INDEX service_keys_by_revocation ON service_keys (revoked_at);

-- Of the players whom someone else signs in.
CREATE TABLE player_identities (
    player_id TEXT NOT NULL PRIMARY KEY,
    -- An integration's id, or a provider's URL.
    issuer TEXT NOT NULL,
    -- The issuer's id for the player. NULL once the account is closed.
    subject TEXT,
    UNIQUE (issuer, subject)
);
CREATE INDEX player_identities_by_issuer ON player_identities (issuer, player_id);

ALTER TABLE players ADD COLUMN display_name TEXT NOT NULL DEFAULT '';
-- The display name, in a form that all names which look like it share.
ALTER TABLE players ADD COLUMN display_look TEXT;

-- A bit for each TokenScope. 0 if it is not limited.
ALTER TABLE player_tokens ADD COLUMN scopes BIGINT NOT NULL DEFAULT 0;
ALTER TABLE player_tokens ADD COLUMN expires_at BIGINT;
-- The service key that issued it. Its api_name is then empty.
ALTER TABLE player_tokens ADD COLUMN key_id TEXT;

ALTER TABLE site_audit_log ADD COLUMN key_id TEXT;
