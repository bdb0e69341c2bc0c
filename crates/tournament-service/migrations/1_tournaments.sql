CREATE TABLE tournaments (
    id TEXT NOT NULL PRIMARY KEY,
    -- NULL for the site's own.
    organiser_id TEXT,
    request_id TEXT,
    -- The variant, on the first of the site's own series for it.
    first_for TEXT UNIQUE,
    -- A turnstone.v1.TournamentSettings, with its defaults filled in.
    settings BYTEA NOT NULL,
    variant TEXT NOT NULL,
    edition BIGINT NOT NULL,
    -- How many editions in a row before this one had too few entrants.
    flops BIGINT NOT NULL,
    created_at BIGINT NOT NULL,

    version BIGINT NOT NULL,
    status TEXT NOT NULL,
    cancel_reason TEXT NOT NULL,
    player_count BIGINT NOT NULL,
    round BIGINT NOT NULL,
    -- While it is open, the latest start.
    starts_at BIGINT NOT NULL,
    ended_at BIGINT,
    -- When to start it or to pair its next games. NULL while games run, and once it is over.
    due_at BIGINT,
    UNIQUE (organiser_id, request_id)
);
CREATE INDEX tournaments_by_status ON tournaments (status, id);
CREATE INDEX tournaments_by_organiser ON tournaments (organiser_id, status);
CREATE INDEX tournaments_by_due_time ON tournaments (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE tournament_entries (
    tournament_id TEXT NOT NULL,
    player_id TEXT NOT NULL,
    status TEXT NOT NULL,
    is_invited BIGINT NOT NULL,
    -- When they joined. With the player's id, it decides the seeding.
    rating BIGINT NOT NULL,
    -- NULL until the tournament is over, and then 1 for its winners.
    has_won BIGINT,
    PRIMARY KEY (tournament_id, player_id)
);
CREATE INDEX tournament_entries_by_player ON tournament_entries (player_id, tournament_id);
CREATE INDEX tournament_entries_unfinished ON tournament_entries (player_id, has_won);
CREATE INDEX tournament_entries_winners ON tournament_entries (tournament_id, has_won, player_id);

CREATE TABLE tournament_pairings (
    tournament_id TEXT NOT NULL,
    number BIGINT NOT NULL,
    round BIGINT NOT NULL,
    -- The section, match or board, from 0.
    group_index BIGINT NOT NULL,
    black_id TEXT NOT NULL,
    -- These two are NULL for a bye or a walkover.
    white_id TEXT,
    game_id TEXT UNIQUE,
    -- NULL until the game has ended.
    plies BIGINT,
    winner TEXT,
    timed_out BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (tournament_id, number)
);
CREATE INDEX tournament_pairings_running ON tournament_pairings (tournament_id, plies);

CREATE TABLE tournament_outbox (
    id TEXT NOT NULL PRIMARY KEY,
    method TEXT NOT NULL,
    request BYTEA NOT NULL,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL
);
CREATE INDEX tournament_outbox_due ON tournament_outbox (due_at);
