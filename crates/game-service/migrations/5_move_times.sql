-- Protobuf: the milliseconds of each move, and last those booked so far for the present turn.
ALTER TABLE games ADD COLUMN move_times BYTEA;
-- Format 1 annulled a game and left it in the statistics.
ALTER TABLE games ADD COLUMN is_off_statistics BIGINT NOT NULL DEFAULT 0;
