//! An OpenAPI 3.1 description of the unary RPCs as JSON, made from the protos' descriptors.

mod schemas;

use std::sync::LazyLock;

use bytes::Bytes;
use http::{HeaderMap, Response};
use serde_json::{Map, Value, json};
use tonic::body::Body;
use turnstone_api::v1::Access;
use turnstone_rpc::catalog::{self, DESCRIPTORS, Method};

use crate::{compression::Coding, connect};
use schemas::{comment, reference};

pub const PATH: &str = "/openapi.json";
const PACKAGE: &str = "turnstone.v1";
const INTRODUCTION: &str = "Turnstone's unary RPCs, as JSON over the Connect protocol. The streams need gRPC, \
gRPC-Web or Connect's envelopes, so they are not listed. A reply leaves out each field that is at its default.";

pub async fn answer(request: &HeaderMap) -> Response<Body> {
    static DOCUMENT: LazyLock<Bytes> = LazyLock::new(|| document().to_string().into());
    turnstone_scheduler::mark_heavy().await;
    let accepted = Coding::accepted(request, "accept-encoding");
    connect::whole_response(DOCUMENT.clone(), "application/json", accepted)
}

fn document() -> Value {
    let mut paths = Map::new();
    let mut tags = Vec::new();
    for service in DESCRIPTORS
        .services()
        .filter(|each| each.package_name() == PACKAGE)
    {
        let description = comment(&service.parent_file(), service.path());
        tags.push(json!({ "name": service.name(), "description": description }));
        let methods = service.methods().filter(|each| !each.is_server_streaming());
        let methods = methods
            .filter_map(|each| catalog::find(&format!("/{}/{}", service.full_name(), each.name())));
        paths.extend(
            methods.map(|method| (method.uri.to_string(), json!({ "post": operation(method) }))),
        );
    }
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Turnstone", "version": env!("CARGO_PKG_VERSION"), "description": INTRODUCTION },
        "servers": [{ "url": "/" }],
        "tags": tags,
        "paths": paths,
        "components": {
            "schemas": schemas::of_package(PACKAGE),
            "securitySchemes": {
                "bearer": { "type": "http", "scheme": "bearer", "description": "A player's token, or a service key." },
            },
        },
    })
}

fn operation(method: &Method) -> Value {
    let rpc = &method.descriptor;
    let content = |name: &str| json!({ "application/json": { "schema": reference(name) } });
    json!({
        "operationId": rpc.name(),
        "tags": [rpc.parent_service().name()],
        "description": comment(&rpc.parent_file(), rpc.path()),
        "security": match method.access {
            Access::Anyone => json!([{}, { "bearer": [] }]),
            _ => json!([{ "bearer": [] }]),
        },
        "requestBody": { "required": true, "content": content(rpc.input().name()) },
        "responses": {
            "200": { "description": "The reply.", "content": content(rpc.output().name()) },
            "default": { "description": "An error.", "content": content(schemas::ERROR) },
        },
    })
}
