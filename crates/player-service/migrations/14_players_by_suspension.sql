CREATE INDEX CONCURRENTLY players_by_suspension ON players (suspended_until, id) WHERE suspended_until > 0;
