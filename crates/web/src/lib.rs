//! Serves the browser client. Internal to Turnstone.

use std::path::{Path, PathBuf};

use bytes::Bytes;
use http::{HeaderMap, HeaderValue, Response, StatusCode, header};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    manifest-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

pub struct Settings {
    /// A file in this folder takes the place of the embedded one.
    pub overrides: Option<PathBuf>,
    /// Whose pages may frame a board. `*` means all.
    pub embed_origins: Vec<HeaderValue>,
}

/// What the pages are told of the site. Both are escaped for HTML.
pub struct Site {
    pub name: String,
    /// `GetSiteSettingsResponse`, which spares the client a call.
    pub json: String,
}

struct Asset {
    name: &'static str,
    tag: &'static str,
    plain: &'static [u8],
    gzipped: &'static [u8],
}

static ASSETS: &[Asset] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

/// The paths of `routes.js`, where `*` stands for one segment.
static ROUTES: &[&str] = include!(concat!(env!("OUT_DIR"), "/routes.rs"));

fn fits(route: &str, path: &str) -> bool {
    fn segments(path: &str) -> impl Iterator<Item = &str> {
        path.strip_suffix('/').unwrap_or(path).split('/')
    }
    // No id, name or slug has a dot, and a file's name does.
    let is_key = |given: &str| !given.is_empty() && !given.contains('.');
    let fits = |(wanted, given): (&str, &str)| wanted == given || wanted == "*" && is_key(given);
    segments(route).count() == segments(path).count()
        && segments(route).zip(segments(path)).all(fits)
}

/// A file for a path under `/assets/`, and otherwise the one page, which draws whatever the path names
/// or says that there is no such page. A board in a frame has a page of its own.
pub async fn answer(
    path: &str,
    request: &HeaderMap,
    settings: &Settings,
    site: impl Future<Output = Option<Site>>,
) -> Response<Bytes> {
    let overrides = settings.overrides.as_deref();
    if let Some(name) = path.strip_prefix("/assets/") {
        return file(name, request, overrides);
    }
    match path {
        "/favicon.ico" => file("favicon.ico", request, overrides),
        _ if fits("/embed/game/*", path) => embedded_board(settings, site.await),
        _ => {
            let mut response = page("index.html", overrides, site.await);
            if !ROUTES.iter().any(|route| fits(route, path)) {
                *response.status_mut() = StatusCode::NOT_FOUND;
            }
            response
        }
    }
}

/// It is never answered from a cache, which would keep old settings or an old policy.
fn page(name: &str, overrides: Option<&Path>, site: Option<Site>) -> Response<Bytes> {
    let mut response = file(name, &HeaderMap::new(), overrides);
    response.headers_mut().remove(header::ETAG);
    let Some(site) = site else { return response };
    response.map(|html| {
        let settings = format!(r#"<meta name="site" content="{}">"#, site.json);
        let named = String::from_utf8_lossy(&html).replace("Turnstone", &site.name);
        named
            .replace(r#"<meta name="site" content="">"#, &settings)
            .into()
    })
}

/// The only page that may be framed.
fn embedded_board(settings: &Settings, site: Option<Site>) -> Response<Bytes> {
    let mut response = page("embed.html", settings.overrides.as_deref(), site);
    let headers = response.headers_mut();
    let origins = settings.embed_origins.iter().flat_map(HeaderValue::to_str);
    let origins = origins.collect::<Vec<_>>().join(" ");
    let policy = POLICY.replace(
        "frame-ancestors 'none'",
        &format!("frame-ancestors {origins}"),
    );
    if let Ok(policy) = policy.try_into()
        && !origins.is_empty()
    {
        headers.insert(header::CONTENT_SECURITY_POLICY, policy);
    }
    response
}

fn file(name: &str, request: &HeaderMap, overrides: Option<&Path>) -> Response<Bytes> {
    let mut response = match (
        overrides.and_then(|folder| read(folder, name)),
        ASSETS.iter().find(|asset| asset.name == name),
    ) {
        (Some(content), _) => Response::new(content),
        (None, Some(asset)) => embedded(asset, request),
        (None, None) => return with_status(StatusCode::NOT_FOUND),
    };
    for (name, value) in [
        (header::CONTENT_TYPE, content_type(name)),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // An address may hold a code for resetting a password.
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
        (header::VARY, "accept-encoding"),
    ] {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

fn with_status(status: StatusCode) -> Response<Bytes> {
    let mut response = Response::default();
    *response.status_mut() = status;
    response
}

fn embedded(asset: &Asset, request: &HeaderMap) -> Response<Bytes> {
    let lists = |name, item: &str| {
        request
            .get(name)
            .and_then(|value| value.to_str().ok())
            .is_some_and(|list| list.split(',').any(|own| own.trim() == item))
    };
    let mut response = if lists(header::IF_NONE_MATCH, asset.tag) {
        with_status(StatusCode::NOT_MODIFIED)
    } else if lists(header::ACCEPT_ENCODING, "gzip") {
        let mut response = Response::new(asset.gzipped.into());
        response
            .headers_mut()
            .insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        response
    } else {
        Response::new(asset.plain.into())
    };
    response
        .headers_mut()
        .insert(header::ETAG, HeaderValue::from_static(asset.tag));
    response
}

/// Only a plain name can be read, so no path leads out of the folder.
fn read(folder: &Path, name: &str) -> Option<Bytes> {
    let is_plain = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && part
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    name.split('/')
        .all(is_plain)
        .then(|| std::fs::read(folder.join(name)).ok().map(Bytes::from))?
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("ico") => "image/x-icon",
        Some("webmanifest") => "application/manifest+json",
        _ => "application/octet-stream",
    }
}
