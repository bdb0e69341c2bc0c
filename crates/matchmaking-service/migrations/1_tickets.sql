CREATE TABLE tickets (
    id TEXT NOT NULL PRIMARY KEY,
    player_id TEXT NOT NULL,
    request_id TEXT,
    variant TEXT NOT NULL,
    time_control TEXT NOT NULL,
    rated BIGINT NOT NULL,
    -- Follows from the time control.
    speed TEXT NOT NULL,
    rating BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    -- waiting, matched, cancelled or expired
    status TEXT NOT NULL,
    game_id TEXT,
    expires_at BIGINT NOT NULL,
    next_try_at BIGINT NOT NULL,
    closed_at BIGINT
);
CREATE UNIQUE INDEX tickets_by_request ON tickets (player_id, request_id) WHERE request_id IS NOT NULL;
CREATE INDEX tickets_waiting_by_player ON tickets (player_id, id) WHERE status = 'waiting';
CREATE INDEX tickets_waiting_by_pool ON tickets (variant, time_control, rated) WHERE status = 'waiting';
CREATE INDEX tickets_waiting_by_try ON tickets (next_try_at) WHERE status = 'waiting';
CREATE INDEX tickets_waiting_by_expiry ON tickets (expires_at) WHERE status = 'waiting';
CREATE INDEX tickets_closed_by_player ON tickets (player_id, id) WHERE closed_at IS NOT NULL;
CREATE INDEX tickets_closed_by_age ON tickets (closed_at) WHERE closed_at IS NOT NULL;

CREATE TABLE color_balances (
    player_id TEXT NOT NULL PRIMARY KEY,
    -- Auto-matched games as Black, less those as White.
    balance BIGINT NOT NULL
);

CREATE TABLE matchmaking_outbox (
    id TEXT NOT NULL PRIMARY KEY,
    method TEXT NOT NULL,
    request BYTEA NOT NULL,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL
);
CREATE INDEX matchmaking_outbox_due ON matchmaking_outbox (due_at);
