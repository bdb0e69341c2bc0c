CREATE TABLE puzzles (
    -- A hash of the position.
    id TEXT NOT NULL PRIMARY KEY,
    variant TEXT NOT NULL,
    -- The position and its solution, as `turnstone puzzles` prints them.
    line TEXT NOT NULL,
    -- NULL for one from self-play.
    game_id TEXT,
    rating DOUBLE PRECISION NOT NULL,
    deviation DOUBLE PRECISION NOT NULL,
    volatility DOUBLE PRECISION NOT NULL,
    tries BIGINT NOT NULL,
    -- The last day on which it was the daily puzzle, counted from 1970, or 0.
    daily_on BIGINT NOT NULL
);
CREATE INDEX puzzles_by_rating ON puzzles (variant, rating);
CREATE INDEX puzzles_by_day ON puzzles (variant, daily_on, id);

CREATE TABLE puzzle_solvers (
    player_id TEXT NOT NULL,
    variant TEXT NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    deviation DOUBLE PRECISION NOT NULL,
    volatility DOUBLE PRECISION NOT NULL,
    tries BIGINT NOT NULL,
    solved BIGINT NOT NULL,
    tried_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, variant)
);

CREATE TABLE puzzle_tries (
    player_id TEXT NOT NULL,
    puzzle_id TEXT NOT NULL,
    result TEXT NOT NULL,
    rating_change DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (player_id, puzzle_id)
);

CREATE TABLE puzzle_streaks (
    player_id TEXT NOT NULL PRIMARY KEY,
    last_day BIGINT NOT NULL,
    days BIGINT NOT NULL,
    longest_days BIGINT NOT NULL
);
