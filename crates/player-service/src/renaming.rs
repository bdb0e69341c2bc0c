//! An admin's renaming of a player. The former name stays theirs, so that they can still log in with it.

mod store;

use turnstone_api::v1::{self, NoticeKind};
use turnstone_domain::{Actor, BUILT_IN_BOT_PREFIX, Clock, Error, PlayerId, PlayerKind, Result};

use crate::notices::{Notice, Notices};
use crate::players::{self, Name, Players};
use crate::{audit, display_names, presence, profiles};

pub use store::{former_names, tables};

#[derive(Clone)]
pub struct Renaming {
    pub clock: Clock,
    pub players: Players,
    pub notices: Notices,
}

impl Renaming {
    pub async fn rename(
        &self,
        admin: PlayerId,
        player: PlayerId,
        name: Name,
        reason: String,
    ) -> Result<v1::Player> {
        let this = self.clone();
        let lock = display_names::lock_key(name.as_str());
        let rename = move |tx| async move {
            let account = players::account(&tx, player).await?;
            if account.name == name.as_str() {
                return Ok(account.into());
            }
            if account.kind == PlayerKind::Guest || account.name.starts_with(BUILT_IN_BOT_PREFIX) {
                return Err(Error::invalid_field(
                    "The server names guests and built-in bots.",
                ));
            }
            if player != admin {
                players::refuse_admin(&tx, player).await?;
            }
            let owner = players::account_known_as(&tx, &name).await?;
            if owner.is_some_and(|owner| owner.id != player)
                || display_names::blocks(&tx, name.as_str(), player).await?
            {
                return Err(name.taken());
            }
            let former = account.name.to_ascii_lowercase();
            profiles::forget_name(&tx, &former).await?;
            presence::forget(&tx, &former).await?;
            let country = store::rename(&tx, player, &former, &name).await?;
            profiles::index_name(&tx, &name.folded(), &country).await?;
            let notice = Notice {
                detail: name.as_str().into(),
                ..Notice::new(NoticeKind::Renamed, &reason)
            };
            this.notices.give(&tx, player, notice).await?;
            // Without the names, which must go if the account is closed.
            audit::record(
                &tx,
                Actor::Admin(admin),
                "RenamePlayer",
                player,
                &reason,
                this.clock.now(),
            )
            .await?;
            Ok(players::account(&tx, player).await?.into())
        };
        self.players.change_with(player, Some(lock), rename).await
    }
}
