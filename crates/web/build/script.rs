//! Joins modules into two scripts, since HTTP/1.1 fetches only six files at a time.
//!
//! A real bundler would add minutes to the first build. This one reads lines as Biome writes them, and fails
//! on a form of `import` or `export` that would not keep its meaning.

use std::collections::BTreeMap;

use crate::files::{Files, Result, text};

/// The pages that must be usable soonest. The others are in the second script.
const FIRST_PAGES: [&str; 2] = ["pages/home.js", "pages/game.js"];

/// Each module is a function, which runs when it is first imported and returns its exports.
const LOADER: &str = r#"const $exports = {};
const $load = (name) => ($exports[name] ??= $modules[name]());
async function $import(name) {
  if (!$modules[name]) Object.assign($modules, (await import($rest)).default($load, $import));
  return $load(name);
}"#;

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
        if line.contains("import.meta") {
            return Err(unsupported().into());
        }
        let mut rest = line.as_str();
        while let Some((before, call)) = rest.split_once("import(") {
            let literal = call.strip_prefix('"').and_then(|call| call.split_once('"'));
            let whole = literal.filter(|(_, after)| after.starts_with(')'));
            let (path, after) = whole.ok_or_else(unsupported)?;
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

fn object<'a>(modules: impl IntoIterator<Item = (&'a String, &'a Module)>) -> String {
    let define = |(name, module): (_, &Module)| format!("{name:?}() {{\n{}\n}},\n", module.code);
    format!(
        "{{\n{}}}",
        modules.into_iter().map(define).collect::<String>()
    )
}

/// The script that starts `main`, and the one with all else that it may ever import, which it fetches from `rest_url`.
pub fn join(main: &str, rest_url: &str, files: &Files) -> Result<[String; 2]> {
    let mut all = BTreeMap::new();
    let mut next = Some(main.to_owned());
    while let Some(name) = next {
        add(&name, &[], files, &mut all)?;
        let mut wanted = all.values().flat_map(|module| &module.later_imports);
        next = wanted.find(|name| !all.contains_key(*name)).cloned();
    }
    let mut first = BTreeMap::new();
    for name in FIRST_PAGES
        .into_iter()
        .chain([main])
        .filter(|&name| all.contains_key(name))
    {
        add(name, &[], files, &mut first)?;
    }
    let rest = object(all.iter().filter(|(name, _)| !first.contains_key(*name)));
    let first = object(&first);
    Ok([
        format!(
            "const $modules = {first};\nconst $rest = {rest_url:?};\n{LOADER}\n$load({main:?});\n"
        ),
        format!("export default ($load, $import) => ({rest});\n"),
    ])
}
