-- What the player is told. Empty for a sanction from format 1, whose reason was only for the audit log.
ALTER TABLE players ADD COLUMN suspension_reason TEXT NOT NULL DEFAULT '';
ALTER TABLE players ADD COLUMN mute_reason TEXT NOT NULL DEFAULT '';

-- From before an admin renamed the player. They still log in, and nobody else can take them.
CREATE TABLE player_former_names (
    folded_name TEXT NOT NULL PRIMARY KEY,
    player_id TEXT NOT NULL,
    -- As `players.display_look`.
    look TEXT NOT NULL
);
CREATE INDEX player_former_names_by_look ON player_former_names (look);
CREATE INDEX player_former_names_by_player ON player_former_names (player_id, folded_name);

ALTER TABLE player_tokens ADD COLUMN user_agent TEXT NOT NULL DEFAULT '';

CREATE TABLE player_second_factors (
    player_id TEXT NOT NULL PRIMARY KEY,
    secret BYTEA NOT NULL,
    -- 0 until the player has shown a code.
    is_enabled BIGINT NOT NULL,
    -- The SHA-256 of each unused recovery code, end to end.
    recovery_hashes BYTEA NOT NULL,
    -- The 30 seconds of the app's last good code, counted from 1970.
    last_step BIGINT NOT NULL,
    -- A hash of the last good code and its request's id, and when it came.
    last_use BYTEA NOT NULL,
    used_at BIGINT NOT NULL,
    -- Wrong codes in a row, and when the last came.
    wrong_count BIGINT NOT NULL,
    wrong_at BIGINT NOT NULL
);

CREATE TABLE player_notices (
    player_id TEXT NOT NULL,
    number BIGINT NOT NULL,
    kind TEXT NOT NULL,
    -- Tells a repeat from another notice.
    cause TEXT,
    subject TEXT NOT NULL,
    detail TEXT NOT NULL,
    reason TEXT NOT NULL,
    ends_at BIGINT,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, number),
    UNIQUE (player_id, kind, cause)
);
CREATE INDEX player_notices_by_age ON player_notices (created_at);
-- The numbers of the last notice, and of the last that has been read.
ALTER TABLE player_inboxes ADD COLUMN notices_sent BIGINT NOT NULL DEFAULT 0;
ALTER TABLE player_inboxes ADD COLUMN notices_read BIGINT NOT NULL DEFAULT 0;

ALTER TABLE site_reports ADD COLUMN answer TEXT NOT NULL DEFAULT '';
ALTER TABLE site_reports ADD COLUMN resolved_at BIGINT;
CREATE TABLE site_report_evidence (
    report_id TEXT NOT NULL PRIMARY KEY,
    -- NULL for a report of fair play.
    author_id TEXT,
    subject_id TEXT NOT NULL,
    -- Protobuf, in which players have only their ids.
    evidence BYTEA NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX site_report_evidence_by_author ON site_report_evidence (author_id);
CREATE INDEX site_report_evidence_by_subject ON site_report_evidence (subject_id);
CREATE INDEX site_report_evidence_by_age ON site_report_evidence (created_at);

-- Where a player has called from.
CREATE TABLE player_addresses (
    player_id TEXT NOT NULL,
    hash TEXT NOT NULL,
    -- To the day.
    seen_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, hash)
);
CREATE INDEX player_addresses_by_age ON player_addresses (seen_at);
CREATE TABLE site_secrets (
    id TEXT NOT NULL PRIMARY KEY,
    secret BYTEA NOT NULL
);

-- A rated game, once for each of its players.
CREATE TABLE fair_play_results (
    player_id TEXT NOT NULL,
    variant TEXT NOT NULL,
    speed TEXT NOT NULL,
    ended_at BIGINT NOT NULL,
    game_id TEXT NOT NULL,
    opponent_id TEXT NOT NULL,
    -- 1, 0 or -1.
    score BIGINT NOT NULL,
    plies BIGINT NOT NULL,
    end_reason TEXT NOT NULL,
    opponent_is_new BIGINT NOT NULL,
    -- For a win: how often the loser has lost to the winner, if they have done next to nothing else.
    fed_count BIGINT NOT NULL,
    PRIMARY KEY (player_id, variant, speed, ended_at, game_id)
);
CREATE INDEX fair_play_results_by_age ON fair_play_results (ended_at);

-- One row, once an admin has changed anything.
CREATE TABLE site_settings (
    id BIGINT NOT NULL PRIMARY KEY,
    -- Protobuf.
    settings BYTEA NOT NULL,
    logo BYTEA NOT NULL
);
