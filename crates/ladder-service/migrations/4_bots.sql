ALTER TABLE ladders ADD COLUMN entrants TEXT NOT NULL DEFAULT 'ENTRANTS_HUMANS';

-- As `listed_rating` and `is_listed`, for the bots' leaderboards.
ALTER TABLE ratings ADD COLUMN listed_bot_rating DOUBLE PRECISION;
ALTER TABLE leaderboard_listings ADD COLUMN is_listed_bot BIGINT NOT NULL DEFAULT 0;
