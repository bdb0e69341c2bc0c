//! Limits wrong passwords. The counts are in the database, so they hold across gateways.

use std::net::IpAddr;

use turnstone_domain::{Error, PlayerId, Result};

use super::{Passwords, store};

const MOST_FROM_ONE_ADDRESS: i64 = 10;
const MOST_FROM_ALL_ADDRESSES: i64 = 100;

/// An address that has not guessed wrong may always try, so nobody can lock a player out.
fn is_over_limit(from_this_address: i64, from_all: i64) -> bool {
    from_this_address >= MOST_FROM_ONE_ADDRESS
        || from_this_address > 0 && from_all >= MOST_FROM_ALL_ADDRESSES
}

impl Passwords {
    pub async fn refuse_if_over_limit(&self, player: PlayerId, address: IpAddr) -> Result<()> {
        let now = self.clock.now();
        match store::wrong_guesses(&self.database, player, address, now).await? {
            Some(wrong) if is_over_limit(wrong.from_this_address, wrong.from_all) => {
                let limit = format!("{MOST_FROM_ONE_ADDRESS} wrong passwords for one name");
                Err(Error::rate_limited(&limit, wrong.expires_at.since(now)))
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attack_from_many_addresses_gets_one_guess_each_and_locks_nobody_out() {
        assert!(!is_over_limit(9, 99));
        assert!(is_over_limit(10, 10));
        assert!(is_over_limit(1, 100));
        assert!(!is_over_limit(0, 1_000_000));
    }
}
