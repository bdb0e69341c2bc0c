//! How the domain's types are stored.

use turnstone_api::v1;
use turnstone_domain::{
    Entrants, Id, IdKind, PlayerKind, RequestId, Scopes, Speed, TimeControl, Timestamp,
};
use turnstone_rules_core::{Color, Variant};

use crate::{FromValue, Value};

/// For each type: what writes it as text, and what reads it back.
macro_rules! stored_as_text {
    ($($type:ty: $write:expr, $read:expr;)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::Text($write(value).into())
            }
        }

        impl FromValue for $type {
            fn from_value(value: &Value) -> Option<Self> {
                $read(text(value)?)
            }
        }
    )*};
}
stored_as_text! {
    Color: Color::name, |name| Color::ALL.into_iter().find(|color| color.name() == name);
    Entrants: |entrants: Entrants| entrants.to_proto().as_str_name(),
        |name| Entrants::from_request(v1::Entrants::from_str_name(name)?.into()).ok();
    PlayerKind: PlayerKind::name, PlayerKind::parse;
    RequestId: String::from, |id| RequestId::from_request(id).ok()?;
    Speed: Speed::name, |name| [Speed::Live, Speed::Slow].into_iter().find(|speed| speed.name() == name);
    TimeControl: |control: TimeControl| control.to_string(), TimeControl::parse;
    Variant: Variant::code, |code: &str| code.parse().ok();
}

/// By their names. One from a newer release, running alongside, reads as unspecified.
macro_rules! api_enums {
    ($($name:ident),*) => {
        stored_as_text! {$(
            v1::$name: |value: v1::$name| value.as_str_name(),
                |name| Some(v1::$name::from_str_name(name).unwrap_or_default());
        )*}
    };
}
api_enums! { EndReason, EntryStatus, NoticeKind, Origin, PageKind, PuzzleResult, RankEventKind, ReportKind, ReportStatus, TournamentStatus }

fn text(value: &Value) -> Option<&str> {
    match value {
        Value::Text(text) => Some(text),
        _ => None,
    }
}

impl<K> From<Id<K>> for Value {
    fn from(id: Id<K>) -> Self {
        Self::Text(id.to_string())
    }
}

impl<K: IdKind> From<&[Id<K>]> for Value {
    fn from(ids: &[Id<K>]) -> Self {
        Self::list(ids.iter().copied())
    }
}

impl<K: IdKind> FromValue for Id<K> {
    fn from_value(value: &Value) -> Option<Self> {
        Self::parse(text(value)?)
    }
}

impl From<Timestamp> for Value {
    fn from(time: Timestamp) -> Self {
        Self::Integer(time.0)
    }
}

impl FromValue for Timestamp {
    fn from_value(value: &Value) -> Option<Self> {
        i64::from_value(value).map(Self)
    }
}

impl<S> From<Scopes<S>> for Value {
    fn from(scopes: Scopes<S>) -> Self {
        scopes.bits().into()
    }
}

impl<S> FromValue for Scopes<S> {
    fn from_value(value: &Value) -> Option<Self> {
        i64::from_value(value)?.try_into().ok().map(Self::from_bits)
    }
}
