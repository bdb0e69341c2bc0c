use std::str::FromStr;

use anyhow::bail;
use turnstone_client::v1;
use turnstone_rules_core::{Color, Variant};

use crate::pace;

/// What a player asks of a new game, as words in any order.
#[derive(Debug, Default, PartialEq)]
pub struct Terms {
    pub variant: Option<Variant>,
    pub time_control: Option<v1::TimeControl>,
    pub color: Option<Color>,
    pub rated: Option<bool>,
}

impl FromStr for Terms {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let mut terms = Self::default();
        for word in text.to_lowercase().split_whitespace() {
            if let Ok(variant) = word.parse() {
                terms.variant = Some(variant);
            } else if let Ok(color) = color(word) {
                terms.color = Some(color);
            } else if let Some(time_control) = pace::parse(word) {
                terms.time_control = Some(time_control);
            } else if matches!(word, "rated" | "unrated") {
                terms.rated = Some(word == "rated");
            } else {
                bail!(
                    "\"{word}\" is not a variant ({}), a time (10+5, 3d), \
                     black, white, rated or unrated.",
                    Variant::codes()
                );
            }
        }
        Ok(terms)
    }
}

pub fn color(text: &str) -> Result<Color, &'static str> {
    Color::ALL
        .into_iter()
        .find(|color| color.name().eq_ignore_ascii_case(text))
        .ok_or("the sides are black and white")
}
