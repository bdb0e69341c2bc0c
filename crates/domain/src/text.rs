//! Checks on what players write. It stays plain text, so only what cannot be shown is refused.

use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

use crate::{Error, Result};

/// Whether a character leaves a mark by itself.
pub fn is_visible(character: char) -> bool {
    // These have a width, and are drawn empty.
    const BLANKS: [char; 6] = [
        '\u{115F}',
        '\u{2800}',
        '\u{FFFC}',
        '\u{13441}',
        '\u{13442}',
        '\u{1D159}',
    ];
    !character.is_whitespace()
        && !is_stray(character)
        && !BLANKS.contains(&character)
        && character.width().is_some_and(|width| width > 0)
}

/// What pasting brings along unseen, and no spelling needs: zero-width spaces, fillers, and controls
/// that turn the direction of the text around them. Joiners and variation selectors are not among them.
fn is_stray(character: char) -> bool {
    matches!(
        character,
        '\u{AD}' | '\u{200B}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{3164}'
            | '\u{FEFF}' | '\u{FFA0}' | '\u{FFF9}'..='\u{FFFB}'
    )
}

/// The one form of a name, title or label, however it was typed. Empty if it would show as nothing.
pub fn normalized(text: &str) -> String {
    let text: String = text.chars().filter(|&each| !is_stray(each)).nfc().collect();
    let is_padding = |each: char| each.is_whitespace() || matches!(each, '\u{200E}' | '\u{200F}');
    unless_blank(text.trim_matches(is_padding)).to_owned()
}

/// Control characters are kept, for their own refusal.
fn unless_blank(text: &str) -> &str {
    let counts = |each: char| is_visible(each) || each.is_control() && !each.is_whitespace();
    if text.contains(counts) { text } else { "" }
}

/// Text that may span lines. `name` starts the sentence of a refusal, such as "A message".
pub fn paragraphs(name: &str, text: &str, length: RangeInclusive<usize>) -> Result<String> {
    let text = unless_blank(text.trim()).replace("\r\n", "\n");
    let is_unfit = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    if text.contains(is_unfit) {
        return Err(Error::invalid_field(format!(
            "{name} may hold no control character but a line break or a tab."
        )));
    }
    if !length.contains(&text.chars().count()) {
        let (least, most) = length.into_inner();
        return Err(Error::invalid_field(format!(
            "{name} is {least} to {most} characters."
        )));
    }
    Ok(text)
}

/// Why an admin does something.
pub fn reason(text: &str) -> Result<String> {
    paragraphs("The reason", text, 1..=1000)
}

/// For the content of an element or a double-quoted attribute, in HTML or XML.
pub fn escape(text: &str) -> String {
    let is_barred_from_xml = |c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    let text = text.replace(is_barred_from_xml, "");
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// A name for URLs and settings.
pub fn slug(name: &str, text: &str, length: RangeInclusive<usize>) -> Result<String> {
    if !length.contains(&text.len())
        || !text
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    {
        let (least, most) = length.into_inner();
        return Err(Error::invalid_field(format!(
            "{name} is {least} to {most} lower-case letters, digits and -."
        )));
    }
    Ok(text.to_owned())
}

/// Another system's id, which is kept exactly as it is.
pub fn foreign_id(name: &str, text: &str, length: RangeInclusive<usize>) -> Result<String> {
    if !length.contains(&text.chars().count()) || text.contains(char::is_control) {
        let (least, most) = length.into_inner();
        return Err(Error::invalid_field(format!(
            "{name} is {least} to {most} characters, none of them a control character."
        )));
    }
    Ok(text.to_owned())
}

/// As [`paragraphs`], for a name, a title or a label.
pub fn line(name: &str, text: &str, length: RangeInclusive<usize>) -> Result<String> {
    let text = normalized(text);
    let breaks_line = |each: char| each.is_control() || matches!(each, '\u{2028}' | '\u{2029}');
    if !length.contains(&text.chars().count()) || text.contains(breaks_line) {
        let (least, most) = length.into_inner();
        return Err(Error::invalid_field(format!(
            "{name} is {least} to {most} visible characters on one line."
        )));
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_shows_as_nothing_counts_as_empty() {
        let blanks = "\u{200B}\u{3164}\u{200C}\u{200D}\u{200E}\u{2060}\u{FEFF}\u{115F}\u{1160}\u{FFA0}\u{2800}\
                      \u{AD}\u{34F}\u{61C}\u{180E}\u{17B4}\u{FE0F}\u{E0041}\u{A0}\u{3000}\u{301}\u{202E}\u{13441}";
        for blank in blanks.chars() {
            let text = format!("{blank}{blank} {blank}");
            assert!(line("A name", &text, 1..=60).is_err(), "{blank:?}");
            assert!(paragraphs("A text", &text, 1..=60).is_err(), "{blank:?}");
            assert_eq!(line("A name", &text, 0..=60).unwrap(), "");
        }
    }

    #[test]
    fn a_line_has_one_form_and_keeps_what_its_script_needs() {
        for (typed, stored) in [
            ("Cafe\u{301} cup", "Café cup"),
            ("\u{FEFF}\u{202A} Open\u{200B} \u{202C}\u{200E}", "Open"),
            ("a\u{202E}bc", "abc"),
            ("می\u{200C}خواهم", "می\u{200C}خواهم"),
            ("👩\u{200D}👧 ♟\u{FE0F}", "👩\u{200D}👧 ♟\u{FE0F}"),
            ("はさみ将棋", "はさみ将棋"),
        ] {
            assert_eq!(line("A name", typed, 1..=60).unwrap(), stored);
        }
        assert!(line("A name", &"e\u{301}".repeat(60), 1..=60).is_ok());
        assert!(line("A name", "one\u{2028}two", 1..=60).is_err());
    }
}
