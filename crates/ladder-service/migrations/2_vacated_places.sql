-- Where the defender would stand, if they have left the ladder while the game runs. A winner still climbs to there.
ALTER TABLE ladder_games ADD COLUMN vacated_place BIGINT;


-- When its receiver first refused the message.
ALTER TABLE ladder_outbox ADD COLUMN refused_at BIGINT;
