//! Between the API's enums and the rules' types.

use turnstone_rules_core::{Color, Variant, record::Reason};

use crate::v1;

/// Converts both ways between two enums that have these variants in common. Those after a semicolon are only the API's.
macro_rules! twins {
    ($api:ty, $rules:ident: $($name:ident),+ $(; $own:ident as $nearest:ident)*) => {
        impl From<$rules> for $api {
            fn from(value: $rules) -> Self {
                match value {
                    $($rules::$name => Self::$name,)+
                    #[allow(unreachable_patterns, reason = "some of the enums are open")]
                    _ => Self::Unspecified,
                }
            }
        }

        impl $api {
            /// The same in the rules' terms, unless it is unspecified.
            pub fn to_rules(self) -> Option<$rules> {
                match self {
                    $(Self::$name => Some($rules::$name),)+
                    $(Self::$own => Some($rules::$nearest),)*
                    _ => None,
                }
            }
        }
    };
}

/// The API numbers the games from 1, in the order of [`Variant::ALL`].
impl From<Variant> for v1::Variant {
    fn from(variant: Variant) -> Self {
        Self::try_from(variant as i32 + 1).unwrap_or_default()
    }
}

impl v1::Variant {
    /// The same in the rules' terms, unless it is unspecified.
    pub fn to_rules(self) -> Option<Variant> {
        Variant::ALL.get((self as usize).checked_sub(1)?).copied()
    }
}

twins!(v1::Color, Color: Black, White);
twins!(
    v1::EndReason, Reason: FiveInARow, Captures, FarRow, NoMoves, Resignation, Timeout, Forfeit,
    Agreement, Repetition, MoveLimit, Aborted, PieceCount, NoProgress; Abandonment as Forfeit
);
