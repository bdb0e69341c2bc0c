CREATE INDEX CONCURRENTLY players_by_display_look ON players (display_look) WHERE display_look IS NOT NULL;
