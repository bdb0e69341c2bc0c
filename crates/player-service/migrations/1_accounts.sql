CREATE TABLE players (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE,
    -- human, bot or guest
    kind TEXT NOT NULL,
    -- Empty if nobody can log in.
    password_hash TEXT NOT NULL,
    is_admin BIGINT NOT NULL DEFAULT 0,
    request_id TEXT,
    created_at BIGINT NOT NULL,
    closed_at BIGINT,
    -- 0 for never.
    suspended_until BIGINT NOT NULL DEFAULT 0,
    muted_until BIGINT NOT NULL DEFAULT 0,
    -- After `tier_until`, the tier is "standard".
    tier_id TEXT NOT NULL DEFAULT 'standard',
    tier_until BIGINT NOT NULL DEFAULT 0,

    about TEXT NOT NULL DEFAULT '',
    country TEXT NOT NULL DEFAULT '',
    time_zone TEXT NOT NULL DEFAULT '',

    board_theme TEXT NOT NULL DEFAULT '',
    piece_set TEXT NOT NULL DEFAULT '',
    shows_coordinates BIGINT NOT NULL DEFAULT 1,
    confirms_moves BIGINT NOT NULL DEFAULT 0,
    hides_ratings BIGINT NOT NULL DEFAULT 0,
    hides_presence BIGINT NOT NULL DEFAULT 0,
    -- Orders the letters that tell ladder-service of `hides_ratings`.
    listing_version BIGINT NOT NULL DEFAULT 0,

    email TEXT NOT NULL DEFAULT '',
    is_email_verified BIGINT NOT NULL DEFAULT 0,
    wants_digests BIGINT NOT NULL DEFAULT 1,
    wants_warnings BIGINT NOT NULL DEFAULT 1,
    unsubscribe_code TEXT
);
CREATE INDEX players_by_country ON players (country, folded_name) WHERE country <> '';
-- The `<>` is always true. It keeps this index for the query that repeats it.
CREATE INDEX players_guests_by_age ON players (created_at) WHERE kind = 'guest' AND closed_at IS NULL AND created_at <> 0;
CREATE UNIQUE INDEX players_by_unsubscribe_code ON players (unsubscribe_code) WHERE unsubscribe_code IS NOT NULL;

-- For search: each ending of a folded name, a space, and the rest. "anna" has "anna " and "nna a".
CREATE TABLE player_name_tails (
    tail BYTEA NOT NULL PRIMARY KEY,
    country TEXT NOT NULL
);
CREATE INDEX player_name_tails_by_country ON player_name_tails (country, tail) WHERE country <> '';

-- Only those seen in the last minutes.
CREATE TABLE player_presence (
    -- The folded name.
    id TEXT NOT NULL PRIMARY KEY,
    seen_at BIGINT NOT NULL
);
CREATE INDEX player_presence_by_age ON player_presence (seen_at);

CREATE TABLE player_relations (
    owner_id TEXT NOT NULL,
    other_id TEXT NOT NULL,
    -- buddy or ignored
    relation TEXT NOT NULL,
    PRIMARY KEY (owner_id, other_id)
);
CREATE INDEX player_relations_by_other ON player_relations (other_id);

CREATE TABLE player_invitations (
    -- The code.
    id TEXT NOT NULL PRIMARY KEY,
    inviter_id TEXT NOT NULL,
    request_id TEXT,
    variant TEXT NOT NULL,
    uses_left BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    UNIQUE (inviter_id, request_id)
);
CREATE INDEX player_invitations_by_expiry ON player_invitations (expires_at);

-- Each of the two players has a row for the conversation, and one for each message.
CREATE TABLE player_conversations (
    owner_id TEXT NOT NULL,
    other_id TEXT NOT NULL,
    -- Of the last message ever, deleted or not.
    last_number BIGINT NOT NULL,
    -- Of the last that is kept. NULL if none is.
    latest_number BIGINT,
    latest_at BIGINT,
    unread BIGINT NOT NULL,
    PRIMARY KEY (owner_id, other_id)
);
CREATE INDEX player_conversations_by_time ON player_conversations (owner_id, latest_at, other_id);

CREATE TABLE player_messages (
    owner_id TEXT NOT NULL,
    other_id TEXT NOT NULL,
    number BIGINT NOT NULL,
    sender_id TEXT NOT NULL,
    text TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    is_unread BIGINT NOT NULL,
    request_id TEXT,
    PRIMARY KEY (owner_id, other_id, number)
);
CREATE UNIQUE INDEX player_messages_by_request ON player_messages (owner_id, request_id) WHERE request_id IS NOT NULL;

CREATE TABLE player_inboxes (
    player_id TEXT NOT NULL PRIMARY KEY,
    unread BIGINT NOT NULL,
    version BIGINT NOT NULL
);

-- For verifying an address and for resetting a password.
CREATE TABLE player_codes (
    -- The code's hash.
    id BYTEA NOT NULL PRIMARY KEY,
    player_id TEXT NOT NULL,
    purpose TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX player_codes_by_player ON player_codes (player_id, purpose);
CREATE INDEX player_codes_by_expiry ON player_codes (expires_at);

CREATE TABLE player_quotas (
    id TEXT NOT NULL PRIMARY KEY,
    used BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX player_quotas_by_expiry ON player_quotas (expires_at);

CREATE TABLE membership_tiers (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    max_running_games BIGINT NOT NULL,
    max_tournaments BIGINT NOT NULL,
    -- NULL for the site's own setting.
    vacation_days BIGINT
);
INSERT INTO membership_tiers VALUES
    ('standard', 'Standard', 'What every player has.', 2000, 50, NULL),
    ('supporter', 'Supporter', 'For those who help this site. An admin grants it.', 3000, 100, 60);

CREATE TABLE site_pages (
    id TEXT NOT NULL PRIMARY KEY,
    slug TEXT NOT NULL UNIQUE,
    -- Empty once it is deleted. The row stays, so that a page which came with Turnstone stays away.
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    markdown TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL
);
CREATE INDEX site_pages_by_kind ON site_pages (kind, id);

-- All that is sent to the admins.
CREATE TABLE site_reports (
    id TEXT NOT NULL PRIMARY KEY,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    -- Empty for a visitor.
    author_id TEXT NOT NULL,
    request_id TEXT,
    subject_id TEXT,
    detail TEXT NOT NULL,
    text TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    UNIQUE (author_id, request_id)
);
CREATE INDEX site_reports_by_status ON site_reports (status, id);

CREATE TABLE site_audit_log (
    id TEXT NOT NULL PRIMARY KEY,
    -- NULL for the command line.
    admin_id TEXT,
    action TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE player_tokens (
    id TEXT NOT NULL PRIMARY KEY,
    hash BYTEA NOT NULL UNIQUE,
    player_id TEXT NOT NULL,
    -- NULL for a login.
    api_name TEXT,
    request_id TEXT,
    created_at BIGINT NOT NULL
);
CREATE INDEX player_tokens_by_player ON player_tokens (player_id, id);

CREATE TABLE player_wrong_passwords (
    player_id TEXT NOT NULL,
    address TEXT NOT NULL,
    count BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, address)
);
CREATE INDEX player_wrong_passwords_by_age ON player_wrong_passwords (expires_at);

CREATE TABLE player_outbox (
    id TEXT NOT NULL PRIMARY KEY,
    method TEXT NOT NULL,
    request BYTEA NOT NULL,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL
);
CREATE INDEX player_outbox_due ON player_outbox (due_at);

CREATE TABLE mail_outbox (
    id TEXT NOT NULL PRIMARY KEY,
    method TEXT NOT NULL,
    request BYTEA NOT NULL,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL
);
CREATE INDEX mail_outbox_due ON mail_outbox (due_at);
