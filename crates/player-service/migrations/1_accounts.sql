CREATE TABLE players (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE,
    -- human, bot or guest
    kind TEXT NOT NULL,
    -- Empty if nobody can log in.
    password_hash TEXT NOT NULL,
    is_admin BIGINT NOT NULL DEFAULT 0,
    request_id TEXT,
    created_at BIGINT NOT NULL
);

CREATE TABLE player_tokens (
    id TEXT NOT NULL PRIMARY KEY,
    hash BYTEA NOT NULL UNIQUE,
    player_id TEXT NOT NULL,
    -- NULL for a login.
    api_name TEXT,
    request_id TEXT,
    created_at BIGINT NOT NULL
);
CREATE INDEX player_tokens_by_player ON player_tokens (player_id, id);

CREATE TABLE player_wrong_passwords (
    player_id TEXT NOT NULL,
    address TEXT NOT NULL,
    count BIGINT NOT NULL,
    forget_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, address)
);
CREATE INDEX player_wrong_passwords_by_age ON player_wrong_passwords (forget_at);

CREATE TABLE player_outbox (
    id TEXT NOT NULL PRIMARY KEY,
    method TEXT NOT NULL,
    request BYTEA NOT NULL,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL
);
CREATE INDEX player_outbox_due ON player_outbox (due_at);
