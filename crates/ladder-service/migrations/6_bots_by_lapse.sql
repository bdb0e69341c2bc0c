CREATE INDEX CONCURRENTLY ratings_of_bots_by_lapse ON ratings (settled_until) WHERE listed_bot_rating IS NOT NULL AND settled_until IS NOT NULL;
