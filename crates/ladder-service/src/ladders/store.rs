pub(super) mod games;
pub(super) mod history;
pub(super) mod ladders;
pub(super) mod rungs;

use turnstone_peers::{Export, OnClosing, Part, Table};

pub fn tables() -> Vec<Table> {
    let rank = "(SELECT COUNT(*) FROM ladder_rungs AS above
        WHERE above.ladder_id = ladders.id AND above.place <= ladder_rungs.place) AS rank";
    let rows = "ladder_rungs JOIN ladders ON id = ladder_id WHERE player_id = $1";
    let rungs = Part::new("rung", rows)
        .by_text("ladder_id")
        .columns("ladder_id, name AS ladder_name")
        .columns(rank);
    let events = Part::new("rank_event", "ladder_events WHERE player_id = $1")
        .by_text("ladder_id")
        .by_number("number")
        .columns("ladder_id, kind, rank, game_id")
        .times("created_at AS create_time");
    let left = OnClosing::Custom("Ladders::leave_all");
    let nameless = OnClosing::Kept("it holds ranks and ids, and no name or text");
    vec![
        Table::personal(
            "ladders",
            Export::Omitted("the creator's id serves only to recognise a repeated request"),
            OnClosing::Kept("a ladder belongs to the site, and not to the admin who made it"),
        ),
        Table::personal("ladder_rungs", rungs, left),
        Table::personal(
            "ladder_games",
            Export::Omitted("game-service exports the games themselves"),
            OnClosing::Kept("opponents keep their games, and a running one still moves their rank"),
        ),
        Table::personal("ladder_events", events, nameless),
    ]
}
