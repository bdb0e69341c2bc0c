CREATE INDEX CONCURRENTLY players_by_look ON players (
    REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(folded_name, '_', ''), '-', ''), '1', 'l'), 'i', 'l'), '0', 'o'), 'm', 'rn')
);
