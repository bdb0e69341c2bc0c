//! What this service holds of a player.

use prost::Message;
use turnstone_api::v1;
use turnstone_peers::export::{
    Field::{Encoded, Flag, Plain, Time},
    Json, Key, Part, json,
};

use crate::settings::Settings;

fn settings(stored: &[u8]) -> Option<Json> {
    let message = v1::TournamentSettings::decode(stored).ok()?;
    let format = message.format();
    let recurring = message.recurring;
    let settings = Settings::from_stored(message).ok()?;
    Some(json!({
        "name": settings.name,
        "format": format.as_str_name(),
        "variant": settings.variant.code(),
        "time_control": settings.time_control.to_string(),
        "rated": settings.rated,
        "min_players": settings.min_players,
        "max_players": settings.max_players,
        "rating_range": { "min": settings.range.min, "max": settings.range.max },
        "invitation_only": settings.invitation_only,
        "recurring": recurring,
    }))
}

pub fn parts() -> [Part; 2] {
    [
        Part::new(
            "tournament",
            "tournaments WHERE organiser_id = $1",
            // The `|| ''` keeps the planner on the organiser's short list.
            &[Key::Text("id || ''")],
            &[
                Plain("id", "id"),
                Encoded("settings", "settings", settings),
                Plain("edition", "edition"),
                Plain("status", "status"),
                Time("create_time", "created_at"),
                Time("start_time", "starts_at"),
                Time("end_time", "ended_at"),
            ],
        ),
        Part::new(
            "tournament_entry",
            "tournament_entries AS entry JOIN tournaments ON id = tournament_id WHERE player_id = $1",
            &[Key::Text("tournament_id")],
            &[
                Plain("tournament_id", "tournament_id"),
                Encoded("settings", "settings", settings),
                Plain("status", "entry.status"),
                Plain("rating", "rating"),
                Flag("won", "has_won"),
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
