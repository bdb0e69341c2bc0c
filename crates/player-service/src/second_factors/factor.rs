//! Which codes a second factor takes.

use std::time::Duration;

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, PlayerId, Refuse, Result, Timestamp, TokenHash};
use turnstone_storage::row;

use super::Proof;
use crate::codes;

const RECOVERY_CODES: usize = 10;
const HASH_LENGTH: usize = 32;
const FREE_GUESSES: i64 = 5;
const FIRST_WAIT: Duration = Duration::from_secs(30);
const LONGEST_WAIT: Duration = Duration::from_hours(24);
/// For a reply that was lost.
const REPEATED_WITHIN: Duration = Duration::from_mins(5);

row! {
    #[derive(Clone)]
    pub struct Factor from "player_second_factors" {
        player_id: PlayerId,
        secret: Vec<u8>,
        pub is_enabled: bool,
        recovery_hashes: Vec<u8>,
        last_step: i64,
        last_use: Vec<u8>,
        used_at: Timestamp,
        wrong_count: i64,
        wrong_at: Timestamp,
    }
}

fn hash(text: &str) -> [u8; HASH_LENGTH] {
    TokenHash::of(text.as_bytes()).0
}

fn hash_of_use(proof: &Proof) -> Option<[u8; HASH_LENGTH]> {
    Some(hash(&format!(
        "{} {}",
        proof.code,
        proof.request_id.as_ref()?.as_str()
    )))
}

impl Factor {
    pub fn new(player_id: PlayerId) -> Self {
        Self {
            player_id,
            secret: rand::random::<[u8; 20]>().into(),
            is_enabled: false,
            recovery_hashes: Vec::new(),
            last_step: 0,
            last_use: Vec::new(),
            used_at: Timestamp(0),
            wrong_count: 0,
            wrong_at: Timestamp(0),
        }
    }

    /// With the settings that every app knows. It allows for a clock that is 30 seconds off.
    pub fn app(&self) -> totp_rs::Builder {
        totp_rs::Builder::new().with_secret(self.secret.clone())
    }

    pub fn recovery_code_count(&self) -> i32 {
        (self.recovery_hashes.len() / HASH_LENGTH) as i32
    }

    /// Each has 80 random bits, so a plain hash keeps it.
    pub fn renew_recovery_codes(&mut self) -> Vec<String> {
        let group = |_| format!("{:05x}", rand::random_range(0..1u32 << 20));
        let fresh: Vec<_> = (0..RECOVERY_CODES)
            .map(|_| [(); 4].map(group).join("-"))
            .collect();
        self.recovery_hashes = fresh
            .iter()
            .flat_map(|code| hash(&codes::tidy(code)))
            .collect();
        fresh
    }

    pub fn is_repeat(&self, proof: &Proof, now: Timestamp) -> bool {
        now < self.used_at + REPEATED_WITHIN
            && hash_of_use(proof).is_some_and(|hash| hash == *self.last_use)
    }

    /// Uses the code up, or counts it as wrong.
    pub fn accept(&mut self, proof: &Proof, now: Timestamp) -> Result<()> {
        if self.is_repeat(proof, now) {
            return Ok(());
        }
        let wanted = hash(&proof.code);
        // Someone who has only the password must not be able to lock the owner out, so these never wait.
        match self
            .recovery_hashes
            .chunks(HASH_LENGTH)
            .position(|own| own == wanted)
        {
            Some(index) => drop(
                self.recovery_hashes
                    .drain(index * HASH_LENGTH..(index + 1) * HASH_LENGTH),
            ),
            None => self.accept_from_app(&proof.code, now)?,
        }
        self.last_use = hash_of_use(proof).map(Vec::from).unwrap_or_default();
        self.used_at = now;
        self.wrong_count = 0;
        Ok(())
    }

    fn accept_from_app(&mut self, code: &str, now: Timestamp) -> Result<()> {
        if let Ok(doublings) = u32::try_from(self.wrong_count - FREE_GUESSES) {
            let end = self.wrong_at + (FIRST_WAIT * (1 << doublings.min(20))).min(LONGEST_WAIT);
            if now < end {
                return Err(Error::rate_limited(
                    &format!("{FREE_GUESSES} wrong codes in a row"),
                    end.since(now),
                ));
            }
        }
        let step = self
            .app()
            .build_noncompliant()
            .check(code, now.since(Timestamp(0)).as_secs());
        match step.map(u64::cast_signed) {
            Some(step) if step > self.last_step => {
                self.last_step = step;
                Ok(())
            }
            Some(_) => ErrorReason::WrongSecondFactor
                .refuse("This code has been used. Wait for your app's next one."),
            None => {
                self.wrong_count += 1;
                self.wrong_at = now;
                ErrorReason::WrongSecondFactor
                    .refuse("The code is wrong. Check it, and that your device's clock is right.")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The secret, the time and the last six digits are from RFC 6238, appendix B.
    const TIME: Timestamp = Timestamp(1_111_111_109_000);
    const CODE: &str = "081 804";

    fn factor() -> Factor {
        Factor {
            secret: b"12345678901234567890".into(),
            ..Factor::new(PlayerId::generate())
        }
    }

    fn try_code(
        factor: &mut Factor,
        code: &str,
        request_id: &str,
        seconds_later: u64,
    ) -> Result<(), ErrorReason> {
        let proof = Proof::new(code, request_id).unwrap();
        factor
            .accept(&proof, TIME + Duration::from_secs(seconds_later))
            .map_err(|error| error.reason())
    }

    #[test]
    fn a_code_works_once_near_its_time_and_again_only_in_its_own_request() {
        assert_eq!(try_code(&mut factor(), CODE, "", 30), Ok(()));
        assert_eq!(
            try_code(&mut factor(), CODE, "", 61),
            Err(ErrorReason::WrongSecondFactor)
        );
        let mut factor = factor();
        assert_eq!(try_code(&mut factor, CODE, "one", 0), Ok(()));
        assert_eq!(
            try_code(&mut factor, CODE, "other", 0),
            Err(ErrorReason::WrongSecondFactor)
        );
        assert_eq!(
            try_code(&mut factor, CODE, "", 0),
            Err(ErrorReason::WrongSecondFactor)
        );
        assert_eq!(try_code(&mut factor, CODE, "one", 299), Ok(()));
        assert_eq!(
            try_code(&mut factor, CODE, "one", 300),
            Err(ErrorReason::WrongSecondFactor)
        );
    }

    #[test]
    fn a_year_of_guessing_gets_under_400_tries_and_locks_no_recovery_code_out() {
        let mut factor = factor();
        let codes = factor.renew_recovery_codes();
        let year = 365 * 86_400;
        let tries = (0..year).step_by(600).filter(|&later| {
            try_code(&mut factor, "guess", "", later) != Err(ErrorReason::RateLimited)
        });
        assert!((365..400).contains(&tries.count()));
        assert_eq!(
            try_code(&mut factor, &codes[3].to_uppercase(), "", year - 600),
            Ok(())
        );
        assert_eq!(
            try_code(&mut factor, &codes[3], "", year),
            Err(ErrorReason::WrongSecondFactor)
        );
        assert_eq!(factor.recovery_code_count(), 9);
    }
}
