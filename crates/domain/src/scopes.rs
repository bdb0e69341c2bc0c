use std::marker::PhantomData;

use turnstone_api::v1::{KeyScope, TokenScope};

use crate::{Error, Result};

/// A set of an enum's values, as a bit for each of their numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Scopes<S>(u32, PhantomData<S>);

pub type KeyScopes = Scopes<KeyScope>;
/// A token without any is not limited.
pub type TokenScopes = Scopes<TokenScope>;

impl<S> Scopes<S> {
    pub fn from_bits(bits: u32) -> Self {
        Self(bits, PhantomData)
    }

    pub fn bits(self) -> u32 {
        self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    /// From another service, whose release may know more scopes.
    pub fn from_proto(numbers: &[i32]) -> Self {
        let bit = |number: &i32| 1 << number.clamp(&0, &31);
        Self::from_bits(numbers.iter().map(bit).fold(0, |all, bit| all | bit))
    }

    pub fn to_proto(&self) -> Vec<i32> {
        (0..32).filter(|number| self.0 >> number & 1 == 1).collect()
    }
}

impl<S: Into<i32> + TryFrom<i32>> Scopes<S> {
    pub fn from_request(numbers: &[i32]) -> Result<Self> {
        match numbers.iter().all(|&n| n != 0 && S::try_from(n).is_ok()) {
            true => Ok(Self::from_proto(numbers)),
            false => Err(Error::invalid_field("One of the scopes is unknown.")),
        }
    }

    pub fn contains(&self, scope: S) -> bool {
        self.0 >> scope.into() & 1 == 1
    }
}

impl KeyScopes {
    /// As the command line spells them: `players,games`.
    pub fn names(self) -> String {
        let scopes = self.to_proto().into_iter().flat_map(KeyScope::try_from);
        let names = scopes.map(|scope| scope.as_str_name().trim_start_matches("KEY_SCOPE_"));
        names.collect::<Vec<_>>().join(",").to_ascii_lowercase()
    }
}
