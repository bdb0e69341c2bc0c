//! The rules' variants and colours, as the API writes them.

use std::collections::BTreeSet;

use turnstone_api::v1::{self, ErrorReason};
use turnstone_rules_core::{Color, Game, Position, Variant};

use crate::{Error, Result};

pub fn from_request(number: i32) -> Result<Variant> {
    let named = v1::Variant::try_from(number).unwrap_or_default();
    named.to_rules().ok_or_else(|| {
        let names: Vec<_> = Variant::ALL
            .iter()
            .map(|&variant| v1::Variant::from(variant).as_str_name())
            .collect();
        Error::invalid_field(format!("The variant must be one of {}.", names.join(", ")))
    })
}

/// Reads a filter, where unspecified means every variant.
pub fn from_filter(number: i32) -> Result<Option<Variant>> {
    (number != 0).then(|| from_request(number)).transpose()
}

/// Reads a list of games, and writes it as their codes in order, split by commas.
pub fn plain_list(text: &str) -> Result<String> {
    let names = text.split([',', ' ']).filter(|name| !name.is_empty());
    let variants: BTreeSet<Variant> =
        names
            .map(str::parse)
            .collect::<Result<_, _>>()
            .map_err(|cause| {
                Error::invalid_field(format!("The list of games cannot be read: {cause}."))
            })?;
    let codes: Vec<_> = variants.into_iter().map(Variant::code).collect();
    Ok(codes.join(","))
}

/// Whether such a list has a game. An empty one has all.
pub fn is_listed(variant: Variant, list: &str) -> bool {
    list.is_empty() || list.split(',').any(|code| code == variant.code())
}

pub fn to_proto(variant: Variant) -> i32 {
    v1::Variant::from(variant).into()
}

/// Reads a request's position. Empty text means the usual start.
pub fn position_from_request(variant: Variant, text: &str) -> Result<Position> {
    if text.trim().is_empty() {
        return Ok(Position::start(variant));
    }
    Position::parse(variant, text).map_err(|cause| {
        Error::new(
            ErrorReason::InvalidPosition,
            format!("The position is not valid: {cause}."),
        )
    })
}

/// The moves of a game that the API gave.
pub fn replay(game: &v1::Game) -> Result<Game> {
    let mut play = Game::new(position_from_request(
        from_request(game.variant)?,
        &game.start_position,
    )?);
    for text in &game.moves {
        play.play(text.parse().map_err(Error::fault)?)
            .map_err(Error::fault)?;
    }
    Ok(play)
}

/// A start position as tables hold it: `None` for the usual one.
pub fn unusual_start(start: &Position) -> Option<String> {
    (*start != Position::start(start.variant())).then(|| start.to_string())
}

pub fn color_from_request(number: i32) -> Result<Option<Color>> {
    let color = v1::Color::try_from(number).map(v1::Color::to_rules);
    color.map_err(|_| {
        Error::invalid_field("The colour must be COLOR_BLACK or COLOR_WHITE, or be left out.")
    })
}

pub fn color_to_proto(color: Option<Color>) -> i32 {
    color.map(v1::Color::from).unwrap_or_default().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_variant_of_the_rules_has_a_value_in_the_api() {
        for &variant in Variant::ALL {
            let name = format!(
                "VARIANT_{}",
                variant.slug().to_uppercase().replace('-', "_")
            );
            assert_eq!(v1::Variant::from(variant).as_str_name(), name);
            assert_eq!(from_request(to_proto(variant)).unwrap(), variant);
        }
    }
}
