//! The rules' variants and colours, in the API and in tables.

use turnstone_api::v1::{self, ErrorReason};
use turnstone_rules_core::{Color, Position, Variant};
use turnstone_storage::{self as storage, Row};

use crate::{Error, Result};

const PAIRS: [(Variant, v1::Variant); 3] = [
    (Variant::HasamiClassic, v1::Variant::HasamiClassic),
    (Variant::HasamiModern, v1::Variant::HasamiModern),
    (Variant::Breakthrough, v1::Variant::Breakthrough),
];

pub fn from_request(number: i32) -> Result<Variant> {
    let pair = PAIRS.iter().find(|(_, proto)| i32::from(*proto) == number);
    pair.map(|(variant, _)| *variant).ok_or_else(|| {
        let names = PAIRS.map(|(_, proto)| proto.as_str_name()).join(", ");
        Error::invalid_field(format!("The variant must be one of {names}."))
    })
}

/// Reads a filter, where unspecified means every variant.
pub fn from_filter(number: i32) -> Result<Option<Variant>> {
    (number != 0).then(|| from_request(number)).transpose()
}

pub fn to_proto(variant: Variant) -> i32 {
    PAIRS
        .iter()
        .find(|(known, _)| *known == variant)
        .map_or(0, |(_, proto)| (*proto).into())
}

/// Reads the next column, which holds a variant's code.
pub fn take(row: &mut Row) -> Result<Variant, storage::Error> {
    let code: String = row.take()?;
    code.parse()
        .map_err(|_| storage::Error::Fault(format!("unknown variant {code}")))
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

/// A start position as tables hold it: `None` for the usual one.
pub fn unusual_start(start: &Position) -> Option<String> {
    (*start != Position::start(start.variant())).then(|| start.to_string())
}

/// Reads the next two columns, which hold a variant's code and its [`unusual_start`].
pub fn take_start(row: &mut Row) -> Result<Position> {
    let variant = take(row)?;
    let text = row.take::<Option<String>>()?.unwrap_or_default();
    position_from_request(variant, &text).map_err(Error::fault)
}

/// Reads the next column, which holds a colour's name or NULL.
pub fn take_color(row: &mut Row) -> Result<Option<Color>> {
    let name: Option<String> = row.take()?;
    Ok(Color::ALL
        .into_iter()
        .find(|color| Some(color.name()) == name.as_deref()))
}

pub fn color_from_request(number: i32) -> Result<Option<Color>> {
    let color = v1::Color::try_from(number).map(color_from_proto);
    color.map_err(|_| {
        Error::invalid_field("The colour must be COLOR_BLACK or COLOR_WHITE, or be left out.")
    })
}

pub fn color_to_proto(color: Option<Color>) -> i32 {
    i32::from(match color {
        None => v1::Color::Unspecified,
        Some(Color::Black) => v1::Color::Black,
        Some(Color::White) => v1::Color::White,
    })
}

pub fn color_from_proto(color: v1::Color) -> Option<Color> {
    match color {
        v1::Color::Unspecified => None,
        v1::Color::Black => Some(Color::Black),
        v1::Color::White => Some(Color::White),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_variant_of_the_rules_has_a_value_in_the_api() {
        for &variant in Variant::ALL {
            assert_eq!(from_request(to_proto(variant)).unwrap(), variant);
        }
    }
}
