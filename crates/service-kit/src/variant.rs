//! The rules' variants and colours, in the API and in tables.

use turnstone_api::v1;
use turnstone_rules_core::{Color, Variant};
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
