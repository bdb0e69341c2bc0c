CREATE INDEX CONCURRENTLY players_by_review ON players (review_at) WHERE review_at IS NOT NULL;
