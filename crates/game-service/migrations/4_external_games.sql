ALTER TABLE games ADD COLUMN reference TEXT NOT NULL DEFAULT '';

-- The games that integrations have started. It spares `games` three indexes.
CREATE TABLE external_games (
    integration_id TEXT NOT NULL,
    game_id TEXT NOT NULL,
    reference TEXT NOT NULL,
    request_id TEXT,
    PRIMARY KEY (integration_id, game_id),
    UNIQUE (integration_id, request_id)
);
CREATE INDEX external_games_by_reference ON external_games (integration_id, reference, game_id);
