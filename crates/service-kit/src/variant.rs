//! The rules' variants and colours, in the API and in tables.

use turnstone_api::v1::{self, ErrorReason};
use turnstone_rules_core::{Color, Position, Variant};
use turnstone_storage::{self as storage, Row};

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

pub fn to_proto(variant: Variant) -> i32 {
    v1::Variant::from(variant).into()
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
            assert_eq!(from_request(to_proto(variant)).unwrap(), variant);
        }
    }
}
