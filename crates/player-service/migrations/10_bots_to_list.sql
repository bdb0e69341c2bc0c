-- A review tells ladder-service how a player is listed, and bots have leaderboards of their own.
UPDATE players SET review_at = 1 WHERE kind = 'bot';
