//! `turnstone ugi`, `turnstone match` and `turnstone connect`.

mod connect;
mod matches;
mod ugi;

use std::{fs, path::Path};

use crate::harness::turnstone;

/// The command of our own engine.
fn ours(options: &str) -> String {
    format!("{:?} ugi {options}", turnstone().get_program())
}

/// The command of an engine in a few lines of shell, which answers `go` with `action`. The words of
/// the last `position` are then its arguments, and its working folder is its own.
fn scripted(folder: &Path, name: &str, action: &str) -> String {
    let script = format!(
        "cd {folder:?}
         while read -r command rest; do
           case $command in
             ugi) printf 'id name {name}\\r\\nugiok\\r\\n' ;;
             isready) echo readyok ;;
             position) set -- $rest ;;
             go) {action} ;;
           esac
         done"
    );
    let path = folder.join(name);
    fs::write(&path, script).unwrap();
    format!("sh {path:?}")
}
