//! Closing an account. Its row stays, without anything that tells who it was.

use std::time::Duration;

use turnstone_api::internal::v1::CloseGamesRequest;
use turnstone_service_kit::{PlayerId, Result};
use turnstone_storage::{Transaction, params};

use crate::{Players, search, store};

pub const CLOSE_OFFERS: &str =
    "/turnstone.internal.v1.MatchmakingInternalService/CloseOffersToPlay";
const SERVICES_TO_TELL: [&str; 5] = [
    "/turnstone.internal.v1.PlayerInternalService/EraseMessages",
    CLOSE_OFFERS,
    "/turnstone.internal.v1.LadderInternalService/CloseRungs",
    "/turnstone.internal.v1.TournamentInternalService/CloseEntries",
    "/turnstone.internal.v1.GameInternalService/CloseGames",
];
/// They are told a second time, for a game or an entry that was on its way.
const REPEAT_AFTER: Duration = Duration::from_mins(1);

impl Players {
    /// It does nothing if the password has changed since it was checked, or the account is closed.
    pub async fn close_account(&self, player: PlayerId, password_hash: String) -> Result<()> {
        let (players, now) = (self.clone(), self.context.clock.now());
        let close = move |tx: Transaction| async move {
            let name = store::account(&tx, player).await?.name.to_ascii_lowercase();
            let sql = "UPDATE players SET closed_at = $2, name = '(closed)', folded_name = '#' || id, request_id = NULL,
                           is_admin = 0, about = '', country = '', time_zone = '', board_theme = '', piece_set = '',
                           hides_ratings = 1, email = '', is_email_verified = 0, unsubscribe_code = NULL
                       WHERE id = $1 AND password_hash = $3 AND closed_at IS NULL";
            if tx.execute(sql, params![player, now, password_hash]).await? == 0 {
                return Ok(());
            }
            players
                .replace_credentials(&tx, player, String::new())
                .await?;
            search::forget(&tx, &name).await?;
            tx.execute("DELETE FROM player_presence WHERE id = $1", params![name])
                .await?;
            for rows in [
                "player_relations WHERE owner_id",
                "player_relations WHERE other_id",
                "player_invitations WHERE inviter_id",
                "player_codes WHERE player_id",
                "player_wrong_passwords WHERE player_id",
                "site_reports WHERE author_id",
            ] {
                tx.execute(&format!("DELETE FROM {rows} = $1"), params![player])
                    .await?;
            }
            players.update_listing(&tx, player).await?;
            players.announce_change(&tx, player.bits());
            for rpc in SERVICES_TO_TELL {
                // The five requests have one shape, which a test checks.
                let request = CloseGamesRequest {
                    player_id: player.to_string(),
                };
                let (outbox, id) = (&players.outbox, format!("{rpc} {player}"));
                outbox
                    .post_later(
                        &tx,
                        format!("{id} again"),
                        rpc,
                        request.clone(),
                        REPEAT_AFTER,
                    )
                    .await?;
                outbox.post(&tx, id, rpc, request).await?;
            }
            Ok(())
        };
        self.context
            .database
            .transaction(&[player.lock_key()], close)
            .await
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_service_to_tell_takes_only_the_players_id() {
        for rpc in super::SERVICES_TO_TELL {
            let request = turnstone_service_kit::catalog::find(rpc)
                .unwrap()
                .descriptor
                .input();
            let fields: Vec<_> = request
                .fields()
                .map(|field| (field.number(), field.name().to_owned()))
                .collect();
            assert_eq!(fields, [(1, "player_id".to_owned())], "{rpc}");
        }
    }
}
