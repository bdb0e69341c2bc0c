use std::{fmt, str::FromStr};

/// A part of Turnstone that can run in a process of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    Gateway,
    Player,
    Game,
    Ladder,
    Matchmaking,
    Tournament,
    Bot,
    Event,
}

impl Role {
    pub const ALL: [Self; 8] = [
        Self::Gateway,
        Self::Player,
        Self::Game,
        Self::Ladder,
        Self::Matchmaking,
        Self::Tournament,
        Self::Bot,
        Self::Event,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Gateway => "gateway",
            Self::Player => "player",
            Self::Game => "game",
            Self::Ladder => "ladder",
            Self::Matchmaking => "matchmaking",
            Self::Tournament => "tournament",
            Self::Bot => "bot",
            Self::Event => "event",
        }
    }

    /// The role that implements a gRPC service, given the name without its package.
    pub(crate) fn serving(service: &str) -> Option<Self> {
        match service {
            "PlayerService"
            | "AccountService"
            | "AdminService"
            | "EmailService"
            | "LoginService"
            | "MessageService"
            | "ProfileService"
            | "ProviderService"
            | "PushService"
            | "RelationService"
            | "SiteService"
            | "PlayerInternalService" => Some(Self::Player),
            "GameService"
            | "RulesService"
            | "ChatService"
            | "NotebookService"
            | "RecordService"
            | "ResultService"
            | "VacationService"
            | "GameInternalService" => Some(Self::Game),
            "RatingService"
            | "RatingInternalService"
            | "PuzzleService"
            | "LadderService"
            | "LadderInternalService" => Some(Self::Ladder),
            "TournamentService" | "TournamentInternalService" => Some(Self::Tournament),
            "MatchmakingService" | "ChallengeService" | "MatchmakingInternalService" => {
                Some(Self::Matchmaking)
            }
            "BotService" => Some(Self::Bot),
            "EventService" | "EventInternalService" => Some(Self::Event),
            _ => None,
        }
    }
}

impl FromStr for Role {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let role = Self::ALL
            .into_iter()
            .find(|role| role.name().eq_ignore_ascii_case(text.trim()));
        role.ok_or_else(|| format!("the services are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
