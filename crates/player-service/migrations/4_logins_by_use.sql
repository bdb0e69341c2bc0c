CREATE INDEX CONCURRENTLY player_logins_by_use ON player_tokens (used_at) WHERE api_name IS NULL AND used_at >= 0;
