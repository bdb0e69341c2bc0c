//! Limits wrong passwords. The counts are in the database, so they hold across gateways.

use std::{net::IpAddr, time::Duration};

use turnstone_domain::{Error, PlayerId, Result, Timestamp};
use turnstone_peers::Context;
use turnstone_storage::params;

/// A count is forgotten this long after the last wrong password.
const MEMORY: Duration = Duration::from_mins(15);
const MOST_FROM_ONE_ADDRESS: i64 = 10;
const MOST_FROM_ALL_ADDRESSES: i64 = 100;

/// An address that has not guessed wrong may always try, so nobody can lock a player out.
fn is_over_limit(from_this_address: i64, from_all: i64) -> bool {
    from_this_address >= MOST_FROM_ONE_ADDRESS
        || from_this_address > 0 && from_all >= MOST_FROM_ALL_ADDRESSES
}

pub async fn refuse_if_over_limit(
    context: &Context,
    player: PlayerId,
    address: IpAddr,
) -> Result<()> {
    let now = context.clock.now();
    let sql = "SELECT count, expires_at,
                   (SELECT CAST(SUM(count) AS BIGINT) FROM player_wrong_passwords
                    WHERE player_id = $1 AND expires_at > $3)
               FROM player_wrong_passwords WHERE player_id = $1 AND address = $2 AND expires_at > $3";
    let row = context
        .database
        .look_up(sql, params![player, address.to_string(), now])
        .await?
        .pop();
    let Some(mut row) = row else { return Ok(()) };
    let (from_this_address, expires_at, from_all): (i64, Timestamp, i64) =
        (row.take()?, row.take()?, row.take()?);
    if is_over_limit(from_this_address, from_all) {
        let limit = format!("{MOST_FROM_ONE_ADDRESS} wrong passwords for one name");
        return Err(Error::rate_limited(&limit, expires_at.since(now)));
    }
    Ok(())
}

pub async fn note_wrong(context: &Context, player: PlayerId, address: IpAddr) -> Result<()> {
    let now = context.clock.now();
    let sql = "INSERT INTO player_wrong_passwords AS old (player_id, address, count, expires_at)
               VALUES ($1, $2, 1, $4)
               ON CONFLICT (player_id, address) DO UPDATE
               SET count = CASE WHEN old.expires_at > $3 THEN old.count + 1 ELSE 1 END, expires_at = $4";
    context
        .database
        .write(sql, params![player, address.to_string(), now, now + MEMORY])
        .await?;
    Ok(())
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
