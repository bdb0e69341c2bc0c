//! What the admins have chosen for the site, and what follows from that.

use std::ops::Deref;

use turnstone_api::v1::{self, ErrorReason, Registration};
use turnstone_rules_core::Variant;

use crate::{Refuse, Result, TimeControl, variant};

/// It derefs to the API's message, in which nothing is left unspecified.
#[derive(Debug, Clone, PartialEq)]
pub struct SiteSettings(v1::SiteSettings);

impl From<v1::SiteSettings> for SiteSettings {
    fn from(mut settings: v1::SiteSettings) -> Self {
        if settings.name.is_empty() {
            settings.name = "Turnstone".into();
        }
        settings.set_registration(settings.registration().max(Registration::Open));
        if settings.time_controls.is_empty() {
            settings.time_controls = TimeControl::USUAL.map(Into::into).into();
        }
        Self(settings)
    }
}

impl From<SiteSettings> for v1::SiteSettings {
    fn from(settings: SiteSettings) -> Self {
        settings.0
    }
}

impl Default for SiteSettings {
    fn default() -> Self {
        v1::SiteSettings::default().into()
    }
}

impl Deref for SiteSettings {
    type Target = v1::SiteSettings;

    fn deref(&self) -> &v1::SiteSettings {
        &self.0
    }
}

impl SiteSettings {
    /// Anyone can become a guest, so a private site with guests would not be private.
    pub fn takes_guests(&self) -> bool {
        !self.guests_off && !self.is_private
    }

    pub fn offers(&self, variant: Variant) -> bool {
        self.0.variants.is_empty() || self.0.variants.contains(&variant::to_proto(variant))
    }

    pub fn require_offered(&self, variant: Variant) -> Result<()> {
        match self.offers(variant) {
            true => Ok(()),
            false => ErrorReason::VariantOff.refuse(format!("This site does not offer {variant}.")),
        }
    }

    pub fn variants(&self) -> Vec<Variant> {
        Variant::ALL
            .iter()
            .copied()
            .filter(|&variant| self.offers(variant))
            .collect()
    }

    /// The game that a request without one means.
    pub fn default_variant(&self) -> Variant {
        let first = self.variants().first().copied();
        first
            .filter(|_| !self.offers(Variant::DEFAULT))
            .unwrap_or(Variant::DEFAULT)
    }

    pub fn time_controls(&self) -> Vec<TimeControl> {
        let read = |&control| TimeControl::from_request(Some(control)).ok();
        self.0.time_controls.iter().filter_map(read).collect()
    }

    /// Refuses a new account, unless the site takes it. The code is checked where it is used up.
    pub fn admit_newcomer(&self, invitation_code: &str) -> Result<()> {
        match self.registration() {
            Registration::Closed => {
                ErrorReason::RegistrationClosed.refuse("This site takes no new players.")
            }
            Registration::Invitation if invitation_code.is_empty() => {
                ErrorReason::InvitationRequired
                    .refuse("This site takes new players by invitation. Ask a player for a link.")
            }
            _ => Ok(()),
        }
    }
}
