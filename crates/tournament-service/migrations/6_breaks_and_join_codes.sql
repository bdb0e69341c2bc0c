-- Set from the end of a round until the next is paired, in a tournament with breaks.
ALTER TABLE tournaments ADD COLUMN break_ends_at BIGINT;
-- Empty while it is off.
ALTER TABLE tournaments ADD COLUMN join_code TEXT NOT NULL DEFAULT '';
