-- When its receiver first refused the message.
ALTER TABLE tournament_outbox ADD COLUMN refused_at BIGINT;
