use futures_util::future::try_join_all;
use turnstone_domain::{ChallengeId, PlayerId, PlayerKind, Result, Speed};
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_rules_core::Variant;
use turnstone_storage::{Read, Value, params};

use super::{Challenge, store};
use crate::Matchmaker;

#[derive(Debug, Clone, Copy)]
pub struct Filter {
    pub variant: Option<Variant>,
    pub speed: Option<Speed>,
    pub rated: Option<bool>,
    pub acceptable_by: Option<(PlayerId, PlayerKind)>,
}

impl Matchmaker {
    pub(super) async fn waiting_room(
        &self,
        filter: Filter,
        page: PageRequest,
    ) -> Result<Page<Challenge>> {
        let mut sql = format!(
            "SELECT {} FROM challenges WHERE status = 'pending' AND is_open = 1 AND id <> '' AND id < $1
                 AND variant = COALESCE($3, variant) AND speed = COALESCE($4, speed) AND rated = COALESCE($5, rated)",
            store::COLUMNS
        );
        let before: ChallengeId = page.before_id();
        let mut values = params![
            before,
            page.limit(),
            filter.variant.map(Variant::code),
            filter.speed,
            filter.rated
        ];
        if let Some((player, kind)) = filter.acceptable_by {
            sql += match kind {
                PlayerKind::Human => "",
                PlayerKind::Bot => " AND allows_bots = 1",
                PlayerKind::Guest => " AND rated = 0",
            };
            values.push(player.into());
            let categories: Vec<_> = Variant::ALL
                .iter()
                .flat_map(|&variant| [(variant, Speed::Live), (variant, Speed::Slow)])
                .collect();
            let ratings: Vec<_> = categories
                .iter()
                .map(|&(variant, speed)| self.context.lookups.rating(player, variant, speed))
                .collect();
            let mut rating = "CASE variant || speed".to_owned();
            for ((variant, speed), own) in categories.iter().zip(try_join_all(ratings).await?) {
                values.push(Value::from(own));
                rating += &format!(
                    " WHEN '{}{}' THEN CAST(${} AS BIGINT)",
                    variant.code(),
                    speed.name(),
                    values.len()
                );
            }
            sql += &format!(
                " AND challenger_id <> $6 AND (min_rating = 0 OR min_rating <= {rating} END) AND (max_rating = 0 OR max_rating >= {rating} END)"
            );
        }
        let open = self
            .context
            .database
            .all(
                &format!("{sql} ORDER BY id DESC LIMIT $2"),
                values,
                store::read,
            )
            .await?;
        Ok(page.finish(open, |challenge| Cursor::at_id(challenge.id)))
    }
}
