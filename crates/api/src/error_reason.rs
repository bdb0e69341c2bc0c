use std::{collections::HashMap, time::Duration};

use tonic::{Code, Status};
use tonic_types::{ErrorDetail, ErrorInfo, RetryInfo, StatusExt};

use crate::v1::ErrorReason;

const DOMAIN: &str = "turnstone";
const PREFIX: &str = "ERROR_REASON_";

impl ErrorReason {
    /// The reason that a Turnstone server gave. `None` for a failure of the transport, and for a
    /// reason that is newer than this crate.
    pub fn of(status: &Status) -> Option<Self> {
        let info = status
            .get_details_error_info()
            .filter(|info| info.domain == DOMAIN)?;
        Self::from_str_name(&format!("{PREFIX}{}", info.reason))
    }

    /// The name as `ErrorInfo.reason` holds it, such as `NOT_YOUR_TURN`.
    pub fn name(self) -> &'static str {
        self.as_str_name().trim_start_matches(PREFIX)
    }

    /// A status with this reason and its code.
    pub fn status(self, message: impl Into<String>) -> Status {
        self.status_with_metadata(message, HashMap::new())
    }

    /// A status whose `ErrorInfo` has metadata.
    pub fn status_with_metadata(
        self,
        message: impl Into<String>,
        metadata: HashMap<String, String>,
    ) -> Status {
        Status::with_error_details_vec(self.code(), message, [self.info(metadata)])
    }

    /// A status that also tells the caller how long to wait.
    pub fn status_with_wait(self, message: impl Into<String>, wait: Duration) -> Status {
        // The reason comes first, where it is in every other error.
        Status::with_error_details_vec(
            self.code(),
            message,
            [self.info(HashMap::new()), RetryInfo::new(Some(wait)).into()],
        )
    }

    fn info(self, metadata: HashMap<String, String>) -> ErrorDetail {
        ErrorInfo::new(self.name(), DOMAIN, metadata).into()
    }

    /// The status code that goes with this reason.
    pub fn code(self) -> Code {
        use ErrorReason::*;
        match self {
            MalformedRequest | InvalidField | InvalidPageToken | RequestIdReused | InvalidName
            | InvalidPassword | MalformedMove | IllegalMove | InvalidPosition
            | InvalidTimeControl => Code::InvalidArgument,
            RequestTooLarge | RateLimited | TooManyStreams | TooManyApiTokens | TooManyGames
            | TooManyTickets | TooManyOffers | TooManyChatMessages | QueueDelayed
            | TooManyChallenges | TooManyLadders | TooManyTournaments | ReviewPending
            | TooManyRelations | TooManyTiers | TooManyKeys | TooManyWebhooks => {
                Code::ResourceExhausted
            }
            UnknownMethod | UnsupportedEncoding => Code::Unimplemented,
            ServiceUnavailable | Overloaded => Code::Unavailable,
            DeadlinePassed => Code::DeadlineExceeded,
            ServerFault => Code::Internal,
            ClusterSecretRequired
            | TokenMissing
            | TokenInvalid
            | WrongCredentials
            | ProviderRefused => Code::Unauthenticated,
            PasswordLoginRequired
            | WrongPassword
            | NotYourGame
            | NotYourTicket
            | NotYourChallenge
            | NotInvited
            | NotYourTournament
            | AdminRequired
            | HumansOnly
            | BotsOnly
            | RegistrationRequired
            | AccountSuspended
            | KeyRequired
            | ScopeMissing
            | NotYourPlayer
            | SecondFactorRequired
            | WrongSecondFactor
            | Muted => Code::PermissionDenied,
            NameTaken | IdTaken => Code::AlreadyExists,
            PlayerNotFound | ApiTokenNotFound | GameNotFound | TicketNotFound | OfferNotFound
            | ChallengeNotFound | LadderNotFound | TournamentNotFound | InvitationNotFound
            | CodeNotFound | TierNotFound | PageNotFound | ReportNotFound | KeyNotFound
            | WebhookNotFound | EventNotFound | PuzzleNotFound => Code::NotFound,
            NotYourTurn | GameOver | CannotAbort | CannotTakeBack | OfferClosed | OfferPending
            | OwnOffer | YourTurn | NoVacationLeft | ClockEmpty | GameRunning | ChallengeClosed
            | RatingOutOfRange | CannotChallenge | TournamentClosed | NotAKnockout
            | CannotClaim | CannotStartYet | AlreadyRegistered | PlayerUnavailable
            | PlayerIgnored | EmailOff | AlreadyRated | NotRated | ProviderOff | NoSecondFactor
            | SecondFactorInUse | RegistrationClosed | InvitationRequired | GuestsOff
            | VariantOff => Code::FailedPrecondition,
            CursorExpired => Code::OutOfRange,
            StalePly => Code::Aborted,
            Unspecified => Code::Unknown,
        }
    }
}
