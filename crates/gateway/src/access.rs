//! Whether a token or a service key may call an RPC, by the RPC's options.

use turnstone_api::v1::{Access, Admission, ErrorReason, KeyScope, SignIn, TokenScope};
use turnstone_domain::{KeyScopes, PlayerKind, Refuse, Result, TokenScopes};
use turnstone_rpc::{Caller, Key, Principal, catalog::Method};

#[derive(Clone, Copy)]
pub enum Credential {
    Login(Caller),
    /// The login of an admin who lacks the second factor that the site requires, and so has no admin's rights.
    UnguardedAdmin(Caller),
    /// An API token, or one that a service key has issued.
    Token(Caller, TokenScopes),
    Key(Key, KeyScopes),
}

impl Credential {
    pub fn principal(self) -> Principal {
        match self {
            Self::Login(caller) | Self::UnguardedAdmin(caller) | Self::Token(caller, _) => {
                Principal::Player(caller)
            }
            Self::Key(key, _) => Principal::Key(key),
        }
    }

    pub fn admit(self, method: &Method) -> Result<()> {
        match self {
            Self::UnguardedAdmin(_) if method.access == Access::Admin => {
                let sentence =
                    "This site's admins need a second factor. Set one up in your settings.";
                ErrorReason::SecondFactorRequired.refuse(sentence)
            }
            Self::Login(caller) | Self::UnguardedAdmin(caller) => admit_player(caller, method),
            Self::Token(..) if method.access == Access::PasswordLogin => {
                let sentence =
                    "This needs a login. An API token, or one from an integration, cannot do it.";
                ErrorReason::PasswordLoginRequired.refuse(sentence)
            }
            Self::Token(caller, scopes) => {
                admit_player(caller, method).and_then(|()| admit_scopes(scopes, method))
            }
            Self::Key(_, scopes) => admit_key(scopes, method),
        }
    }
}

/// Whether a private site refuses the call. Those who became guests earlier can still finish their games.
pub fn needs_public_site(caller: Option<Principal>, method: &Method) -> bool {
    let is_outsider = match caller.map(Principal::caller) {
        None => true,
        Some(Some(caller)) => {
            caller.kind == PlayerKind::Guest && method.class(true) != Admission::Play
        }
        Some(None) => false,
    };
    is_outsider
        && method.access == Access::Anyone
        && !method.is_always_open
        && method.sign_in == SignIn::Unspecified
}

fn admit_player(caller: Caller, method: &Method) -> Result<()> {
    match method.access {
        Access::Anyone | Access::Guest => Ok(()),
        Access::Key => Err(Key::missing()),
        _ if caller.kind == PlayerKind::Guest => ErrorReason::RegistrationRequired
            .refuse("A guest cannot do this. Choose a name and a password first."),
        Access::Admin if !caller.is_admin => ErrorReason::AdminRequired
            .refuse("Only an admin, logged in with a password, can do this."),
        _ => Ok(()),
    }
}

fn admit_scopes(scopes: TokenScopes, method: &Method) -> Result<()> {
    let sentence = match method.token_scope {
        _ if scopes.is_empty() => return Ok(()),
        TokenScope::Read => return Ok(()),
        TokenScope::Unspecified if method.access == Access::Anyone => return Ok(()),
        TokenScope::Unspecified => "A token with scopes cannot do this.".into(),
        needed if scopes.contains(needed) => return Ok(()),
        needed => format!("This token lacks {}.", needed.as_str_name()),
    };
    ErrorReason::ScopeMissing.refuse(sentence)
}

fn admit_key(scopes: KeyScopes, method: &Method) -> Result<()> {
    match method.key_scope {
        KeyScope::Unspecified if method.access == Access::Anyone => Ok(()),
        KeyScope::Unspecified => Err(Key::not_a_player()),
        needed if scopes.contains(needed) => Ok(()),
        needed => {
            let needed = KeyScopes::from_proto(&[needed.into()]).names();
            ErrorReason::ScopeMissing.refuse(format!("This key lacks the scope {needed}."))
        }
    }
}
