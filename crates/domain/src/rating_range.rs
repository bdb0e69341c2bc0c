use turnstone_api::v1::{self, ErrorReason};

use crate::{Error, Refuse, Result};

const HIGHEST: i32 = 10_000;

/// The ratings that may accept a challenge or enter a tournament. 0 is no bound.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct RatingRange {
    pub min: i32,
    pub max: i32,
}

impl RatingRange {
    pub fn from_request(message: Option<v1::RatingRange>) -> Result<Self> {
        let v1::RatingRange { min, max } = message.unwrap_or_default();
        if !(0..=HIGHEST).contains(&min) || max != 0 && !(min..=HIGHEST).contains(&max) {
            return Err(Error::invalid_field(format!(
                "A rating range lies between 0 and {HIGHEST}, and its lowest rating is no higher than its highest."
            )));
        }
        Ok(Self { min, max })
    }

    pub fn is_bounded(self) -> bool {
        self != Self::default()
    }

    pub fn admit(self, rating: i32) -> Result<()> {
        let bound = match self {
            Self { min, .. } if min != 0 && rating < min => format!("at least {min}"),
            Self { max, .. } if max != 0 && rating > max => format!("at most {max}"),
            _ => return Ok(()),
        };
        let sentence = format!("This is for ratings of {bound}, and yours is {rating}.");
        ErrorReason::RatingOutOfRange.refuse(sentence)
    }

    pub fn to_proto(self) -> Option<v1::RatingRange> {
        let Self { min, max } = self;
        self.is_bounded().then_some(v1::RatingRange { min, max })
    }
}
