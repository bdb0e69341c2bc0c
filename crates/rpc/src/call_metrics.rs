//! An RPC's counters and timings. Each is looked up once, since that costs more than to record a call.

use std::{sync::OnceLock, time::Duration};

use metrics::{Counter, Histogram};
use tonic::Code;

use crate::mesh::code_name;

const CODES: usize = Code::Unauthenticated as usize + 1;

/// Where a call is measured.
#[derive(Clone, Copy)]
pub enum Layer {
    Gateway,
    Service,
}

impl Layer {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Gateway => "gateway",
            Self::Service => "service",
        }
    }
}

/// The recorder must be installed before the first call.
#[derive(Default)]
pub(crate) struct CallMetrics([AtLayer; 2]);

#[derive(Default)]
struct AtLayer {
    calls: [OnceLock<Counter>; CODES],
    seconds: OnceLock<Histogram>,
}

impl CallMetrics {
    pub(crate) fn record(&self, layer: Layer, rpc: &'static str, code: Code, took: Duration) {
        let AtLayer { calls, seconds } = &self.0[layer as usize];
        let layer = layer.name();
        let counter = || metrics::counter!("turnstone_calls_total", "layer" => layer, "rpc" => rpc, "code" => code_name(code));
        calls[code as usize].get_or_init(counter).increment(1);
        let histogram =
            || metrics::histogram!("turnstone_call_seconds", "layer" => layer, "rpc" => rpc);
        seconds.get_or_init(histogram).record(took);
    }
}
