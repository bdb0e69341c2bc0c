//! The site's settings and its logo, as admins change them.

mod changes;
mod store;

use turnstone_api::v1::{self, ErrorReason};
use turnstone_background::{Hint, Hints, Topic};
use turnstone_domain::{Actor, Clock, Error, OrRefuse, Refuse, Result, TokenHash};
use turnstone_storage::{Database, LockKey, Transaction};

use crate::audit;

pub use store::{settings, tables};

const LARGEST_LOGO: usize = 500_000;

#[derive(Clone)]
pub struct Site {
    pub database: Database,
    pub clock: Clock,
    pub hints: Hints,
}

fn image_type(image: &[u8]) -> Option<&'static str> {
    let is_svg = |text: &str| {
        text.trim_start_matches(['\u{FEFF}', ' ', '\r', '\n'])
            .starts_with('<')
            && text.contains("<svg")
    };
    match image {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xFF, 0xD8, 0xFF, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', ..] => Some("image/gif"),
        [
            b'R',
            b'I',
            b'F',
            b'F',
            _,
            _,
            _,
            _,
            b'W',
            b'E',
            b'B',
            b'P',
            ..,
        ] => Some("image/webp"),
        _ => is_svg(&String::from_utf8_lossy(image)).then_some("image/svg+xml"),
    }
}

fn logo_version(image: &[u8]) -> String {
    format!("{:016x}", TokenHash::of(image).key() as u64)
}

impl Site {
    pub async fn get(&self) -> Result<v1::GetSiteSettingsResponse> {
        Ok(v1::GetSiteSettingsResponse {
            settings: Some(settings(&self.database).await?.into()),
            needs_admin: !store::has_admin(&self.database).await?,
        })
    }

    pub async fn logo(&self, version: &str) -> Result<v1::Document> {
        let data = store::logo(&self.database).await?;
        let content_type =
            image_type(&data).or_refuse(ErrorReason::PageNotFound, "This site has no logo.")?;
        Ok(v1::Document {
            content_type: content_type.into(),
            immutable: version == logo_version(&data),
            text: String::new(),
            data,
        })
    }

    pub async fn update(
        &self,
        admin: Actor,
        has_second_factor: bool,
        request: v1::UpdateSiteSettingsRequest,
    ) -> Result<v1::SiteSettings> {
        let this = self.clone();
        let update = move |tx| async move {
            let mut stored = store::stored(&tx).await?;
            let changes = changes::apply(&mut stored, request)?;
            if stored.admins_need_second_factor && !has_second_factor {
                return ErrorReason::NoSecondFactor
                    .refuse("Set up your own second factor first, or this would lock you out.");
            }
            if !changes.is_empty() {
                store::save(&tx, &stored).await?;
                this.make_known(&tx, admin, "UpdateSiteSettings", &changes.join("; "))
                    .await?;
            }
            Ok(settings(&tx).await?.into())
        };
        self.database
            .transaction(&[LockKey::new("site", "settings")], update)
            .await
    }

    pub async fn set_logo(&self, admin: Actor, image: Vec<u8>) -> Result<v1::SiteSettings> {
        if image.len() > LARGEST_LOGO {
            return Err(Error::invalid_field(
                "A logo may be at most 500 KB. Make the picture smaller.",
            ));
        }
        let (path, detail) = match image_type(&image) {
            Some(_) => (format!("/logo?version={}", logo_version(&image)), ""),
            None if image.is_empty() => (String::new(), "removed"),
            None => {
                return Err(Error::invalid_field(
                    "A logo is a PNG, JPEG, GIF, WebP or SVG file, and this is none of them.",
                ));
            }
        };
        let this = self.clone();
        let set = move |tx| async move {
            let mut stored = store::stored(&tx).await?;
            if stored.logo_path != path {
                stored.logo_path = path;
                store::save(&tx, &stored).await?;
                store::set_logo(&tx, image).await?;
                this.make_known(&tx, admin, "SetSiteLogo", detail).await?;
            }
            Ok(settings(&tx).await?.into())
        };
        self.database
            .transaction(&[LockKey::new("site", "settings")], set)
            .await
    }

    async fn make_known(
        &self,
        tx: &Transaction,
        admin: Actor,
        action: &str,
        detail: &str,
    ) -> Result<()> {
        let hints = self.hints.clone();
        tx.after_commit(move || hints.publish(Topic::SiteSettings, Hint { key: 0, item: 0 }));
        audit::record(tx, admin, action, "site", detail, self.clock.now()).await
    }
}
