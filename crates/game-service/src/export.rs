//! What this service holds of a player.

use turnstone_peers::export::{
    Field::{self, Encoded, Flag, Plain, Time},
    Key, Part,
};

use crate::game::Plan;

const GAME: &[Field] = &[
    Plain("id", "id"),
    Plain("variant", "variant"),
    Plain("black_id", "black_id"),
    Plain("white_id", "white_id"),
    Plain("time_control", "time_control"),
    Flag("rated", "rated"),
    Plain("origin", "origin"),
    Plain("origin_id", "origin_id"),
    Plain("start_position", "start_position"),
    Plain("moves", "moves"),
    Time("create_time", "created_at"),
    Time("end_time", "ended_at"),
    Plain("winner", "winner"),
    Plain("reason", "end_reason"),
    Flag("annulled", "is_annulled"),
];
const CHAT_MESSAGE: &[Field] = &[
    Plain("game_id", "game_id"),
    Plain("number", "number"),
    Plain("sender_id", "sender_id"),
    Plain("text", "text"),
    Plain("ply", "ply"),
    Time("create_time", "chat.created_at"),
];
const CONDITIONAL_MOVES: &[Field] = &[
    Plain("game_id", "id"),
    Encoded("conditional_moves", "plan", Plan::export),
];

pub fn parts() -> Vec<Part> {
    let mut parts = Vec::new();
    for side in ["black_id", "white_id"] {
        let games = format!("games WHERE {side} = $1");
        // A stored plan is that of the side that is not to move.
        let plans =
            format!("{games} AND ended_at IS NULL AND waiting_on <> $1 AND LENGTH(plan) > 0");
        let chats = format!("games JOIN chat_messages AS chat ON game_id = id WHERE {side} = $1");
        parts.extend(Part::new("game", games, &[Key::Text("id")], GAME).split_by_end("ended_at"));
        parts.push(Part::new(
            "conditional_moves",
            plans,
            &[Key::Text("id")],
            CONDITIONAL_MOVES,
        ));
        parts.extend(
            Part::new(
                "chat_message",
                chats,
                &[Key::Text("id"), Key::Number("number")],
                CHAT_MESSAGE,
            )
            .split_by_end("ended_at"),
        );
    }
    parts.extend([
        Part::new(
            "note",
            "game_notes WHERE player_id = $1",
            &[Key::Text("game_id")],
            &[Plain("game_id", "game_id"), Plain("note", "text")],
        ),
        Part::new(
            "statistics",
            "game_statistics WHERE player_id = $1",
            &[Key::Text("opponent_id"), Key::Text("variant")],
            &[
                Plain("opponent_id", "opponent_id"),
                Plain("variant", "variant"),
                Plain("wins", "wins"),
                Plain("losses", "losses"),
                Plain("draws", "draws"),
            ],
        ),
        Part::new(
            "vacation",
            "vacations WHERE player_id = $1",
            &[Key::Text("player_id")],
            &[
                Flag("start_automatically", "starts_automatically"),
                Flag("active", "COALESCE(away_until, 0)"),
                Plain("year", "year"),
                Plain("used_seconds", "used / 1000"),
            ],
        ),
    ]);
    parts
}

pub fn tables() -> Vec<turnstone_peers::personal_data::Table> {
    use turnstone_peers::personal_data::*;
    vec![Table::personal(
        "TODO",
        Export::Parts(parts().into_iter().collect()),
        OnClosing::Kept("TODO"),
    )]
}
