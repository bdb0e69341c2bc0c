pub(super) mod games;
pub(super) mod history;
pub(super) mod ladders;
pub(super) mod rungs;

use turnstone_peers::{
    export::{
        Field::{Plain, Time},
        Key, Part,
    },
    personal_data::{Export, OnClosing, Table},
};

pub const OUTBOX: &str = "ladder_outbox";

pub fn tables() -> Vec<Table> {
    const RANK: &str = "(SELECT COUNT(*) FROM ladder_rungs AS above WHERE above.ladder_id = ladders.id AND above.place <= ladder_rungs.place)";
    let rungs = Part::new(
        "rung",
        "ladder_rungs JOIN ladders ON id = ladder_id WHERE player_id = $1",
        &[Key::Text("ladder_id")],
        &[
            Plain("ladder_id", "ladder_id"),
            Plain("ladder_name", "name"),
            Plain("rank", RANK),
        ],
    );
    let events = Part::new(
        "rank_event",
        "ladder_events WHERE player_id = $1",
        &[Key::Text("ladder_id"), Key::Number("number")],
        &[
            Plain("ladder_id", "ladder_id"),
            Plain("kind", "kind"),
            Plain("rank", "rank"),
            Plain("game_id", "game_id"),
            Time("create_time", "created_at"),
        ],
    );
    vec![
        Table::personal(
            "ladders",
            Export::Omitted("the creator's id serves only to recognise a repeated request"),
            OnClosing::Kept("a ladder belongs to the site, and not to the admin who made it"),
        ),
        Table::personal(
            "ladder_rungs",
            Export::Parts(vec![rungs]),
            OnClosing::Custom("Ladders::leave_all"),
        ),
        Table::personal(
            "ladder_games",
            Export::Omitted("game-service exports the games themselves"),
            OnClosing::Kept("opponents keep their games, and a running one still moves their rank"),
        ),
        Table::personal(
            "ladder_events",
            Export::Parts(vec![events]),
            OnClosing::Kept("it holds ranks and ids, and no name or text"),
        ),
        Table::outbox(OUTBOX),
    ]
}
