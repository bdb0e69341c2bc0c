//! What only admins may know of a player, and the lists of those who are sanctioned, members or admins.

mod store;

use turnstone_api::v1::{self, PlayerList};
use turnstone_domain::{Clock, Error, PlayerId, Result, Timestamp};
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_storage::Database;

use crate::{membership::Memberships, profiles::Profiles, renaming, reports, second_factors};

/// Each takes a few look-ups.
const LARGEST_PAGE: usize = 50;

pub struct Overviews {
    pub database: Database,
    pub clock: Clock,
    pub profiles: Profiles,
    pub memberships: Memberships,
}

impl Overviews {
    pub async fn of(&self, player: PlayerId) -> Result<v1::PlayerOverview> {
        let database = &self.database;
        let state = store::state(database, player).await?;
        let sanction = |until: Timestamp, reason| {
            (until > self.clock.now()).then(|| v1::Sanction {
                end_time: Some(until.into()),
                reason,
            })
        };
        Ok(v1::PlayerOverview {
            profile: Some(self.profiles.get(player).await?),
            suspension: sanction(state.suspended_until, state.suspension_reason),
            mute: sanction(state.muted_until, state.mute_reason),
            membership: Some(self.memberships.of(player).await?),
            hides_ratings: state.hides_ratings,
            under_review: reports::open_fair_play(database, player).await?.is_some(),
            has_second_factor: second_factors::is_enabled(database, player).await?,
            former_names: renaming::former_names(database, player).await?,
        })
    }

    pub async fn list(
        &self,
        list: PlayerList,
        page: PageRequest,
    ) -> Result<Page<v1::PlayerOverview>> {
        let page = page.at_most(LARGEST_PAGE);
        let now = self.clock.now().0;
        let (column, floor) = match list {
            PlayerList::Suspended => ("suspended_until", now),
            PlayerList::Muted => ("muted_until", now),
            PlayerList::Members => ("tier_until", now),
            PlayerList::Admins => ("is_admin", 0),
            PlayerList::Unspecified => {
                return Err(Error::invalid_field(
                    "The list must be PLAYER_LIST_SUSPENDED, _MUTED, _MEMBERS or _ADMINS.",
                ));
            }
        };
        let start = (floor, PlayerId::NEWEST);
        let after = page
            .after
            .as_ref()
            .map_or(start, |cursor| start.max((cursor.key, cursor.id())));
        let found = store::list(&self.database, column, after, page.limit()).await?;
        let page = page.finish(found, |&(key, player)| Cursor::new(0, key, player));
        let mut items = Vec::new();
        for (_, player) in page.items {
            items.push(self.of(player).await?);
        }
        Ok(Page {
            items,
            next_page_token: page.next_page_token,
        })
    }
}
