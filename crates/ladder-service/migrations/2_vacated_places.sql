-- Where the defender stood, if they left the ladder during the game. A winner still climbs to there.
ALTER TABLE ladder_games ADD COLUMN vacated_place BIGINT;
