//! What this service holds of a player.

use turnstone_peers::export::{
    Field::{self, Flag, Plain, Time},
    Key, Part,
};

const TICKET: &[Field] = &[
    Plain("id", "id"),
    Plain("status", "status"),
    Plain("game_id", "game_id"),
    Plain("variant", "variant"),
    Plain("time_control", "time_control"),
    Flag("rated", "rated"),
    Plain("rating", "rating"),
    Time("create_time", "created_at"),
];
const CHALLENGE: &[Field] = &[
    Plain("id", "id"),
    Plain("status", "status"),
    Plain("game_id", "game_id"),
    Plain("challenger_id", "challenger_id"),
    Plain("opponent_id", "opponent_id"),
    Plain("variant", "variant"),
    Plain("start_position", "start_position"),
    Plain("time_control", "time_control"),
    Flag("rated", "rated"),
    Plain("color", "color"),
    Time("create_time", "created_at"),
];

pub fn parts() -> Vec<Part> {
    [
        ("ticket", "tickets WHERE player_id = $1", TICKET),
        (
            "challenge",
            "challenges WHERE challenger_id = $1",
            CHALLENGE,
        ),
        ("challenge", "challenges WHERE opponent_id = $1", CHALLENGE),
    ]
    .into_iter()
    .flat_map(|(kind, rows, fields)| {
        Part::new(kind, rows, &[Key::Text("id")], fields).split_by_end("closed_at")
    })
    .collect()
}

pub fn tables() -> Vec<turnstone_peers::personal_data::Table> {
    use turnstone_peers::personal_data::*;
    vec![Table::personal(
        "TODO",
        Export::Parts(parts().into_iter().collect()),
        OnClosing::Kept("TODO"),
    )]
}
