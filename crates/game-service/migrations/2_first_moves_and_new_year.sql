-- 0 against the computer, where nobody is kept waiting.
ALTER TABLE games ADD COLUMN limits_first_moves BIGINT NOT NULL DEFAULT 1;
-- The side that a draw sends through, in a game that decides a knockout match.
ALTER TABLE games ADD COLUMN draw_favors TEXT;

-- The calendar year of the last report, and the game time at its first moment.
ALTER TABLE game_time ADD COLUMN year BIGINT NOT NULL DEFAULT 0;
ALTER TABLE game_time ADD COLUMN year_began_at BIGINT NOT NULL DEFAULT 0;

-- A place for a game that another service is about to start. It counts until that game exists.
CREATE TABLE game_reservations (
    player_id TEXT NOT NULL,
    game_id TEXT NOT NULL,
    opponent_id TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, game_id)
);
CREATE INDEX game_reservations_by_age ON game_reservations (created_at);

-- When its receiver first refused the message.
ALTER TABLE game_outbox ADD COLUMN refused_at BIGINT;
