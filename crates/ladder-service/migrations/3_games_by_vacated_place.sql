CREATE INDEX CONCURRENTLY ladder_games_by_vacated_place ON ladder_games (ladder_id, vacated_place) WHERE vacated_place IS NOT NULL;
