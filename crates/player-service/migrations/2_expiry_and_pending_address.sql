-- An address that awaits its link, while a verified one stays in use.
ALTER TABLE players ADD COLUMN pending_email TEXT NOT NULL DEFAULT '';

-- When to look at an account again: a guest's, or one that is suspended or has just been closed.
ALTER TABLE players ADD COLUMN review_at BIGINT;
UPDATE players SET review_at = 1 WHERE suspended_until > 0 OR closed_at IS NOT NULL AND kind <> 'guest';
UPDATE players SET review_at = created_at + 7776000000 WHERE kind = 'guest' AND closed_at IS NULL AND review_at IS NULL;

-- A login's last use, to the day. 0 until a sweep starts its count.
ALTER TABLE player_tokens ADD COLUMN used_at BIGINT NOT NULL DEFAULT 0;

-- The help that came with the site, unless an admin has edited it.
UPDATE site_pages SET markdown = REPLACE(REPLACE(markdown,
        'each player has 30 seconds for their first move', 'a first move may be due early, after 30 seconds or more'),
        'with both colours at once', 'with both colours')
    WHERE slug IN ('clocks', 'tournaments') AND updated_at = created_at;

-- When its receiver first refused the message.
ALTER TABLE player_outbox ADD COLUMN refused_at BIGINT;

-- When its receiver first refused the message.
ALTER TABLE mail_outbox ADD COLUMN refused_at BIGINT;
