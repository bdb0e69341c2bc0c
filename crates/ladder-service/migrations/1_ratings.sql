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
    -- When idle time will make the rating provisional. NULL once it is.
    settled_until BIGINT,
    PRIMARY KEY (player_id, variant, speed)
);
CREATE INDEX ratings_leaderboard ON ratings (variant, speed, rating, player_id)
    WHERE settled_until IS NOT NULL;
CREATE INDEX ratings_by_lapse ON ratings (settled_until) WHERE settled_until IS NOT NULL;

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
    PRIMARY KEY (player_id, number),
    UNIQUE (game_id, player_id)
);
