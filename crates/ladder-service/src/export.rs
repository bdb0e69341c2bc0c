//! What this service holds of a player.

use turnstone_peers::export::{
    Field::{Flag, Plain, Time},
    Key, Part,
};

pub fn parts() -> [Part; 4] {
    [
        Part::new(
            "rating",
            "ratings WHERE player_id = $1",
            &[Key::Text("variant"), Key::Text("speed")],
            &[
                Plain("variant", "variant"),
                Plain("speed", "speed"),
                Plain("rating", "rating"),
                Plain("deviation", "deviation"),
                Plain("games", "games"),
            ],
        ),
        Part::new(
            "rating_change",
            "rating_changes WHERE player_id = $1",
            &[Key::Number("number")],
            &[
                Plain("game_id", "game_id"),
                Plain("variant", "variant"),
                Plain("speed", "speed"),
                Plain("rating_before", "rating_before"),
                Plain("rating_after", "rating_after"),
                Plain("deviation_after", "deviation_after"),
                Time("end_time", "ended_at"),
                Flag("annulled", "is_annulled"),
            ],
        ),
        Part::new(
            "rung",
            "ladder_rungs JOIN ladders ON id = ladder_id WHERE player_id = $1",
            &[Key::Text("ladder_id")],
            &[
                Plain("ladder_id", "ladder_id"),
                Plain("ladder_name", "name"),
                Plain(
                    "rank",
                    "(SELECT COUNT(*) FROM ladder_rungs AS above WHERE above.ladder_id = ladders.id AND above.place <= ladder_rungs.place)",
                ),
            ],
        ),
        Part::new(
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
        ),
    ]
}

pub fn tables() -> Vec<turnstone_peers::personal_data::Table> {
    use turnstone_peers::personal_data::*;
    vec![Table::personal(
        "TODO",
        Export::Parts(parts().into_iter().collect()),
        OnClosing::Kept("TODO"),
    )]
}
