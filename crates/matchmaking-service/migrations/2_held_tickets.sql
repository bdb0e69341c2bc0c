-- Set while a waiting ticket's player may not be paired: when to ask again.
ALTER TABLE tickets ADD COLUMN held_until BIGINT;
