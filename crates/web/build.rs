//! Lists each file of `assets` with its compressed form and a tag that changes with its content, and
//! the addresses of the client's pages.

use std::{
    env,
    error::Error,
    fs,
    hash::{DefaultHasher, Hasher},
    io::Write,
    path::PathBuf,
};

use flate2::{Compression, write::GzEncoder};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=assets");
    let root = env::current_dir()?.join("assets");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut pending = vec![root.clone()];
    let mut entries = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            for entry in fs::read_dir(path)? {
                pending.push(entry?.path());
            }
            continue;
        }
        let content = fs::read(&path)?;
        let packed = out.join(format!("{}.gz", entries.len()));
        let mut encoder = GzEncoder::new(fs::File::create(&packed)?, Compression::best());
        let mut hasher = DefaultHasher::new();
        encoder.write_all(&content)?;
        encoder.finish()?;
        hasher.write(&content);
        let name = path
            .strip_prefix(&root)?
            .to_string_lossy()
            .replace('\\', "/");
        let tag = format!("W/\"{:x}\"", hasher.finish());
        entries.push(format!("Asset {{ name: {name:?}, tag: {tag:?}, plain: include_bytes!({path:?}), gzipped: include_bytes!({packed:?}) }}"));
    }
    let routes = fs::read_to_string(root.join("routes.js"))?;
    let paths = routes
        .split("route(")
        .filter_map(|rest| Some(rest.trim_start().strip_prefix('"')?.split_once('"')?.0));
    fs::write(
        out.join("routes.rs"),
        format!("&{:?}", paths.collect::<Vec<_>>()),
    )?;
    Ok(fs::write(
        out.join("assets.rs"),
        format!("&[{}]", entries.join(",\n")),
    )?)
}
