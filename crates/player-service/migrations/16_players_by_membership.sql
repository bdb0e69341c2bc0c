CREATE INDEX CONCURRENTLY players_by_membership ON players (tier_until, id) WHERE tier_until > 0;
