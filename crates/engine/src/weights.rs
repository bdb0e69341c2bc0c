//! The weight of each feature. The `tune` example writes the included files.

use turnstone_rules_core::Variant;

use crate::knowledge::{Knowledge, breakthrough::Breakthrough, hasami::Hasami};

const CLASSIC: [i32; Hasami::FEATURES] = include!("weights/hasami-classic.in");
const MODERN: [i32; Hasami::FEATURES] = include!("weights/hasami-modern.in");
const BREAKTHROUGH: [i32; Breakthrough::FEATURES] = include!("weights/breakthrough.in");

pub(crate) fn of(variant: Variant) -> &'static [i32] {
    match variant {
        Variant::Breakthrough => &BREAKTHROUGH,
        Variant::HasamiClassic => &CLASSIC,
        _ => &MODERN,
    }
}
