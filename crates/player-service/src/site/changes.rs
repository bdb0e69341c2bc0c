//! Checks and applies the fields that a request names.

use std::collections::BTreeSet;

use turnstone_api::v1::{Registration, SiteSettings, UpdateSiteSettingsRequest};
use turnstone_domain::{Error, Result, TimeControl, text, variant};

const MOST_TIME_CONTROLS: usize = 12;
const FIELDS: [&str; 9] = [
    "name",
    "welcome",
    "accent_color",
    "registration",
    "guests_off",
    "is_private",
    "variants",
    "time_controls",
    "admins_need_second_factor",
];

/// Returns what changed, in words for the audit log.
pub fn apply(stored: &mut SiteSettings, request: UpdateSiteSettingsRequest) -> Result<Vec<String>> {
    let wanted = request.settings.unwrap_or_default();
    let mut fields = request.update_mask.unwrap_or_default().paths;
    if fields.is_empty() {
        fields = FIELDS
            .into_iter()
            .filter(|field| is_set(field, &wanted))
            .map(String::from)
            .collect();
    }
    let mut changes = Vec::new();
    for field in fields {
        let before = stored.clone();
        let words = set(stored, &field, &wanted)?;
        changes.extend((*stored != before).then_some(words));
    }
    Ok(changes)
}

fn is_set(field: &str, settings: &SiteSettings) -> bool {
    match field {
        "name" => !settings.name.is_empty(),
        "welcome" => !settings.welcome.is_empty(),
        "accent_color" => !settings.accent_color.is_empty(),
        "registration" => settings.registration != 0,
        "guests_off" => settings.guests_off,
        "is_private" => settings.is_private,
        "variants" => !settings.variants.is_empty(),
        "time_controls" => !settings.time_controls.is_empty(),
        _ => settings.admins_need_second_factor,
    }
}

fn set(stored: &mut SiteSettings, field: &str, wanted: &SiteSettings) -> Result<String> {
    let either = |is_set, set: &str, unset: &str| if is_set { set } else { unset }.to_owned();
    Ok(match field {
        "name" => {
            stored.name = text::line("The site's name", &wanted.name, 1..=40)?;
            format!("the name is “{}”", stored.name)
        }
        "welcome" => {
            stored.welcome = text::line("The welcome", &wanted.welcome, 0..=200)?;
            either(
                stored.welcome.is_empty(),
                "no welcome",
                &format!("the welcome is “{}”", stored.welcome),
            )
        }
        "accent_color" => {
            stored.accent_color = color(&wanted.accent_color)?;
            either(
                stored.accent_color.is_empty(),
                "the usual accent colour",
                &format!("the accent colour is {}", stored.accent_color),
            )
        }
        "registration" => {
            let words = match wanted.registration() {
                Registration::Open => "open",
                Registration::Invitation => "by invitation",
                Registration::Closed => "closed",
                Registration::Unspecified => {
                    return Err(Error::invalid_field(
                        "Registration must be REGISTRATION_OPEN, _INVITATION or _CLOSED.",
                    ));
                }
            };
            stored.registration = wanted.registration;
            format!("registration is {words}")
        }
        "guests_off" => {
            stored.guests_off = wanted.guests_off;
            either(stored.guests_off, "guests are off", "guests are on")
        }
        "is_private" => {
            stored.is_private = wanted.is_private;
            either(
                stored.is_private,
                "the site is private",
                "the site is public",
            )
        }
        "variants" => {
            let variants = wanted
                .variants
                .iter()
                .map(|&number| variant::from_request(number));
            let variants = variants.collect::<Result<BTreeSet<_>>>()?;
            stored.variants = variants.iter().copied().map(variant::to_proto).collect();
            let names: Vec<_> = variants.iter().map(ToString::to_string).collect();
            either(
                names.is_empty(),
                "every game is offered",
                &format!("the games are {}", names.join(", ")),
            )
        }
        "time_controls" => {
            if wanted.time_controls.len() > MOST_TIME_CONTROLS {
                return Err(Error::invalid_field(format!(
                    "Auto-match may offer {MOST_TIME_CONTROLS} time controls."
                )));
            }
            stored.time_controls.clear();
            for &control in &wanted.time_controls {
                let control = TimeControl::from_request(Some(control))?.into();
                if !stored.time_controls.contains(&control) {
                    stored.time_controls.push(control);
                }
            }
            either(
                stored.time_controls.is_empty(),
                "auto-match has its usual time controls",
                "auto-match has new time controls",
            )
        }
        "admins_need_second_factor" => {
            stored.admins_need_second_factor = wanted.admins_need_second_factor;
            either(
                stored.admins_need_second_factor,
                "admins need a second factor",
                "admins need no second factor",
            )
        }
        _ => {
            return Err(Error::invalid_field(format!(
                "The update mask may name only {}.",
                FIELDS.join(", ")
            )));
        }
    })
}

/// It goes into styles, so it has one form.
fn color(text: &str) -> Result<String> {
    let digits = text.trim().trim_start_matches('#').to_ascii_lowercase();
    match (
        digits.len(),
        digits.bytes().all(|byte| byte.is_ascii_hexdigit()),
    ) {
        (0, _) => Ok(String::new()),
        (3, true) => Ok(digits.chars().fold("#".into(), |color: String, digit| {
            format!("{color}{digit}{digit}")
        })),
        (6, true) => Ok(format!("#{digits}")),
        _ => Err(Error::invalid_field(
            "A colour is # and six hex digits, such as #1f6f54.",
        )),
    }
}
