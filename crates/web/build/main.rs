//! Lists each file of `assets` with its compressed form and a tag that changes with its content, and the
//! addresses of the client's pages. Under `joined/` it adds each page with its scripts and styles joined.

mod files;
mod script;

use std::{
    env, fs,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    io::Write,
    path::{Path, PathBuf},
};

use flate2::{Compression, write::GzEncoder};

use files::{Files, Result, text};

fn read_all(folder: &Path, prefix: &str, files: &mut Files) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        match entry.path() {
            path if path.is_dir() => read_all(&path, &format!("{name}/"), files)?,
            path => drop(files.insert(name, fs::read(path)?)),
        }
    }
    Ok(())
}

fn hash(content: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(content)
}

/// Adds the page's scripts and stylesheet, and returns its HTML, with `VERSION` in their addresses.
fn join_page(page: &str, files: &mut Files) -> Result<String> {
    let mut html = String::new();
    let mut styles = String::new();
    for line in text(files, &format!("{page}.html"))?.to_owned().lines() {
        let file_in = |tag| {
            let rest = line.trim_start().strip_prefix(tag)?;
            Some(rest.strip_prefix("\"/assets/")?.split_once('"')?.0)
        };
        if let Some(name) = file_in(r#"<link rel="stylesheet" href="#) {
            if styles.is_empty() {
                html += &line.replace(name, &format!("VERSION/joined/{page}.css"));
            }
            styles += text(files, name)?;
        } else if let Some(name) = file_in(r#"<script type="module" src="#) {
            let [first, rest] = script::join(name, &format!("./{page}-rest.js"), files)?;
            files.insert(format!("joined/{page}.js"), first.into());
            files.insert(format!("joined/{page}-rest.js"), rest.into());
            html += &line.replace(name, &format!("VERSION/joined/{page}.js"));
        } else {
            html += line;
        }
        html += "\n";
    }
    files.insert(format!("joined/{page}.css"), styles.into());
    Ok(html)
}

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=assets");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut files = Files::new();
    read_all(Path::new("assets"), "", &mut files)?;
    let pages = ["index", "embed"].map(|page| (page, join_page(page, &mut files)));
    let version = format!("v-{:x}", hash(&files));
    for (page, html) in pages {
        let html = html?.replace("VERSION", &version);
        files.insert(format!("joined/{page}.html"), html.into());
    }
    fs::write(out.join("version"), version)?;

    let mut entries = String::new();
    for (index, (name, content)) in files.iter().enumerate() {
        let plain = out.join(index.to_string());
        let packed = plain.with_extension("gz");
        fs::write(&plain, content)?;
        let mut encoder = GzEncoder::new(fs::File::create(&packed)?, Compression::best());
        encoder.write_all(content)?;
        encoder.finish()?;
        let tag = format!("W/\"{:x}\"", hash(content));
        entries += &format!(
            "Asset {{ name: {name:?}, tag: {tag:?}, plain: include_bytes!({plain:?}), gzipped: include_bytes!({packed:?}) }},\n"
        );
    }
    fs::write(out.join("assets.rs"), format!("&[{entries}]"))?;

    let paths: Vec<_> = text(&files, "routes.js")?
        .split("route(")
        .filter_map(|rest| Some(rest.trim_start().strip_prefix('"')?.split_once('"')?.0))
        .collect();
    Ok(fs::write(out.join("routes.rs"), format!("&{paths:?}"))?)
}
