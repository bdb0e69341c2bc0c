CREATE INDEX CONCURRENTLY players_admins ON players (is_admin, id) WHERE is_admin > 0;
