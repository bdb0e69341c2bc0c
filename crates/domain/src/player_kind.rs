use turnstone_api::v1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PlayerKind {
    Human,
    Bot,
    Guest,
}

/// The names of the built-in bots start so, and no other may.
pub const BUILT_IN_BOT_PREFIX: &str = "Computer-";

impl PlayerKind {
    const ALL: [Self; 3] = [Self::Human, Self::Bot, Self::Guest];

    pub fn name(self) -> &'static str {
        match self {
            Self::Human => "human",
            Self::Bot => "bot",
            Self::Guest => "guest",
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub fn to_proto(self) -> i32 {
        i32::from(match self {
            Self::Human => v1::PlayerKind::Human,
            Self::Bot => v1::PlayerKind::Bot,
            Self::Guest => v1::PlayerKind::Guest,
        })
    }

    /// A kind from a newer release gets a guest's rights.
    pub fn from_proto(number: i32) -> Self {
        Self::ALL
            .into_iter()
            .find(|kind| kind.to_proto() == number)
            .unwrap_or(Self::Guest)
    }

    pub fn can_be_rated_against(self, other: Self) -> bool {
        self == other && self != Self::Guest
    }
}
