-- Codes split by commas. Empty for every game.
ALTER TABLE players ADD COLUMN challenge_variants TEXT NOT NULL DEFAULT '';

-- A bot that accepts every challenge was written for the games that there were. Built-in bots have no password.
UPDATE players SET challenge_variants = 'HS,HT,KB' WHERE kind = 'bot' AND password_hash <> '';
