//! The client's files, in memory.

use std::{collections::BTreeMap, error::Error};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// By their paths under `assets`.
pub type Files = BTreeMap<String, Vec<u8>>;

pub fn text<'a>(files: &'a Files, name: &str) -> Result<&'a str> {
    let content = files.get(name).ok_or(format!("there is no {name}"))?;
    Ok(str::from_utf8(content)?)
}
