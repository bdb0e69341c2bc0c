//! The web client's files, and what its pages are told of the site.

use std::{net::IpAddr, time::Duration};

use http::{HeaderValue, Response, header, request::Parts};
use http_body_util::Full;
use moka::sync::Cache;
use prost::Message;
use prost_reflect::DynamicMessage;
use tonic::body::Body;
use turnstone_api::v1::{GetSiteSettingsRequest, GetSiteSettingsResponse, ListVariantsRequest};
use turnstone_domain::text::escape;
use turnstone_rpc::{Mesh, Rpc, catalog};

use crate::{Gateway, compression::Coding};

/// The games' descriptions, without which no page can draw a board.
pub(crate) struct VariantsTag(Cache<(), String>);

impl Default for VariantsTag {
    fn default() -> Self {
        Self(
            Cache::builder()
                .time_to_live(Duration::from_mins(1))
                .build(),
        )
    }
}

impl VariantsTag {
    async fn get(&self, mesh: &Mesh) -> Option<String> {
        if let Some(tag) = self.0.get(&()) {
            return Some(tag);
        }
        let reply = mesh
            .call_within(Duration::from_secs(1), ListVariantsRequest {})
            .await
            .ok()?;
        let json = escape(&json_reply::<ListVariantsRequest>(&reply)?);
        Some(self.0.get_with((), || {
            format!("<meta name=\"variants\" content=\"{json}\">\n")
        }))
    }
}

/// As the API would write it.
pub(crate) fn json_reply<R: Rpc>(reply: &impl Message) -> Option<String> {
    let descriptor = catalog::of::<R>().descriptor.output();
    serde_json::to_string(&DynamicMessage::decode(descriptor, &*reply.encode_to_vec()).ok()?).ok()
}

impl Gateway {
    pub(crate) async fn serve_web(&self, request: Parts, address: IpAddr) -> Response<Body> {
        let site = self.site_for_pages(&request, address);
        let mut response =
            turnstone_web::answer(request.uri.path(), &request.headers, &self.0.web, site).await;
        // The other files were packed by the build. A page holds no secret that its size could give away.
        let is_page = response
            .headers()
            .get(header::CONTENT_TYPE)
            .is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
        if is_page
            && !response.headers().contains_key(header::CONTENT_ENCODING)
            && let Some(packed) =
                Coding::accepted(&request.headers, "accept-encoding").pack(response.body())
        {
            *response.body_mut() = packed;
            response
                .headers_mut()
                .insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        }
        response.map(|body| Body::new(Full::new(body)))
    }

    async fn site_for_pages(
        &self,
        request: &Parts,
        address: IpAddr,
    ) -> Option<turnstone_web::Site> {
        let (settings, needs_admin) = self.0.site.known().await?;
        let response = GetSiteSettingsResponse {
            settings: Some((**settings).clone()),
            needs_admin,
        };
        let tags = tokio::join!(
            self.0.variants_tag.get(&self.0.mesh),
            self.tags_of_subject(request, address)
        );
        Some(turnstone_web::Site {
            name: escape(&settings.name),
            quoted_name: serde_json::to_string(&settings.name).ok()?,
            json: escape(&json_reply::<GetSiteSettingsRequest>(&response)?),
            more_tags: [tags.0, tags.1].into_iter().flatten().collect(),
        })
    }
}
