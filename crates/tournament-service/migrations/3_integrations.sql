-- In place of an organiser.
ALTER TABLE tournaments ADD COLUMN integration_id TEXT;
