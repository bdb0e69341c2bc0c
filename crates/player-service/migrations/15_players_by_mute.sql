CREATE INDEX CONCURRENTLY players_by_mute ON players (muted_until, id) WHERE muted_until > 0;
