-- Set while a waiting ticket's player may not be paired: when to ask again.
ALTER TABLE tickets ADD COLUMN held_until BIGINT;

-- One row. Its random name keeps this site's queue apart from another's in the same Redis.
CREATE TABLE queue_name (
    id BIGINT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL
);

-- When its receiver first refused the message.
ALTER TABLE matchmaking_outbox ADD COLUMN refused_at BIGINT;
