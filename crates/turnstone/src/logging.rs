use std::io::{IsTerminal, stderr};

use tracing::Level;
use tracing_subscriber::{
    Layer, filter::Targets, fmt, layer::SubscriberExt, util::SubscriberInitExt,
};

use crate::Settings;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    /// One object a line
    Json,
}

/// Sends the traces that are still waiting when it is dropped.
pub struct Guard {
    #[cfg(feature = "otel")]
    _traces: Option<crate::traces::Exporter>,
}

pub fn start(settings: &Settings) -> anyhow::Result<Guard> {
    // Libraries stay at warnings, since their debug output holds headers and SQL parameters.
    let shown = Targets::new()
        .with_default(settings.log_level.min(Level::WARN))
        .with_target("turnstone", settings.log_level);
    let lines = fmt::layer().with_writer(stderr);
    let lines = match settings.log_format {
        LogFormat::Text => lines
            .with_ansi(stderr().is_terminal())
            .with_target(false)
            .boxed(),
        LogFormat::Json => lines
            .json()
            .flatten_event(true)
            .with_span_list(false)
            .boxed(),
    };
    let subscriber = tracing_subscriber::registry().with(lines.with_filter(shown));

    #[cfg(feature = "otel")]
    let traces = crate::traces::Exporter::from_environment(&settings.services)?;
    #[cfg(feature = "otel")]
    let subscriber = subscriber.with(traces.as_ref().map(crate::traces::Exporter::layer));
    subscriber.try_init()?;

    if !cfg!(feature = "otel") && std::env::var_os("OTEL_EXPORTER_OTLP_ENDPOINT").is_some() {
        tracing::warn!("this build sends no traces; build it with `--features otel`");
    }
    Ok(Guard {
        #[cfg(feature = "otel")]
        _traces: traces,
    })
}
