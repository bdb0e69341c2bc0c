//! OpenTelemetry traces over OTLP/gRPC, set up by the standard `OTEL_*` variables.

use opentelemetry::{global, trace::TracerProvider};
use opentelemetry_otlp::SpanExporter;
use opentelemetry_sdk::{Resource, propagation::TraceContextPropagator, trace::SdkTracerProvider};
use tracing::{Level, Subscriber};
use tracing_subscriber::{Layer, filter::Targets, registry::LookupSpan};
use turnstone_rpc::Role;

pub struct Exporter(SdkTracerProvider);

impl Exporter {
    pub fn from_environment(roles: &[Role]) -> anyhow::Result<Option<Self>> {
        if std::env::var_os("OTEL_EXPORTER_OTLP_ENDPOINT").is_none() {
            return Ok(None);
        }
        let name = std::env::var("OTEL_SERVICE_NAME").unwrap_or_else(|_| match roles {
            [role] => format!("turnstone-{role}"),
            _ => "turnstone".to_owned(),
        });
        global::set_text_map_propagator(TraceContextPropagator::new());
        let provider = SdkTracerProvider::builder()
            .with_resource(Resource::builder().with_service_name(name).build())
            .with_batch_exporter(SpanExporter::builder().with_tonic().build()?);
        Ok(Some(Self(provider.build())))
    }

    pub fn layer<S: Subscriber + for<'a> LookupSpan<'a>>(&self) -> impl Layer<S> + use<S> {
        let layer = tracing_opentelemetry::layer().with_tracer(self.0.tracer("turnstone"));
        layer.with_filter(Targets::new().with_target("turnstone", Level::INFO))
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        let _ = self
            .0
            .shutdown_with_timeout(std::time::Duration::from_secs(1));
    }
}
