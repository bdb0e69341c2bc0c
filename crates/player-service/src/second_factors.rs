//! A second factor for logging in: an app's time-based codes, and recovery codes.

mod factor;
mod store;

use qrcodegen::{QrCode, QrCodeEcc};
use turnstone_api::v1::{self, ErrorReason};
use turnstone_background::Topic;
use turnstone_domain::{Clock, Error, OrRefuse, PlayerId, Refuse, RequestId, Result};
use turnstone_rpc::Caller;
use turnstone_storage::{Database, Lockable, Transaction};

use crate::{
    players::{self, Account},
    site,
    tokens::{TokenFilter, Tokens},
};
use factor::Factor;

pub use store::{delete, is_enabled, tables};

/// A code as it was typed, and the request that it came in.
#[derive(Clone)]
pub struct Proof {
    code: String,
    request_id: Option<RequestId>,
}

impl Proof {
    pub fn new(code: &str, request_id: &str) -> Result<Self> {
        Ok(Self {
            code: crate::codes::tidy(code),
            request_id: RequestId::from_request(request_id)?,
        })
    }
}

#[derive(Clone)]
pub struct SecondFactors {
    pub database: Database,
    pub clock: Clock,
    pub tokens: Tokens,
}

fn in_use() -> Error {
    Error::new(
        ErrorReason::SecondFactorInUse,
        "You have a second factor. Remove it before you set up another.",
    )
}

impl SecondFactors {
    pub async fn status(&self, player: PlayerId) -> Result<v1::GetSecondFactorResponse> {
        let factor = store::get(&self.database, player)
            .await?
            .filter(|factor| factor.is_enabled);
        Ok(v1::GetSecondFactorResponse {
            enabled: factor.is_some(),
            recovery_code_count: factor.map_or(0, |factor| factor.recovery_code_count()),
            required: site::settings(&self.database)
                .await?
                .admins_need_second_factor
                && players::is_admin(&self.database, player).await?,
        })
    }

    /// Refuses a player who has a second factor, unless `proof` shows it.
    pub async fn require(&self, player: PlayerId, proof: Proof) -> Result<()> {
        if !is_enabled(&self.database, player).await? {
            return Ok(());
        }
        if proof.code.is_empty() {
            return ErrorReason::SecondFactorRequired
                .refuse("Enter the code from your authenticator app, or a recovery code.");
        }
        self.after_proof(player, proof, true, |_, _| async { Ok(()) })
            .await
    }

    /// Runs `then` if the proof is good. A wrong one is counted, so its refusal waits for the commit.
    async fn after_proof<T: Send + 'static, F: Future<Output = Result<T>> + Send>(
        &self,
        player: PlayerId,
        proof: Proof,
        is_enabled: bool,
        then: impl FnOnce(Transaction, Factor) -> F + Send + 'static,
    ) -> Result<T> {
        let now = self.clock.now();
        let check = move |tx| async move {
            let factor = store::get(&tx, player)
                .await?
                .filter(|factor| factor.is_enabled || !is_enabled);
            let mut factor = factor.or_refuse(
                ErrorReason::NoSecondFactor,
                "You have no second factor. Set one up first.",
            )?;
            if factor.is_enabled && !is_enabled && !factor.is_repeat(&proof, now) {
                return Err(in_use());
            }
            let accepted = factor.accept(&proof, now);
            store::save(&tx, factor.clone()).await?;
            match accepted {
                Ok(()) => then(tx, factor).await.map(Ok),
                Err(refusal) => Ok(Err(refusal)),
            }
        };
        self.database
            .transaction(&[player.lock_key()], check)
            .await?
    }

    /// The caller has checked the password.
    pub async fn start(&self, account: Account) -> Result<v1::StartSecondFactorResponse> {
        let factor = Factor::new(account.id);
        // A colon would end the issuer's name.
        let issuer = site::settings(&self.database).await?.name.replace(':', " ");
        let app = factor
            .app()
            .with_issuer(Some(issuer))
            .with_account_name(account.name)
            .build()
            .map_err(Error::fault)?;
        let start = move |tx| async move {
            players::require_open(&tx, account.id).await?;
            match is_enabled(&tx, account.id).await? {
                true => Err(in_use()),
                false => store::save(&tx, factor).await,
            }
        };
        self.database
            .transaction(&[account.id.lock_key()], start)
            .await?;
        let url = app.to_url().map_err(Error::fault)?;
        let qr = QrCode::encode_text(&url, QrCodeEcc::Medium).map_err(Error::fault)?;
        let row = |y| {
            (0..qr.size())
                .map(|x| if qr.get_module(x, y) { '1' } else { '0' })
                .collect()
        };
        Ok(v1::StartSecondFactorResponse {
            secret: app.secret().to_base32(),
            url,
            qr_rows: (0..qr.size()).map(row).collect(),
        })
    }

    /// Returns the recovery codes. Every login that stays has then shown a code.
    pub async fn confirm(&self, caller: Caller, proof: Proof) -> Result<Vec<String>> {
        let tokens = self.tokens.clone();
        let enable = move |tx, mut factor: Factor| async move {
            factor.is_enabled = true;
            tokens
                .revoke_in(&tx, TokenFilter::OtherLogins(caller))
                .await?;
            tokens
                .announce_all(&tx, caller.player, Topic::ChangedToken)
                .await?;
            renew_recovery_codes(tx, factor).await
        };
        self.after_proof(caller.player, proof, false, enable).await
    }

    pub async fn replace_recovery_codes(
        &self,
        player: PlayerId,
        proof: Proof,
    ) -> Result<Vec<String>> {
        self.after_proof(player, proof, true, renew_recovery_codes)
            .await
    }

    pub async fn remove(&self, player: PlayerId, proof: Proof) -> Result<()> {
        let tokens = self.tokens.clone();
        let remove = move |tx, _| async move {
            delete(&tx, player).await?;
            tokens.announce_all(&tx, player, Topic::ChangedToken).await
        };
        match self.after_proof(player, proof, true, remove).await {
            Err(error) if error.reason() == ErrorReason::NoSecondFactor => Ok(()),
            removed => removed,
        }
    }
}

async fn renew_recovery_codes(tx: Transaction, mut factor: Factor) -> Result<Vec<String>> {
    let codes = factor.renew_recovery_codes();
    store::save(&tx, factor).await.map(|()| codes)
}
