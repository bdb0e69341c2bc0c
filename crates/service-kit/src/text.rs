//! Checks on what players write. It stays plain text, so only what cannot be shown is refused.

use std::ops::RangeInclusive;

use crate::{Error, Result};

/// Text that may span lines. `name` starts the sentence of a refusal, such as "A message".
pub fn paragraphs(name: &str, text: &str, length: RangeInclusive<usize>) -> Result<String> {
    let text = text.trim().replace("\r\n", "\n");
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

/// As [`paragraphs`], for a name or a title.
pub fn line(name: &str, text: &str, length: RangeInclusive<usize>) -> Result<String> {
    let text = text.trim();
    if !length.contains(&text.chars().count()) || text.contains(char::is_control) {
        let (least, most) = length.into_inner();
        return Err(Error::invalid_field(format!(
            "{name} is {least} to {most} characters on one line."
        )));
    }
    Ok(text.to_owned())
}
