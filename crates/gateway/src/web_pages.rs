//! The web client's files, and what its pages are told of the site.

use std::net::IpAddr;

use http::{Response, request::Parts};
use http_body_util::Full;
use prost::Message;
use prost_reflect::DynamicMessage;
use tonic::body::Body;
use turnstone_api::v1::{GetSiteSettingsRequest, GetSiteSettingsResponse};
use turnstone_domain::text::escape;
use turnstone_rpc::{Rpc, catalog};

use crate::Gateway;

/// As the API would write it.
pub(crate) fn json_reply<R: Rpc>(reply: &impl Message) -> Option<String> {
    let descriptor = catalog::of::<R>().descriptor.output();
    serde_json::to_string(&DynamicMessage::decode(descriptor, &*reply.encode_to_vec()).ok()?).ok()
}

impl Gateway {
    pub(crate) async fn serve_web(&self, request: Parts, address: IpAddr) -> Response<Body> {
        let site = self.site_for_pages(&request, address);
        let response =
            turnstone_web::answer(request.uri.path(), &request.headers, &self.0.web, site).await;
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
        Some(turnstone_web::Site {
            name: escape(&settings.name),
            quoted_name: serde_json::to_string(&settings.name).ok()?,
            json: escape(&json_reply::<GetSiteSettingsRequest>(&response)?),
            subject_tags: self
                .tags_of_subject(request, address)
                .await
                .unwrap_or_default(),
        })
    }
}
