//! `TURNSTONE_X_FILE` names a file that holds the secret `TURNSTONE_X`.

use std::{env, fs::File, io::Read, path::Path};

use anyhow::{Context, ensure};
use clap::{Arg, Command};

const SECRETS: [&str; 5] = [
    "TURNSTONE_CLUSTER_SECRET",
    "TURNSTONE_DATABASE_URL",
    "TURNSTONE_OIDC_CLIENT_SECRET",
    "TURNSTONE_REDIS_URL",
    "TURNSTONE_SMTP_URL",
];
const LARGEST_FILE: u64 = 64 << 10;

/// Makes each file's text the default of the options that take its variable, so a flag still wins.
pub fn apply(mut command: Command) -> anyhow::Result<Command> {
    for variable in SECRETS {
        let Some(path) = env::var_os(format!("{variable}_FILE")).filter(|path| !path.is_empty())
        else {
            continue;
        };
        ensure!(
            env::var_os(variable).is_none(),
            "set {variable} or {variable}_FILE, not both"
        );
        let path = Path::new(&path);
        let secret = read(path)
            .with_context(|| format!("cannot use {variable}_FILE, {}", path.display()))?;
        command = with_default(command, variable, &secret);
    }
    Ok(command)
}

fn read(path: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(LARGEST_FILE + 1)
        .read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= LARGEST_FILE, "it is over 64 KiB");
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(
        !is_malformed && !text.contains('\0'),
        "it is not UTF-8 text"
    );
    let secret = text.trim();
    ensure!(!secret.is_empty(), "it is empty");
    ensure!(!secret.contains(['\n', '\r']), "it has more than one line");
    Ok(secret.to_owned())
}

fn with_default(command: Command, variable: &str, secret: &str) -> Command {
    let fill = |option: Arg| match option.get_env().is_some_and(|name| name == variable) {
        true => option
            .default_value(secret.to_owned())
            .hide_default_value(true)
            .required(false),
        false => option,
    };
    command
        .mut_args(fill)
        .mut_subcommands(|command| with_default(command, variable, secret))
}
