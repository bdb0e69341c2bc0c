//! The build script's joiner. The browser tests run what it makes of the real client.

#![cfg(test)]

#[path = "../build/files.rs"]
mod files;
#[path = "../build/script.rs"]
mod script;

fn join(modules: &[(&str, &str)]) -> Result<[String; 2], String> {
    let files = modules
        .iter()
        .map(|&(name, code)| (name.into(), code.into()));
    script::join("main.js", "./rest.js", &files.collect()).map_err(|error| error.to_string())
}

#[test]
fn a_module_that_is_imported_later_goes_into_the_second_script() {
    let [first, rest] = join(&[
        ("main.js", "import {\n  a as b,\n} from \"./ui/a.js\";"),
        ("ui/a.js", "export const a = () => import(\"../late.js\");"),
        ("late.js", "/** @type {1} */\nexport function late() {}"),
        ("unused.js", "export const unused = 1;"),
    ])
    .unwrap();
    assert!(first.contains("const {  a: b,} = $load(\"ui/a.js\");"));
    assert!(first.contains("const a = () => $import(\"late.js\");\nreturn { a };"));
    assert!(rest.contains("\"late.js\"() {\n\nfunction late() {}\nreturn { late };"));
    assert!(!first.contains("late()") && !(first + &rest).contains("unused"));
}

#[test]
fn a_form_that_would_change_its_meaning_is_refused() {
    for line in [
        "import all from \"./other.js\";",
        "import * as all from \"./other.js\";",
        "export let changing = 1;",
        "export default 1;",
        "export const { a } = {};",
        "export { a } from \"./other.js\";",
        "const here = import.meta.url;",
        "import(name);",
        "import(\"./\" + name);",
    ] {
        let refusal = join(&[("main.js", line), ("other.js", "")]).unwrap_err();
        assert_eq!(refusal, format!("main.js: cannot join `{line}`"));
    }
}

#[test]
fn a_circle_or_a_missing_module_is_named() {
    let main = ("main.js", "import \"./other.js\";");
    assert_eq!(join(&[main]).unwrap_err(), "there is no other.js");
    assert_eq!(
        join(&[main, ("other.js", "import \"./main.js\";")]).unwrap_err(),
        "these import each other: main.js, other.js"
    );
}
