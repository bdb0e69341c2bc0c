CREATE TABLE games (
    id TEXT NOT NULL PRIMARY KEY,
    variant TEXT NOT NULL,
    black_id TEXT NOT NULL,
    white_id TEXT NOT NULL,
    time_control TEXT NOT NULL,
    rated BIGINT NOT NULL,
    origin TEXT NOT NULL,
    -- Its ladder or tournament, or empty.
    origin_id TEXT NOT NULL,
    abortable BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    -- NULL for the variant's usual start.
    start_position TEXT,

    -- Rises with every write. The public `version` skips those that only one player may see.
    revision BIGINT NOT NULL,
    version BIGINT NOT NULL,
    -- Split by spaces.
    moves TEXT NOT NULL,
    -- Milliseconds on each clock when the turn began, or when the game ended.
    black_clock BIGINT NOT NULL,
    white_clock BIGINT NOT NULL,
    -- These three and the deadline are in game time.
    turn_began_at BIGINT NOT NULL,
    black_away_until BIGINT,
    white_away_until BIGINT,
    -- Protobuf: every offer that was made, and the conditional moves of the side that is not to move.
    offers BYTEA NOT NULL,
    plan BYTEA NOT NULL,
    -- These three are NULL once the game has ended.
    deadline BIGINT,
    waiting_on TEXT,
    -- When to look at the deadline, and never after it. A move only brings this and `remind_at`
    -- forward, and the sweeps put them back. So most moves change no index.
    judge_at BIGINT,

    ended_at BIGINT,
    end_reason TEXT,
    winner TEXT,
    -- The side that left or ran out of time, and whether it was the latter.
    ended_by TEXT,
    timed_out BIGINT,
    end_request_id TEXT,
    is_annulled BIGINT NOT NULL DEFAULT 0,

    -- For mail about a running slow game: when to look at it, and the deadline that was warned of.
    remind_at BIGINT,
    warned_of BIGINT
);
CREATE INDEX games_by_reminder ON games (remind_at) WHERE remind_at IS NOT NULL;
CREATE INDEX games_by_black ON games (black_id, ended_at, id);
CREATE INDEX games_by_white ON games (white_id, ended_at, id);
CREATE INDEX games_by_judgement ON games (judge_at) WHERE judge_at IS NOT NULL;

CREATE TABLE chat_messages (
    game_id TEXT NOT NULL,
    number BIGINT NOT NULL,
    sender_id TEXT NOT NULL,
    text TEXT NOT NULL,
    ply BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    request_id TEXT,
    PRIMARY KEY (game_id, number)
);
CREATE INDEX chat_messages_by_sender ON chat_messages (sender_id);

CREATE TABLE game_statistics (
    player_id TEXT NOT NULL,
    -- Empty for the total against everyone.
    opponent_id TEXT NOT NULL,
    variant TEXT NOT NULL,
    wins BIGINT NOT NULL,
    losses BIGINT NOT NULL,
    draws BIGINT NOT NULL,
    PRIMARY KEY (player_id, opponent_id, variant)
);

CREATE TABLE game_digests (
    player_id TEXT NOT NULL PRIMARY KEY,
    -- In game time.
    sent_at BIGINT NOT NULL
);

CREATE TABLE game_notes (
    player_id TEXT NOT NULL,
    game_id TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (player_id, game_id)
);

-- Times are in game time.
CREATE TABLE vacations (
    player_id TEXT NOT NULL PRIMARY KEY,
    starts_automatically BIGINT NOT NULL,
    -- The last start or stop, its calendar year, and the milliseconds used in that year until then.
    changed_at BIGINT NOT NULL,
    year BIGINT NOT NULL,
    used BIGINT NOT NULL,
    -- These three are NULL while the player is not away.
    away_until BIGINT,
    is_automatic BIGINT,
    review_at BIGINT
);
CREATE INDEX vacations_by_review ON vacations (review_at) WHERE review_at IS NOT NULL;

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
