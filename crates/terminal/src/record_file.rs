use std::{fs::File, io::Write, path::Path};

use anyhow::Context;

/// Never overwrites. It returns what to tell the player.
pub fn save(path: &Path, record: &str) -> anyhow::Result<String> {
    File::create_new(path)
        .and_then(|mut file| file.write_all(record.as_bytes()))
        .with_context(|| format!("Cannot save to {}", path.display()))?;
    Ok(format!("Saved to {}.", path.display()))
}
