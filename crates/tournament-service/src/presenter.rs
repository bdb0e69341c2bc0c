//! Tournaments as the API shows them, once or as a stream.

use futures_util::Stream;
use turnstone_api::v1::{self, watch_tournament_response::Event};
use turnstone_domain::{PlayerId, Result, TournamentId};
use turnstone_peers::Directory;
use turnstone_rpc::{Cursor, PageRequest};
use turnstone_storage::Database;

use crate::{
    entries,
    tournaments::{self, Tournament, Watchers, store::Filter},
};

const MOST_WINNERS_NAMED: usize = 8;

#[derive(Clone)]
pub struct Presenter {
    pub database: Database,
    pub directory: Directory,
    pub site: turnstone_peers::Site,
    pub watchers: Watchers,
}

impl Presenter {
    pub async fn present(
        &self,
        tournament: Tournament,
        viewer: Option<PlayerId>,
    ) -> Result<Option<v1::Tournament>> {
        Ok(self.present_all(&[tournament], viewer).await?.pop())
    }

    pub async fn get(
        &self,
        id: TournamentId,
        viewer: Option<PlayerId>,
    ) -> Result<Option<v1::Tournament>> {
        let tournament = tournaments::store::get(&self.database, id).await?;
        self.present(tournament, viewer).await
    }

    pub async fn list(
        &self,
        filter: Filter,
        page: PageRequest,
        viewer: Option<PlayerId>,
    ) -> Result<v1::ListTournamentsResponse> {
        let before = page.before_id();
        let found = tournaments::store::list(&self.database, filter, before, page.limit()).await?;
        if let Some(player) = filter.player.filter(|_| found.is_empty()) {
            self.directory.refuse_unknown(player).await?;
        }
        let mut page = page.finish(found, |tournament| Cursor::at_id(tournament.id));
        // The site's own series of a game that it no longer offers wait, unseen, until it does again.
        let settings = self.site.settings().await;
        page.items.retain(|tournament| {
            settings.offers(tournament.settings.variant)
                || tournament.player_count > 0
                || tournament.organiser().is_some()
        });
        Ok(v1::ListTournamentsResponse {
            tournaments: self.present_all(&page.items, viewer).await?,
            next_page_token: page.next_page_token,
        })
    }

    async fn present_all(
        &self,
        tournaments: &[Tournament],
        viewer: Option<PlayerId>,
    ) -> Result<Vec<v1::Tournament>> {
        let database = &self.database;
        let ids: Vec<_> = tournaments.iter().map(|tournament| tournament.id).collect();
        let winners = entries::store::winners(database, &ids).await?;
        let own_entries = match viewer {
            Some(viewer) => entries::store::statuses(database, &ids, viewer).await?,
            None => Vec::new(),
        };
        let winners_of = |id| {
            let own = winners.iter().filter(move |(won, _)| *won == id);
            own.map(|(_, player)| *player).take(MOST_WINNERS_NAMED)
        };
        let named: Vec<_> = tournaments
            .iter()
            .flat_map(|tournament| winners_of(tournament.id).chain(tournament.organiser_id))
            .collect();
        let names = self.directory.names(named).await;
        let messages = tournaments.iter().map(|tournament| v1::Tournament {
            id: tournament.id.to_string(),
            settings: Some(tournament.settings.to_proto()),
            organiser: tournament.organiser_id.map(|id| names.player(id)),
            status: tournament.status.into(),
            cancel_reason: tournament.cancel_reason.clone(),
            version: tournament.version,
            player_count: tournament.player_count,
            round: tournament.round,
            round_count: tournament
                .settings
                .format
                .round_count(tournament.player_count as usize) as i32,
            next_round_time: tournament.break_ends_at.map(Into::into),
            takes_entries: tournament.takes_entries(),
            edition: tournament.edition,
            winners: winners_of(tournament.id)
                .map(|winner| names.player(winner))
                .collect(),
            my_entry_status: own_entries
                .iter()
                .find(|(id, _)| *id == tournament.id)
                .map_or(0, |&(_, status)| status.into()),
            create_time: Some(tournament.created_at.into()),
            start_time: Some(tournament.starts_at.into()),
            end_time: tournament.ended_at.map(Into::into),
        });
        Ok(messages.collect())
    }

    /// Fails at once, rather than in the stream, for an unknown tournament.
    pub async fn events(
        self,
        id: TournamentId,
        viewer: Option<PlayerId>,
    ) -> Result<impl Stream<Item = Result<Event>>> {
        let mut subscription = self.watchers.subscribe(id);
        let mut tournament = tournaments::store::get(&self.database, id).await?;
        Ok(async_stream::try_stream! {
            loop {
                yield Event::Tournament(self.present(tournament.clone(), viewer).await?.unwrap_or_default());
                if tournament.is_over() {
                    break;
                }
                let sent = tournament.version;
                while tournament.version <= sent {
                    subscription.changes().await;
                    tournament = tournaments::store::get(&self.database, id).await?;
                }
            }
        })
    }
}
