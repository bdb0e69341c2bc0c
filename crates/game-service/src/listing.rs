//! A player's games, in three sections: waiting on them, waiting on an opponent, finished.

use turnstone_api::v1::GameFilter;
use turnstone_domain::{PlayerId, Result, Timestamp};
use turnstone_peers::Directory;
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_storage::Database;

use crate::{
    game::{Game, Unreplayed},
    games::store,
};

const MY_TURN: i64 = 0;
const THEIR_TURN: i64 = 1;
const FINISHED: i64 = 2;
/// Each game comes with all its moves, so a page of long games holds fewer. A game's version stands for
/// its length, since that is known before it is read.
const VERSIONS_PER_PAGE: i32 = 10_000;

pub struct Listing {
    pub database: Database,
    pub directory: Directory,
}

impl Listing {
    pub async fn list(
        &self,
        player: PlayerId,
        filter: GameFilter,
        page: PageRequest,
    ) -> Result<Page<Game<Unreplayed>>> {
        let database = &self.database;
        let sections = match filter {
            GameFilter::Unspecified => MY_TURN..=FINISHED,
            GameFilter::Running => MY_TURN..=THEIR_TURN,
            GameFilter::Finished => FINISHED..=FINISHED,
            GameFilter::MyTurn => MY_TURN..=MY_TURN,
        };
        let after = page
            .after
            .as_ref()
            .map(|cursor| (cursor.section, Timestamp(cursor.key), cursor.id()));
        let finished_before = after
            .filter(|place| place.0 == FINISHED)
            .map(|(_, time, id)| (time, id));

        let mut places = Vec::new();
        if sections.contains(&MY_TURN) && finished_before.is_none() {
            // Sorted here, since an index on whose turn it is would be rewritten by every move.
            for game in store::running(database, player).await? {
                let is_my_turn = game.waiting_on == Some(player);
                let section = if is_my_turn { MY_TURN } else { THEIR_TURN };
                places.push(((section, game.time, game.id), game.version));
            }
            places.retain(|(place, _)| sections.contains(&place.0) && Some(*place) > after);
            places.sort_unstable();
        }
        if sections.contains(&FINISHED) && (places.len() as i64) < page.limit() {
            let before = finished_before.unwrap_or(store::LATEST);
            let mut finished = store::finished(database, player, before, page.limit()).await?;
            // A game that ended between the two reads is already listed.
            finished.retain(|game| places.iter().all(|(place, _)| place.2 != game.id));
            places.extend(
                finished
                    .iter()
                    .map(|game| ((FINISHED, game.time, game.id), game.version)),
            );
        }
        if places.is_empty() {
            self.directory.refuse_unknown(player).await?;
        }

        let mut total = 0;
        let fits = |(_, version): &&(_, i32)| {
            total += version;
            total <= VERSIONS_PER_PAGE
        };
        let page = page.at_most(places.iter().take_while(fits).count().max(1));
        let page = page.finish(places, |&((section, time, id), _)| {
            Cursor::new(section, time.0, id)
        });
        let ids: Vec<_> = page.items.iter().map(|(place, _)| place.2).collect();
        Ok(Page {
            items: store::games(database, &ids).await?,
            next_page_token: page.next_page_token,
        })
    }
}
