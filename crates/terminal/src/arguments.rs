use turnstone_engine::Level;
use turnstone_rules_core::{Color, Variant};

use crate::terms;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long, default_value = Variant::DEFAULT.slug(), help = Variant::choices())]
    pub(crate) variant: Variant,
    /// Your side, black or white. Unless given it is black, or by lot on a server
    #[arg(long, alias = "colour", value_parser = terms::color)]
    pub(crate) color: Option<Color>,
    /// How well the computer plays, from 1 to 5
    #[arg(long, default_value = "2", conflicts_with = "server")]
    pub(crate) level: Level,
    /// Where to start, if not at the beginning
    #[arg(long, value_name = "TEXT", conflicts_with = "server")]
    pub(crate) position: Option<String>,
    /// Play on this server, such as http://127.0.0.1:8080. TURNSTONE_TOKEN logs in without a name
    #[arg(long, value_name = "URL")]
    pub(crate) server: Option<String>,
    /// Your name on the server. The password is asked for, or taken from TURNSTONE_PASSWORD
    #[arg(long, requires = "server")]
    pub(crate) name: Option<String>,
    /// Make a new account
    #[arg(long, requires = "server")]
    pub(crate) register: bool,
}
