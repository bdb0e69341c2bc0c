//! Joins modules into one script, since HTTP/1.1 fetches only six files at a time.
//!
//! A real bundler would add minutes to the first build. This one reads lines as Biome writes them, and fails
//! on a form of `import` or `export` that would not keep its meaning.

use std::collections::BTreeMap;

use crate::{Files, Result, text};

/// Each module is a function, which runs when it is first imported and returns its exports.
const LOADER: &str = "const $exports = {};
const $load = (name) => ($exports[name] ??= $modules[name]());
const $import = async (name) => $load(name);";

struct Module {
    code: String,
    /// Those that it needs before it runs.
    imports: Vec<String>,
    later_imports: Vec<String>,
}

/// `relative` as a path under `assets`.
fn resolve(importer: &str, relative: &str) -> String {
    let mut path: Vec<_> = importer.split('/').collect();
    path.pop();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}

fn exported_name(declaration: &str) -> Option<&str> {
    let kinds = [
        "const ",
        "class ",
        "function ",
        "async function ",
        "async function* ",
    ];
    let rest = kinds
        .iter()
        .find_map(|kind| declaration.strip_prefix(kind))?;
    rest.split([' ', '('])
        .next()
        .filter(|name| !name.starts_with(['{', '[']))
}

fn translate(name: &str, source: &str) -> Result<Module> {
    let mut module = Module {
        code: String::new(),
        imports: Vec::new(),
        later_imports: Vec::new(),
    };
    let mut exports = Vec::new();
    let mut lines = source.lines();
    while let Some(first) = lines.next() {
        let unsupported = || format!("{name}: cannot join `{first}`");
        let mut line = first.to_owned();
        let mut read_until = |line: &mut String, end: &str| {
            while !line.contains(end) {
                *line += lines.next().ok_or_else(unsupported)?;
            }
            Ok::<_, String>(())
        };
        // These hold the types, which no browser needs.
        if first.trim_start().starts_with("/**") {
            read_until(&mut line, "*/")?;
            line = line.split_once("*/").unwrap_or_default().1.into();
        } else if first.starts_with("import ") {
            read_until(&mut line, "\";")?;
            let (names, path) = line["import ".len()..]
                .split_once('"')
                .ok_or_else(unsupported)?;
            let path = resolve(name, path.trim_end_matches("\";"));
            line = match names.strip_suffix(" from ") {
                None => format!("$load({path:?});"),
                Some(names) if names.starts_with('{') => {
                    format!("const {} = $load({path:?});", names.replace(" as ", ": "))
                }
                Some(_) => return Err(unsupported().into()),
            };
            module.imports.push(path);
        } else if let Some(declaration) = first.strip_prefix("export ") {
            exports.push(exported_name(declaration).ok_or_else(unsupported)?);
            line = declaration.into();
        }
        let mut rest = line.as_str();
        while let Some((before, call)) = rest.split_once("import(\"") {
            let (path, after) = call.split_once('"').ok_or_else(unsupported)?;
            let path = resolve(name, path);
            module.code += &format!("{before}$import({path:?}");
            module.later_imports.push(path);
            rest = after;
        }
        module.code += rest;
        module.code += "\n";
    }
    module.code += &format!("return {{ {} }};", exports.join(", "));
    Ok(module)
}

/// Adds `name` after all that it imports at once. `importers` have led to it.
fn add(
    name: &str,
    importers: &[&str],
    files: &Files,
    modules: &mut BTreeMap<String, Module>,
) -> Result<()> {
    if importers.contains(&name) {
        return Err(format!("these import each other: {}", importers.join(", ")).into());
    }
    if !modules.contains_key(name) {
        let module = translate(name, text(files, name)?)?;
        for import in &module.imports {
            add(import, &[importers, &[name]].concat(), files, modules)?;
        }
        modules.insert(name.into(), module);
    }
    Ok(())
}

/// `first`, with all that it may ever import.
pub fn join(first: &str, files: &Files) -> Result<String> {
    let mut modules = BTreeMap::new();
    let mut next = Some(first.to_owned());
    while let Some(name) = next {
        add(&name, &[], files, &mut modules)?;
        let mut wanted = modules.values().flat_map(|module| &module.later_imports);
        next = wanted.find(|name| !modules.contains_key(*name)).cloned();
    }
    let define =
        |(name, module): (&String, &Module)| format!("{name:?}() {{\n{}\n}},\n", module.code);
    let modules: String = modules.iter().map(define).collect();
    Ok(format!(
        "const $modules = {{\n{modules}}};\n{LOADER}\n$load({first:?});\n"
    ))
}
