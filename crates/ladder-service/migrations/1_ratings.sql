CREATE TABLE ratings (
    player_id TEXT NOT NULL,
    variant TEXT NOT NULL,
    speed TEXT NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    -- As of `played_at`. It grows from there with idle time.
    deviation DOUBLE PRECISION NOT NULL,
    volatility DOUBLE PRECISION NOT NULL,
    games BIGINT NOT NULL,
    played_at BIGINT NOT NULL,
    -- When idle time makes the rating provisional. NULL if it was so after its last game.
    settled_until BIGINT,
    -- The rating as its leaderboard counts it. NULL while it is provisional or hidden.
    listed_rating DOUBLE PRECISION,
    PRIMARY KEY (player_id, variant, speed)
);
-- It holds all that a page shows, since neighbours in rank are not neighbours in the table.
CREATE INDEX ratings_leaderboard
    ON ratings (variant, speed, listed_rating, player_id, deviation, volatility, games, played_at)
    WHERE listed_rating IS NOT NULL;
CREATE INDEX ratings_by_lapse ON ratings (settled_until) WHERE listed_rating IS NOT NULL AND settled_until IS NOT NULL;

CREATE TABLE rating_changes (
    player_id TEXT NOT NULL,
    -- Counts a player's changes, over all variants and speeds, in the order they were applied.
    number BIGINT NOT NULL,
    game_id TEXT NOT NULL,
    variant TEXT NOT NULL,
    speed TEXT NOT NULL,
    rating_before DOUBLE PRECISION NOT NULL,
    rating_after DOUBLE PRECISION NOT NULL,
    deviation_after DOUBLE PRECISION NOT NULL,
    ended_at BIGINT NOT NULL,
    is_annulled BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (player_id, number),
    UNIQUE (game_id, player_id)
);

-- A player without a row is listed.
CREATE TABLE leaderboard_listings (
    player_id TEXT NOT NULL PRIMARY KEY,
    version BIGINT NOT NULL,
    is_listed BIGINT NOT NULL
);

CREATE TABLE ladders (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    variant TEXT NOT NULL,
    time_control TEXT NOT NULL,
    reach BIGINT NOT NULL,
    max_outgoing BIGINT NOT NULL,
    max_incoming BIGINT NOT NULL,
    repeat_wait BIGINT NOT NULL,
    idle_limit BIGINT NOT NULL,
    -- The variant again, for its main ladder.
    main_for TEXT UNIQUE,
    creator_id TEXT,
    request_id TEXT,
    UNIQUE (creator_id, request_id)
);

CREATE TABLE ladder_rungs (
    ladder_id TEXT NOT NULL,
    -- Orders the rungs. A departure leaves a gap, so a rank is counted and never stored.
    place BIGINT NOT NULL,
    player_id TEXT NOT NULL,
    idle_at BIGINT NOT NULL,
    PRIMARY KEY (ladder_id, place),
    UNIQUE (player_id, ladder_id)
);
CREATE INDEX ladder_rungs_by_idleness ON ladder_rungs (idle_at);

-- How many players of a ladder or a leaderboard stand in `size` places, from `start` on.
-- Blocks come in two sizes: 128 and 16,384.
CREATE TABLE rank_blocks (
    list_id TEXT NOT NULL,
    size BIGINT NOT NULL,
    start BIGINT NOT NULL,
    taken BIGINT NOT NULL,
    PRIMARY KEY (list_id, size, start)
);

CREATE TABLE ladder_games (
    id TEXT NOT NULL PRIMARY KEY,
    ladder_id TEXT NOT NULL,
    challenger_id TEXT NOT NULL,
    defender_id TEXT NOT NULL,
    challenger_color TEXT NOT NULL,
    request_id TEXT,
    -- 0 once either player has left the ladder.
    counts BIGINT NOT NULL,
    -- The largest value while it runs.
    ended_at BIGINT NOT NULL,
    UNIQUE (challenger_id, request_id)
);
CREATE INDEX ladder_games_by_challenger ON ladder_games (challenger_id, ladder_id, ended_at);
CREATE INDEX ladder_games_by_defender ON ladder_games (defender_id, ladder_id, ended_at);

CREATE TABLE ladder_events (
    player_id TEXT NOT NULL,
    ladder_id TEXT NOT NULL,
    number BIGINT NOT NULL,
    kind TEXT NOT NULL,
    rank BIGINT NOT NULL,
    game_id TEXT,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, ladder_id, number)
);

CREATE TABLE ladder_outbox (
    id TEXT NOT NULL PRIMARY KEY,
    method TEXT NOT NULL,
    request BYTEA NOT NULL,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL
);
CREATE INDEX ladder_outbox_due ON ladder_outbox (due_at);
