CREATE TABLE games (
    id TEXT NOT NULL PRIMARY KEY,
    variant TEXT NOT NULL,
    black_id TEXT NOT NULL,
    white_id TEXT NOT NULL,
    time_control TEXT NOT NULL,
    rated BIGINT NOT NULL,
    origin TEXT NOT NULL,
    abortable BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    -- NULL for the variant's usual start.
    start_position TEXT,

    version BIGINT NOT NULL,
    -- Split by spaces.
    moves TEXT NOT NULL,
    -- Milliseconds on each clock when the turn began, or when the game ended.
    black_clock BIGINT NOT NULL,
    white_clock BIGINT NOT NULL,
    -- This and the deadline are in game time.
    turn_began_at BIGINT NOT NULL,
    -- These two are NULL once the game has ended.
    deadline BIGINT,
    waiting_on TEXT,

    ended_at BIGINT,
    end_reason TEXT,
    winner TEXT,
    end_request_id TEXT
);
CREATE INDEX games_by_black ON games (black_id, ended_at, id);
CREATE INDEX games_by_white ON games (white_id, ended_at, id);
CREATE INDEX games_by_deadline ON games (deadline) WHERE deadline IS NOT NULL;

-- One row. Game time is real time less `outage`.
CREATE TABLE game_time (
    id BIGINT NOT NULL PRIMARY KEY,
    outage BIGINT NOT NULL,
    reachable_at BIGINT
);
INSERT INTO game_time (id, outage) VALUES (1, 0);

CREATE TABLE game_outbox (
    id TEXT NOT NULL PRIMARY KEY,
    method TEXT NOT NULL,
    request BYTEA NOT NULL,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL
);
CREATE INDEX game_outbox_due ON game_outbox (due_at);
