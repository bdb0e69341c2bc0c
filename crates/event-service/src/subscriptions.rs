//! What goes into the feed. An event's id follows from its cause, so a repeat adds nothing.

use turnstone_api::{
    internal::v1::{AppendEventRequest, AppendGameEventsRequest},
    v1::{self, event_data::Kind},
};
use turnstone_domain::{Clock, PlayerId};
use turnstone_peers::{
    Names,
    events::{
        AccountClosed, GameChanged, PlayerCreated, RatingChanged, Subscriptions, TournamentFinished,
    },
};

use crate::event_types::{PLAYER_CLOSED, PLAYER_CREATED, RATING_CHANGED, TOURNAMENT_FINISHED};

const MOST_WINNERS_NAMED: usize = 8;

pub fn subscribe(events: &mut Subscriptions) {
    events.on(|change: &GameChanged| {
        Some(AppendGameEventsRequest {
            game: Some(change.game.clone()),
            version: change.version,
            create_time: Some(change.created_at.into()),
            change_time: Some(change.at.into()),
            with_moves: change.with_moves,
            annul_time: change.is_annulled.then(|| Clock::system_time().into()),
        })
    });
    events.on(|&PlayerCreated(id)| {
        append(
            format!("{id}-created"),
            PLAYER_CREATED,
            id,
            Kind::Player(player(id)),
        )
    });
    events.on(|&AccountClosed(id)| {
        append(
            format!("{id}-closed"),
            PLAYER_CLOSED,
            id,
            Kind::Player(player(id)),
        )
    });
    events.on(|RatingChanged(id, change)| {
        let cause = if change.annulled { "unrated" } else { "rated" };
        let data = Kind::Rating(v1::PlayerRatingChange {
            player: Some(player(*id)),
            change: Some(change.clone()),
        });
        append(
            format!("{}-{cause}-{id}", change.game_id),
            RATING_CHANGED,
            id,
            data,
        )
    });
    events.on(|TournamentFinished { id, winners }| {
        let data = Kind::Tournament(v1::TournamentResult {
            id: id.to_string(),
            winners: winners
                .iter()
                .copied()
                .take(MOST_WINNERS_NAMED)
                .map(player)
                .collect(),
        });
        append(format!("{id}-finished"), TOURNAMENT_FINISHED, id, data)
    });
}

fn player(id: PlayerId) -> v1::Player {
    Names::default().player(id)
}

fn append(
    id: String,
    kind: &str,
    subject: impl ToString,
    data: Kind,
) -> Option<AppendEventRequest> {
    let event = Some(v1::Event {
        id,
        r#type: kind.into(),
        subject: subject.to_string(),
        // This runs in the transaction of the cause, and under its locks.
        time: Some(Clock::system_time().into()),
        data: Some(v1::EventData { kind: Some(data) }),
        ..Default::default()
    });
    Some(AppendEventRequest { event })
}
