CREATE INDEX CONCURRENTLY ratings_bot_leaderboard
    ON ratings (variant, speed, listed_bot_rating, player_id, deviation, volatility, games, played_at)
    WHERE listed_bot_rating IS NOT NULL;
