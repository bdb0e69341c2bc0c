-- One row.
CREATE TABLE event_feed (
    id BIGINT NOT NULL PRIMARY KEY,
    last_number BIGINT NOT NULL,
    -- The events up to this one are no longer kept.
    dropped_through BIGINT NOT NULL,
    moves_wanted_until BIGINT NOT NULL
);
INSERT INTO event_feed VALUES (1, 0, 0, 0);

CREATE TABLE events (
    number BIGINT NOT NULL PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    happened_at BIGINT NOT NULL,
    added_at BIGINT NOT NULL,
    -- A turnstone.v1.EventData, whose players have only their ids.
    data BYTEA NOT NULL
);
CREATE INDEX events_by_kind ON events (kind, number);

-- How far the feed has followed each game.
CREATE TABLE event_games (
    id TEXT NOT NULL PRIMARY KEY,
    version BIGINT NOT NULL,
    has_ended BIGINT NOT NULL,
    -- Those that have had their events, split by spaces.
    moves TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX event_games_by_expiry ON event_games (expires_at);

CREATE TABLE webhooks (
    id TEXT NOT NULL PRIMARY KEY,
    integration_id TEXT NOT NULL,
    request_id TEXT,
    -- As it was at first, for a repeat of that request.
    requested_url TEXT NOT NULL,
    url TEXT NOT NULL,
    -- Split by spaces.
    types TEXT NOT NULL,
    secret BYTEA NOT NULL,
    created_at BIGINT NOT NULL,
    is_enabled BIGINT NOT NULL,
    disabled_reason TEXT NOT NULL,
    -- Each event up to this one has been tried, or is not for it.
    tried_through BIGINT NOT NULL,
    -- Rises when that is set back, so that a round which is under way leaves it there.
    replays BIGINT NOT NULL,
    -- Rounds in a row in which it was down.
    failures BIGINT NOT NULL,
    failing_since BIGINT,
    -- The earliest of its deliveries'.
    retry_at BIGINT,
    -- Until then a replica is working on it, or it backs off.
    due_at BIGINT NOT NULL,
    UNIQUE (integration_id, request_id)
);
CREATE INDEX webhooks_due ON webhooks (is_enabled, due_at);

CREATE TABLE webhook_deliveries (
    webhook_id TEXT NOT NULL,
    event_number BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    attempted_at BIGINT NOT NULL,
    http_status BIGINT NOT NULL,
    error TEXT NOT NULL,
    -- NULL once it has been delivered.
    retry_at BIGINT,
    PRIMARY KEY (webhook_id, event_number)
);
CREATE INDEX webhook_deliveries_by_age ON webhook_deliveries (attempted_at);
CREATE INDEX webhook_deliveries_to_retry ON webhook_deliveries (webhook_id, retry_at) WHERE retry_at IS NOT NULL;

CREATE TABLE event_outbox (
    id TEXT NOT NULL PRIMARY KEY,
    method TEXT NOT NULL,
    request BYTEA NOT NULL,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    refused_at BIGINT
);
CREATE INDEX event_outbox_due ON event_outbox (due_at);
