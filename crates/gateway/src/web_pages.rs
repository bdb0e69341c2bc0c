//! The web client's files, and what its pages are told of the site.

use http::{HeaderMap, Response};
use http_body_util::Full;
use prost::Message;
use prost_reflect::DynamicMessage;
use tonic::body::Body;
use turnstone_api::v1::{GetSiteSettingsRequest, GetSiteSettingsResponse};
use turnstone_domain::text::escape;
use turnstone_rpc::catalog;

use crate::Gateway;

impl Gateway {
    pub(crate) async fn serve_web(&self, path: &str, headers: &HeaderMap) -> Response<Body> {
        let response =
            turnstone_web::answer(path, headers, &self.0.web, self.site_for_pages()).await;
        response.map(|body| Body::new(Full::new(body)))
    }

    async fn site_for_pages(&self) -> Option<turnstone_web::Site> {
        let (settings, needs_admin) = self.0.site.known().await?;
        let response = GetSiteSettingsResponse {
            settings: Some((**settings).clone()),
            needs_admin,
        };
        let descriptor = catalog::of::<GetSiteSettingsRequest>().descriptor.output();
        let message = DynamicMessage::decode(descriptor, &*response.encode_to_vec()).ok()?;
        Some(turnstone_web::Site {
            name: escape(&settings.name),
            quoted_name: serde_json::to_string(&settings.name).ok()?,
            json: escape(&serde_json::to_string(&message).ok()?),
        })
    }
}
