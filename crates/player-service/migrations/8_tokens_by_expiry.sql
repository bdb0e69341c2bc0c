CREATE INDEX CONCURRENTLY player_tokens_by_expiry ON player_tokens (expires_at) WHERE expires_at IS NOT NULL;
