//! Stores new games. Concurrent ones share a transaction.

use std::{sync::Arc, time::Duration};

use futures_util::future::try_join_all;
use turnstone_api::v1::{ErrorReason, Origin};
use turnstone_domain::{Error, GameId, PlayerId, Result, Timestamp};
use turnstone_peers::{
    Context,
    events::{LiveGameAssigned, PlayerAwaited},
};
use turnstone_storage::{Batches, Lockable, Transaction};

use crate::{
    game::{Effect, Game},
    games::{Games, store},
    vacation,
};

const ASK_AGAIN_AFTER: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct NewGame {
    pub game: Game,
    /// Published if it is stored now, and not for a repeat.
    pub alerts: Vec<PlayerAwaited>,
}

pub struct Creation {
    /// Each game, and whether it waits for its players' quick games to end.
    batches: Batches<(NewGame, bool), Result<()>>,
}

impl Creation {
    pub fn start(context: &Context, games: Arc<Games>) -> Self {
        let batches = Batches::of_transactions(&context.database, games, insert_ready);
        Self { batches }
    }

    /// A repeat changes nothing.
    pub async fn create(&self, new: NewGame, wait_until: Option<Timestamp>) -> Result<()> {
        let game = &new.game;
        let waits = wait_until.is_some_and(|time| game.created_at < time);
        let locks = match waits || game.is_slow() {
            true => game.terms.players.map(PlayerId::lock_key).into(),
            // Without a lock, two batches that repeat each other's games could deadlock on the rows.
            false => vec![game.id.lock_key()],
        };
        self.batches.commit(locks, (new, waits)).await?
    }
}

async fn insert_ready(
    games: Arc<Games>,
    tx: Transaction,
    batch: Vec<(NewGame, bool)>,
) -> Result<Vec<Result<()>>> {
    let mut ready = Vec::new();
    let mut answers = Vec::new();
    let mut due_alerts = Vec::new();
    for (NewGame { game, alerts }, waits) in batch {
        answers.push(if waits && store::must_wait(&tx, &game).await? {
            let sentence = "A player is in another live game.";
            Err(Error::with_wait(
                ErrorReason::GameRunning,
                sentence,
                ASK_AGAIN_AFTER,
            ))
        } else {
            ready.push(game);
            due_alerts.extend(alerts);
            Ok(())
        });
    }
    let inserted = insert(&games, &tx, ready).await?;
    for alert in due_alerts
        .into_iter()
        .filter(|alert| inserted.contains(&alert.game))
    {
        games.outbox.publish(&tx, alert).await?;
    }
    Ok(answers)
}

/// `tx` holds the locks of a slow game's players. Returns the ids of those that did not exist yet.
pub async fn insert(games: &Games, tx: &Transaction, mut new: Vec<Game>) -> Result<Vec<GameId>> {
    let slow = new.iter().filter(|game| game.is_slow());
    let players: Vec<_> = slow.flat_map(|game| game.terms.players).collect();
    if !players.is_empty() {
        for (player, until) in vacation::store::absences(tx, &players).await? {
            for game in &mut new {
                if game.is_slow() && game.terms.players.contains(&player) {
                    game.set_vacation(player, Some(until), game.turn_began_at);
                }
            }
        }
    }
    let inserted = store::insert(tx, &new).await?;
    new.retain(|game| inserted.contains(&game.id));
    let make_known = async |game: Game| {
        // For its own games, matchmaking-service cancels the other offers as it pairs.
        if matches!(game.terms.origin, Origin::Tournament | Origin::Integration) && !game.is_slow()
        {
            let event = LiveGameAssigned(game.terms.players);
            games.outbox.publish(tx, event).await?;
        }
        games.report(tx, &game, game.created_at).await?;
        tx.after_commit(games.publication(Arc::new(game), Effect::Changed));
        Ok(())
    };
    try_join_all(new.into_iter().map(make_known))
        .await
        .map(|_| inserted)
}
