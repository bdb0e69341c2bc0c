-- In a game that pauses on weekends: real time less game time, when the turn began.
ALTER TABLE games ADD COLUMN calendar_offset BIGINT NOT NULL DEFAULT 0;
