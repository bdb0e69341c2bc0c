//! The games that an integration starts between its own players.

pub mod store;

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use turnstone_api::v1::{CreateGameRequest, Origin};
use turnstone_domain::{
    Actor, Error, GameId, PlayerId, RequestId, Result, TimeControl, text, variant,
};
use turnstone_peers::{Directory, StandingCheck, Way};
use turnstone_rpc::{Cursor, Key, Page, PageRequest};
use turnstone_rules_core::Position;
use turnstone_storage::{Database, LockKey, Lockable};

use crate::{
    creation,
    game::{Game, Terms, Unreplayed},
    game_time::GameTimeSource,
    games::{self, Games},
};

const LARGEST_BATCH: usize = 500;
/// Few enough to leave PostgreSQL's other connections to moves.
const CREATED_AT_ONCE: usize = 8;
/// Each game comes with all its moves.
const LARGEST_PAGE: usize = 50;

pub struct ExternalGames {
    pub database: Database,
    pub directory: Directory,
    pub standing: StandingCheck,
    pub time: Arc<GameTimeSource>,
    pub games: Arc<Games>,
}

/// Whether two requests asked for the same game.
fn is_same(one: &Game, other: &Game) -> bool {
    let asked = |game: &Game| {
        let Terms {
            players,
            time_control,
            rated,
            abortable,
            ..
        } = game.terms;
        (
            players,
            time_control,
            rated,
            abortable,
            game.play.start().variant(),
        )
    };
    asked(one) == asked(other) && one.reference == other.reference
}

impl ExternalGames {
    pub async fn create(&self, key: Key, request: CreateGameRequest) -> Result<Game> {
        let players = [
            PlayerId::from_request(&request.black_id)?,
            PlayerId::from_request(&request.white_id)?,
        ];
        if players[0] == players[1] {
            return Err(Error::invalid_field("A game needs two different players."));
        }
        let start = Position::start(variant::from_request(request.variant)?);
        self.standing.site.require_offered(start.variant()).await?;
        let reference = text::foreign_id("A reference", &request.reference, 0..=255)?;
        let request_id = RequestId::from_request(&request.request_id)?;
        let terms = Terms {
            players,
            time_control: TimeControl::from_request(request.time_control)?,
            rated: request.rated,
            origin: Origin::Integration,
            abortable: !request.forfeit_no_shows,
            limits_first_moves: true,
            draw_favors: None,
        };
        self.directory.require_own(key, &players).await?;
        let reservation = self
            .standing
            .reserve(Way::Integration, players, terms.time_control.speed())
            .await?;
        let mut game = Game::new(reservation.game, terms, start, self.time.now().await?);
        game.reference = reference;

        let mut locks = Vec::from(players.map(PlayerId::lock_key));
        locks.extend(
            request_id
                .iter()
                .map(|id| LockKey::new("game request", id.as_str())),
        );
        let games = self.games.clone();
        let create = move |tx| async move {
            if let Some(first) = store::requested(&tx, key.integration, request_id.clone()).await? {
                let first = games::store::locked_game(&tx, first).await?;
                let is_same = is_same(&first, &game);
                return RequestId::repeat(first, is_same);
            }
            for (side, standing) in ["Black", "White"].into_iter().zip(reservation.standings) {
                let name_side =
                    |error: Error| Error::new(error.reason(), format!("{side}: {error}"));
                standing.admit_opponent().map_err(name_side)?;
            }
            let id = game.id;
            store::insert(&tx, key.integration, &game, request_id).await?;
            games
                .outbox
                .audit(&tx, Actor::Key(key.id), "CreateGame", id, &game.reference)
                .await?;
            creation::insert(&games, &tx, vec![game]).await?;
            reservation.keep(&tx);
            games::store::locked_game(&tx, id).await
        };
        self.database.transaction(&locks, create).await
    }

    pub async fn create_all(
        &self,
        key: Key,
        requests: Vec<CreateGameRequest>,
    ) -> Result<Vec<Result<Game>>> {
        if !(1..=LARGEST_BATCH).contains(&requests.len()) {
            return Err(Error::invalid_field(format!(
                "A batch holds 1 to {LARGEST_BATCH} games."
            )));
        }
        // One look-up, which the games then find in the cache.
        let ids = requests
            .iter()
            .flat_map(|request| [&request.black_id, &request.white_id]);
        let players: Vec<_> = ids.filter_map(|id| PlayerId::parse(id)).collect();
        self.directory.names(players).await;
        let created = stream::iter(requests).map(|request| self.create(key, request));
        Ok(created.buffered(CREATED_AT_ONCE).collect().await)
    }

    /// An empty `reference` is any.
    pub async fn list(
        &self,
        key: Key,
        reference: &str,
        page: PageRequest,
    ) -> Result<Page<Game<Unreplayed>>> {
        let reference = text::foreign_id("A reference", reference, 0..=255)?;
        let page = page.at_most(LARGEST_PAGE);
        let ids: Vec<GameId> =
            store::list(&self.database, key.integration, reference, &page).await?;
        let page = page.finish(ids, |&id| Cursor::at_id(id));
        Ok(Page {
            items: games::store::games(&self.database, &page.items).await?,
            next_page_token: page.next_page_token,
        })
    }
}
