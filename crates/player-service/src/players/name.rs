use turnstone_api::v1::ErrorReason;
use turnstone_domain::{BUILT_IN_BOT_PREFIX, Error, Refuse, Result, text};

/// A player's name, as typed but for what does not show.
#[derive(Debug, Clone)]
pub struct Name(String);

impl Name {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text::normalized(text);
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        if !(3..=20).contains(&text.len()) || !text.bytes().all(is_allowed) {
            let sentence = "A name is 3 to 20 characters: the letters A to Z, digits, _ and -.";
            return ErrorReason::InvalidName.refuse(sentence);
        }
        Ok(Self(text))
    }

    /// A name that a player may take.
    pub fn parse_new(text: &str) -> Result<Self> {
        let name = Self::parse(text)?;
        if [BUILT_IN_BOT_PREFIX, "Guest-"]
            .iter()
            .any(|prefix| name.folded().starts_with(&prefix.to_ascii_lowercase()))
        {
            return ErrorReason::InvalidName
                .refuse("Names that start with Computer- or Guest- are the server's.");
        }
        Ok(name)
    }

    pub fn taken(&self) -> Error {
        Error::new(
            ErrorReason::NameTaken,
            format!("The name {} is taken. Choose another.", self.0),
        )
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The form in which names are compared.
    pub fn folded(&self) -> String {
        self.0.to_ascii_lowercase()
    }
}
