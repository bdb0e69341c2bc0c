-- 0 against the computer, where nobody is kept waiting.
ALTER TABLE games ADD COLUMN limits_first_moves BIGINT NOT NULL DEFAULT 1;
-- The side that a draw sends through, in a game that decides a knockout match.
ALTER TABLE games ADD COLUMN draw_favors TEXT;

-- The calendar year of the last report, and what `outage` was at its first moment.
ALTER TABLE game_time ADD COLUMN year BIGINT NOT NULL DEFAULT 0;
ALTER TABLE game_time ADD COLUMN outage_at_new_year BIGINT NOT NULL DEFAULT 0;
-- The `<>` is always true. It keeps this index for the query that repeats it.
CREATE INDEX vacations_running_by_year ON vacations (year) WHERE away_until IS NOT NULL AND year <> 0;

-- When its receiver first refused the message.
ALTER TABLE game_outbox ADD COLUMN refused_at BIGINT;
