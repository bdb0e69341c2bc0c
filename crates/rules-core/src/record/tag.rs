//! The text form of a tag: `[Event "Spring cup"]`.

use std::fmt::{self, Write};

use crate::RecordFormat;

pub(super) const LINE_ENDS: [char; 2] = ['\n', '\r'];
/// Word processors turn straight quotes into the others.
const QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// Whether a tag stands for a field of the record, and so is not among its other tags.
pub(super) fn is_reserved(name: &str) -> bool {
    [
        "Black",
        "White",
        "Variant",
        "Position",
        "FEN",
        "Result",
        "Termination",
    ]
    .iter()
    .any(|reserved| reserved.eq_ignore_ascii_case(name))
}

/// The same, with the tags that only PDN has.
pub(super) fn is_reserved_in(format: RecordFormat, name: &str) -> bool {
    let is_pdns = ["GameType", "SetUp", "Red"]
        .iter()
        .any(|own| own.eq_ignore_ascii_case(name));
    is_reserved(name) || is_pdns && matches!(format, RecordFormat::Pdn { .. })
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn skip_space(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() && !LINE_ENDS.contains(&c))
}

/// The name of the tag that `text` begins with, and what follows the name.
pub(super) fn opening(text: &str) -> Option<(&str, &str)> {
    let text = skip_space(skip_space(text).strip_prefix('[')?);
    let (name, rest) = text.split_at(text.find(|c| !is_in_name(c))?);
    let rest = skip_space(rest);
    (!name.is_empty() && rest.starts_with(QUOTES) || is_reserved(name)).then_some((name, rest))
}

/// The quoted value that `text` begins with, and what follows its closing bracket.
pub(super) fn value(text: &str) -> Option<(String, &str)> {
    let is_curly = !text.starts_with('"');
    let mut characters = text.strip_prefix(QUOTES)?.chars();
    let mut value = String::new();
    loop {
        let mut character = characters.next().filter(|c| !LINE_ENDS.contains(c))?;
        let rest = characters.as_str();
        if character == '\\'
            && let Some((escaped, rest)) = unescape(rest)
        {
            (character, characters) = (escaped, rest.chars());
        } else if (character == '"' || is_curly && QUOTES.contains(&character))
            && let Some(rest) = skip_space(rest).strip_prefix(']')
        {
            return Some((value, rest));
        }
        value.push(character);
    }
}

fn unescape(text: &str) -> Option<(char, &str)> {
    match text.split_at_checked(1)? {
        ("\\", rest) => Some(('\\', rest)),
        ("\"", rest) => Some(('"', rest)),
        ("u", rest) => {
            let (digits, rest) = rest.split_at_checked(4)?;
            Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest))
        }
        _ => None,
    }
}

/// A name that reads back as one of the other tags.
pub(super) fn harmless_name(format: RecordFormat, name: &str) -> String {
    let needs_prefix =
        name.is_empty() || is_reserved_in(format, name) || name.eq_ignore_ascii_case("GameType");
    let prefix = if needs_prefix { "_" } else { "" };
    format!("{prefix}{}", name.replace(|c| !is_in_name(c), "_"))
}

pub(super) fn write(f: &mut fmt::Formatter<'_>, name: &str, value: &str) -> fmt::Result {
    write!(f, "[{name} \"")?;
    for character in value.chars() {
        match character {
            '"' | '\\' => write!(f, "\\{character}")?,
            // Control characters, line separators, and the marks that reorder text on a screen.
            '\0'..='\x1f'
            | '\x7f'..='\u{9f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}' => {
                write!(f, "\\u{:04x}", u32::from(character))?;
            }
            _ => f.write_char(character)?,
        }
    }
    f.write_str("\"]\n")
}
