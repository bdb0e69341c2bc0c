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
    -- h: a human. o: a human who is open to bots. b: a bot.
    company TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    -- waiting, matched, cancelled or expired
    status TEXT NOT NULL,
    game_id TEXT,
    expires_at BIGINT NOT NULL,
    next_try_at BIGINT NOT NULL,
    closed_at BIGINT
);
-- Request ids that sort by time, as our clients make them, then share a page.
CREATE UNIQUE INDEX tickets_by_request ON tickets (request_id, player_id) WHERE request_id IS NOT NULL;
CREATE INDEX tickets_by_player ON tickets (player_id, closed_at, id);
-- Each `<>` in this file is always true. It keeps a partial index for the queries that repeat it.
CREATE INDEX tickets_waiting_by_pool ON tickets (variant, time_control, rated, created_at)
    WHERE status = 'waiting' AND variant <> '';
CREATE INDEX tickets_waiting_by_try ON tickets (next_try_at) WHERE status = 'waiting' AND next_try_at <> 0;
CREATE INDEX tickets_waiting_by_expiry ON tickets (expires_at) WHERE status = 'waiting' AND expires_at <> 0;
CREATE INDEX tickets_open_to_bots ON tickets (created_at) WHERE status = 'waiting' AND company = 'o' AND created_at <> 0;
CREATE INDEX tickets_closed_by_age ON tickets (closed_at) WHERE closed_at IS NOT NULL;

CREATE TABLE color_balances (
    player_id TEXT NOT NULL PRIMARY KEY,
    -- Auto-matched games as Black, less those as White.
    balance BIGINT NOT NULL
);

-- Auto-matched games that were aborted.
CREATE TABLE aborts (
    -- The game's.
    id TEXT NOT NULL PRIMARY KEY,
    leaver_id TEXT NOT NULL,
    ended_at BIGINT NOT NULL
);
CREATE INDEX aborts_by_leaver ON aborts (leaver_id, ended_at);
CREATE INDEX aborts_by_age ON aborts (ended_at);

CREATE TABLE challenges (
    id TEXT NOT NULL PRIMARY KEY,
    challenger_id TEXT NOT NULL,
    request_id TEXT,
    is_open BIGINT NOT NULL,
    -- In an open challenge, NULL until someone accepts it.
    opponent_id TEXT,
    variant TEXT NOT NULL,
    -- NULL for the variant's usual start.
    start_position TEXT,
    time_control TEXT NOT NULL,
    speed TEXT NOT NULL,
    rated BIGINT NOT NULL,
    -- The challenger's. NULL for a lot.
    color TEXT,
    -- 0 for no bound.
    min_rating BIGINT NOT NULL,
    max_rating BIGINT NOT NULL,
    rematch_of TEXT,
    allows_bots BIGINT NOT NULL,
    challenger_rating BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    -- pending, accepted, declined, cancelled or expired
    status TEXT NOT NULL,
    game_id TEXT,
    -- NULL while it is pending.
    closed_at BIGINT
);
CREATE UNIQUE INDEX challenges_by_request ON challenges (challenger_id, request_id) WHERE request_id IS NOT NULL;
CREATE INDEX challenges_by_challenger ON challenges (challenger_id, closed_at, id);
CREATE INDEX challenges_by_opponent ON challenges (opponent_id, closed_at, id);
CREATE INDEX challenges_by_rematch ON challenges (rematch_of) WHERE rematch_of IS NOT NULL;
CREATE INDEX challenges_in_waiting_room ON challenges (id) WHERE status = 'pending' AND is_open = 1 AND id <> '';
CREATE INDEX challenges_by_expiry ON challenges (expires_at) WHERE status = 'pending' AND expires_at <> 0;
CREATE INDEX challenges_by_age ON challenges (closed_at) WHERE closed_at > 0;

CREATE TABLE matchmaking_outbox (
    id TEXT NOT NULL PRIMARY KEY,
    method TEXT NOT NULL,
    request BYTEA NOT NULL,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL
);
CREATE INDEX matchmaking_outbox_due ON matchmaking_outbox (due_at);
