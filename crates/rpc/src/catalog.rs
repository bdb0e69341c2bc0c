//! Every RPC and what its proto says about it, so that routing needs no code for a new one.

use std::{collections::HashMap, sync::LazyLock};

use http::Uri;
use prost::encoding::{DecodeContext, WireType, decode_key, skip_field};
use prost_reflect::{DescriptorPool, DynamicMessage, MethodDescriptor};
use prost_types::method_options::IdempotencyLevel;
use turnstone_api::v1::{Access, Admission, ErrorReason, KeyScope, SignIn, TokenScope};
use turnstone_domain::Error;

use crate::{Role, Rpc, call_metrics::CallMetrics};

/// Turnstone's protos, with the standard error details and health check.
pub static DESCRIPTORS: LazyLock<DescriptorPool> = LazyLock::new(|| {
    let mut pool = DescriptorPool::new();
    for set in [
        turnstone_api::FILE_DESCRIPTOR_SET,
        tonic_types::pb::FILE_DESCRIPTOR_SET,
        tonic_health::pb::FILE_DESCRIPTOR_SET,
    ] {
        pool.decode_file_descriptor_set(set)
            .expect("descriptors are checked when they are built");
    }
    pool
});

static METHODS: LazyLock<HashMap<String, Method>> = LazyLock::new(|| {
    let services = DESCRIPTORS.services();
    let methods = services.flat_map(|service| service.methods().collect::<Vec<_>>());
    methods
        .map(Method::new)
        .map(|method| (method.uri.to_string(), method))
        .collect()
});

pub struct Method {
    pub descriptor: MethodDescriptor,
    /// `/turnstone.v1.GameService/GetGame`
    pub uri: Uri,
    /// `GameService/GetGame`
    pub label: String,
    /// `None` for the health check, which each process answers itself.
    pub role: Option<Role>,
    pub access: Access,
    pub key_scope: KeyScope,
    pub token_scope: TokenScope,
    pub sign_in: SignIn,
    pub is_always_open: bool,
    admission: Admission,
    /// The plain URL that also reaches it, or empty.
    get_path: String,
    is_idempotent: bool,
    pub has_side_effects: bool,
    /// The number of the request's `game_id`.
    game_field: Option<u32>,
    pub(crate) placement: Placement,
    pub(crate) metrics: CallMetrics,
}

/// Which replica serves a call best.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    Any,
    /// The one that remembers the game from its last move.
    ByGame,
    /// The one that has the other tickets, since a batch costs little more than one of them.
    Together,
}

pub fn find(path: &str) -> Option<&'static Method> {
    METHODS.get(path)
}

pub fn of<R: Rpc>() -> &'static Method {
    &METHODS[R::PATH]
}

pub fn find_by_get_path(path: &str) -> Option<&'static Method> {
    static WITH_ONE: LazyLock<Vec<&Method>> = LazyLock::new(|| {
        METHODS
            .values()
            .filter(|method| !method.get_path.is_empty())
            .collect()
    });
    WITH_ONE
        .iter()
        .copied()
        .find(|method| method.get_path == path)
}

/// The full names of the public gRPC services that a process with these roles answers.
pub fn services_of(roles: &[Role]) -> impl Iterator<Item = String> {
    let is_served = |role| roles.contains(&role) || roles.contains(&Role::Gateway);
    let public = DESCRIPTORS
        .services()
        .filter(|service| service.package_name() == "turnstone.v1");
    public
        .filter(move |service| Role::serving(service.name()).is_some_and(is_served))
        .map(|s| s.full_name().to_owned())
}

pub fn unknown_method() -> Error {
    let sentence = "There is no such RPC. A path looks like /turnstone.v1.GameService/GetGame.";
    Error::new(ErrorReason::UnknownMethod, sentence)
}

fn known<T: TryFrom<i32> + Default>(number: Option<i32>) -> T {
    number
        .and_then(|number| number.try_into().ok())
        .unwrap_or_default()
}

impl Method {
    fn new(descriptor: MethodDescriptor) -> Self {
        let service = descriptor.parent_service();
        let options = descriptor.options();
        let custom = |name| {
            let extension = DESCRIPTORS.get_extension_by_name(name)?;
            Some(options.get_extension(&extension).into_owned())
        };
        let number = |name| custom(name)?.as_enum_number();
        let idempotency = options
            .get_field_by_name("idempotency_level")
            .and_then(|level| level.as_enum_number()?.try_into().ok())
            .unwrap_or(IdempotencyLevel::IdempotencyUnknown);
        let path = format!("/{}/{}", service.full_name(), descriptor.name());
        let role = Role::serving(service.name());
        let game_field = descriptor.input().get_field_by_name("game_id");
        let placement = match service.name() {
            "MatchmakingService" => Placement::Together,
            _ if role == Some(Role::Game) && !descriptor.is_server_streaming() => Placement::ByGame,
            _ => Placement::Any,
        };
        Self {
            placement,
            metrics: CallMetrics::default(),
            game_field: game_field.map(|field| field.number()),
            uri: path.parse().expect("proto names are valid in a path"),
            label: format!("{}/{}", service.name(), descriptor.name()),
            role,
            access: known(number("turnstone.v1.access")),
            key_scope: known(number("turnstone.v1.key_scope")),
            token_scope: known(number("turnstone.v1.token_scope")),
            sign_in: known(number("turnstone.v1.sign_in")),
            is_always_open: custom("turnstone.v1.always_open")
                .is_some_and(|value| value.as_bool() == Some(true)),
            admission: known(number("turnstone.v1.admission")),
            get_path: custom("turnstone.v1.get_path")
                .and_then(|value| value.as_str().map(String::from))
                .unwrap_or_default(),
            is_idempotent: idempotency != IdempotencyLevel::IdempotencyUnknown,
            has_side_effects: idempotency != IdempotencyLevel::NoSideEffects,
            descriptor,
        }
    }

    /// The class of one call of it.
    pub fn class(&self, has_token: bool) -> Admission {
        match self.admission {
            Admission::Play if !has_token && self.access != Access::Unspecified => {
                Admission::Normal
            }
            Admission::Unspecified => Admission::Normal,
            declared => declared,
        }
    }

    pub fn is_stream(&self) -> bool {
        self.descriptor.is_server_streaming()
    }

    /// Whether a gateway opens this stream once for all who ask for the same.
    pub fn is_shared(&self) -> bool {
        self.uri.path() == turnstone_api::v1::WatchGameRequest::PATH
    }

    /// The game that the request is about.
    pub fn game_in<'a>(&self, mut request: &'a [u8]) -> Option<&'a [u8]> {
        let wanted = (self.game_field?, WireType::LengthDelimited);
        loop {
            let (number, kind) = decode_key(&mut request).ok()?;
            if (number, kind) == wanted {
                let length = prost::decode_length_delimiter(&mut request).ok()?;
                return request.get(..length);
            }
            skip_field(kind, number, &mut request, DecodeContext::default()).ok()?;
        }
    }

    /// Whether sending this request twice does no more than sending it once.
    pub fn is_safe_to_repeat(&self, request: &[u8]) -> bool {
        self.is_idempotent
            || DynamicMessage::decode(self.descriptor.input(), request).is_ok_and(|message| {
                ["request_id", "ply"]
                    .iter()
                    .any(|f| message.has_field_by_name(f))
            })
    }
}

#[cfg(test)]
mod tests {
    use prost::Message;
    use turnstone_api::v1::MakeMoveRequest;

    use super::*;

    #[test]
    fn every_rpc_has_a_role_and_only_public_ones_say_who_may_call() {
        let ours: Vec<_> = METHODS
            .iter()
            .filter(|(path, _)| path.starts_with("/turnstone"))
            .collect();
        assert!(ours.len() > 30);
        for (path, method) in ours {
            assert!(method.role.is_some(), "{path}");
            assert_eq!(
                method.access != Access::Unspecified,
                path.starts_with("/turnstone.v1."),
                "{path}"
            );
        }
    }

    #[test]
    fn the_game_is_found_wherever_its_field_stands() {
        let make_move = find("/turnstone.v1.GameService/MakeMove").unwrap();
        let part = |game_id: &str, ply| {
            MakeMoveRequest {
                game_id: game_id.into(),
                ply,
                ..Default::default()
            }
            .encode_to_vec()
        };
        let request = [part("", Some(3)), part("abc", None)].concat();
        assert_eq!(make_move.game_in(&request), Some(&b"abc"[..]));
        for cut in 0..request.len() {
            assert_eq!(make_move.game_in(&request[..cut]), None);
        }
    }

    #[test]
    fn a_move_is_safe_to_repeat_only_with_its_ply() {
        let make_move = find("/turnstone.v1.GameService/MakeMove").unwrap();
        let request = |ply| {
            MakeMoveRequest {
                ply,
                ..Default::default()
            }
            .encode_to_vec()
        };
        assert!(make_move.is_safe_to_repeat(&request(Some(0))));
        assert!(!make_move.is_safe_to_repeat(&request(None)));
        assert!(
            find("/turnstone.v1.GameService/GetGame")
                .unwrap()
                .is_safe_to_repeat(&[])
        );
    }

    #[test]
    fn each_error_reason_has_the_code_that_its_comment_gives() {
        let reasons = DESCRIPTORS
            .get_enum_by_name("turnstone.v1.ErrorReason")
            .unwrap();
        let file = reasons.parent_file();
        let locations = &file
            .file_descriptor_proto()
            .source_code_info
            .as_ref()
            .unwrap()
            .location;
        for value in reasons.values().skip(1) {
            let location = locations
                .iter()
                .find(|location| location.path == value.path())
                .unwrap();
            let stated = location
                .leading_comments()
                .split('.')
                .next()
                .unwrap()
                .trim()
                .replace('_', "");
            let code = ErrorReason::try_from(value.number()).unwrap().code();
            assert_eq!(
                stated,
                format!("{code:?}").to_uppercase(),
                "{}",
                value.name()
            );
        }
    }
}
