CREATE INDEX CONCURRENTLY players_by_email ON players (LOWER(email)) WHERE LOWER(email) <> '';
