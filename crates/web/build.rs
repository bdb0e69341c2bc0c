//! Lists each file of `assets` with its compressed form and a tag that changes with its content, the
//! addresses of the client's pages, and the modules that the home page and a game's page need.

use std::{
    collections::BTreeSet,
    env,
    error::Error,
    fs,
    hash::{DefaultHasher, Hasher},
    io::Write,
    path::{Path, PathBuf},
};

use flate2::{Compression, write::GzEncoder};

/// These modules, and all that they import at once, as paths under `root`.
fn with_imports(root: &Path, first: &[&str]) -> Result<BTreeSet<String>, Box<dyn Error>> {
    let root = root.canonicalize()?;
    let mut pending: Vec<_> = first.iter().map(|name| root.join(name)).collect();
    let mut found = BTreeSet::new();
    while let Some(path) = pending.pop() {
        let path = path.canonicalize()?;
        if found.insert(
            path.strip_prefix(&root)?
                .to_string_lossy()
                .replace('\\', "/"),
        ) {
            let source = fs::read_to_string(&path)?;
            let imports = source
                .lines()
                .filter(|line| line.starts_with("import ") || line.starts_with("} from "));
            pending.extend(
                imports.filter_map(|line| Some(path.with_file_name(line.split('"').nth(1)?))),
            );
        }
    }
    Ok(found)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=assets");
    let root = env::current_dir()?.join("assets");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut pending = vec![root.clone()];
    let mut entries = Vec::new();
    let mut version = 0u64;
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
        hasher.write(name.as_bytes());
        // A sum, since a folder lists its files in no fixed order.
        version = version.wrapping_add(hasher.finish());
        let tag = format!("W/\"{:x}\"", hasher.finish());
        entries.push(format!("Asset {{ name: {name:?}, tag: {tag:?}, plain: include_bytes!({path:?}), gzipped: include_bytes!({packed:?}) }}"));
    }
    fs::write(out.join("version"), format!("v-{version:x}"))?;
    for page in ["home", "game"] {
        let modules = with_imports(&root, &["main.js", &format!("pages/{page}.js")])?;
        let link = |name| format!("<link rel=\"modulepreload\" href=\"/assets/{name}\">\n");
        fs::write(
            out.join(format!("{page}.html")),
            modules.iter().map(link).collect::<String>(),
        )?;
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
