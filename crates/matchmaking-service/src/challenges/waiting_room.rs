use futures_util::future::try_join_all;
use turnstone_domain::{PlayerId, Result};
use turnstone_rpc::{Cursor, Page, PageRequest};

use super::{
    Challenge, Challenges,
    store::waiting_room::{self, Filter},
};

impl Challenges {
    pub(super) async fn waiting_room(
        &self,
        viewer: Option<PlayerId>,
        filter: Filter,
        page: PageRequest,
    ) -> Result<Page<Challenge>> {
        let mut ratings = Vec::new();
        if let Some((player, _)) = filter.acceptable_by {
            let asked: Vec<_> = waiting_room::categories()
                .map(|(variant, speed)| self.lookups.rating(player, variant, speed))
                .collect();
            ratings = try_join_all(asked).await?;
        }
        let before = page.before_id();
        let open = waiting_room::open(&self.database, filter, ratings, before, page.limit());
        let mut page = page.finish(open.await?, |challenge| Cursor::at_id(challenge.id));
        if let Some(viewer) = viewer {
            let maker = |challenge: &Challenge| challenge.proposal.challenger;
            let makers: Vec<_> = page.items.iter().map(maker).collect();
            let ignored = self.lookups.ignored_either_way(viewer, Some(&makers));
            let ignored = ignored.await?;
            page.items.retain(|each| !ignored.contains(&maker(each)));
        }
        Ok(page)
    }
}
