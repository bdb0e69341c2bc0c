-- A row counts only while its token lives.
CREATE TABLE push_subscriptions (
    token_id TEXT NOT NULL PRIMARY KEY,
    player_id TEXT NOT NULL,
    endpoint TEXT NOT NULL UNIQUE,
    public_key BYTEA NOT NULL,
    auth_secret BYTEA NOT NULL,
    renewed_at BIGINT NOT NULL
);
CREATE INDEX push_subscriptions_by_player ON push_subscriptions (player_id, token_id);
CREATE INDEX push_subscriptions_by_age ON push_subscriptions (renewed_at);
