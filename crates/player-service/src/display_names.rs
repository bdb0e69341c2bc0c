//! Display names, which must not pass for another player's name. Whichever of the two came first stays.

mod store;

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{BUILT_IN_BOT_PREFIX, PlayerId, Refuse, Result, Timestamp, text};
use turnstone_storage::{LockKey, Transaction};
use unicode_normalization::UnicodeNormalization;

use crate::players::Sanction;

/// Unicode lists these as confusable with each other, but not with the letters that they read as.
const SMALL_CAPITALS: [&str; 2] = ["ᴀʙᴄᴅᴇꜰɢʜᴊĸᴋʟᴍʍɴπᴘꞯʀꜱᴛᴜ", "abcdefghjkklmmnnpqrstu"];

fn plain_letter(character: char) -> char {
    // Circled, squared, and the letters of flags.
    let mut alphabets = [0x1F150, 0x1F170, 0x1F1E6].into_iter();
    let framed = alphabets
        .find_map(|first| ('a'..='z').nth(u32::from(character).checked_sub(first)? as usize));
    let mut small = SMALL_CAPITALS[0].chars().zip(SMALL_CAPITALS[1].chars());
    framed
        .or_else(|| Some(small.find(|pair| pair.0 == character)?.1))
        .unwrap_or(character)
}

/// Such as that of a closed account, or of a built-in bot that does not exist.
fn is_the_servers(look: &str) -> bool {
    let is_number =
        |rest: &str| !rest.is_empty() && rest.chars().all(|each| "ol23456789".contains(each));
    let is_numbered = |prefix| {
        look.strip_prefix(&self::look(prefix))
            .is_some_and(is_number)
    };
    look == "closed" || [BUILT_IN_BOT_PREFIX, "Guest-"].into_iter().any(is_numbered)
}

/// The form that all texts which look alike share. The store's SQL does the same to a name.
pub fn look(text: &str) -> String {
    let skeleton =
        |text: String| String::from_iter(unicode_security::skeleton(&text)).to_lowercase();
    // Twice, since a capital and its small letter may look like different things.
    let mut look = skeleton(skeleton(text.nfkc().map(plain_letter).collect()));
    look = skeleton(look.chars().map(plain_letter).collect());
    look.retain(|each| each.is_alphanumeric() && text::is_visible(each));
    look.replace('i', "l")
}

/// For taking a name or a display name.
pub fn lock_key(text: &str) -> LockKey {
    LockKey::new("name", look(text))
}

/// Whether the display name of anybody but `taker` looks like this name.
pub async fn blocks(tx: &Transaction, name: &str, taker: PlayerId) -> Result<bool> {
    store::is_displayed(tx, look(name), taker).await
}

/// Empty for none.
#[derive(Clone)]
pub struct DisplayName(String);

impl DisplayName {
    pub fn parse(text: &str) -> Result<Self> {
        text::line("A display name", text, 0..=40).map(Self)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// `tx` holds the [`lock_key`] of it. Tells whether it changed.
    pub async fn give(self, tx: &Transaction, player: PlayerId, now: Timestamp) -> Result<bool> {
        if store::get(tx, player).await? == self.0 {
            return Ok(false);
        }
        let look = Some(look(&self.0)).filter(|look| !look.is_empty());
        if !self.0.is_empty() {
            Sanction::Mute.refuse(tx, player, now).await?;
        }
        if let Some(look) = &look
            && (is_the_servers(look) || store::is_name_of_another(tx, look, player).await?)
        {
            let sentence = "This display name looks like another player's name. Choose another.";
            return ErrorReason::NameTaken.refuse(sentence);
        }
        store::set(tx, player, self.0, look).await.map(|()| true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_looks_like_a_name_has_its_look() {
        for alike in [
            "WILLIAM",
            "Wi11iam",
            "WiIIiarn",
            "@william.",
            "will iam",
            "ｗｉｌｌｉａｍ",
            "willi\u{430}m",
            "wi\u{200D}lli\u{307}am",
            "𝐰illiam",
            "ᴡɪʟʟɪᴀᴍ",
            "🆆🅸🅻🅻🅸🅰🅼",
            "williaм",
            "william\u{13441}",
            "wil\u{115F}liam",
        ] {
            assert_eq!(look(alike), look("william"), "{alike}");
        }
        for other in ["William T", "ウィリアム", "Вильям", "willem"] {
            assert_ne!(look(other), look("william"), "{other}");
        }
    }

    #[test]
    fn the_index_gives_each_character_of_a_name_the_same_look() {
        let migration = include_str!("../migrations/6_players_by_look.sql");
        assert!(migration.contains(store::LOOK_OF_NAME));
        let quoted: Vec<_> = store::LOOK_OF_NAME.split('\'').skip(1).step_by(2).collect();
        for character in ('!'..='~').filter(|each| each.is_alphanumeric() || "_-".contains(*each)) {
            let folded = character.to_ascii_lowercase().to_string();
            let in_sql = quoted
                .chunks(2)
                .fold(folded, |text, pair| text.replace(pair[0], pair[1]));
            assert_eq!(look(&character.to_string()), in_sql);
        }
    }
}
