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

/// What the pages are told of the site.
pub struct Site {
    /// Escaped for HTML.
    pub name: String,
    /// As a string of JSON.
    pub quoted_name: String,
    /// `GetSiteSettingsResponse`, escaped for HTML, which spares the client a call.
    pub json: String,
    /// HTML for the head, about the games and the page's [`Subject`].
    pub more_tags: String,
}

/// What a page is about, with the segment of its path that names it.
pub enum Subject<'a> {
    Game(&'a str),
    Player(&'a str),
}

impl<'a> Subject<'a> {
    pub fn at(path: &'a str) -> Option<Self> {
        let key = path.split('/').nth(2)?;
        let game = fits("/game/*", path).then_some(Self::Game(key));
        game.or(fits("/player/*", path).then_some(Self::Player(key)))
    }
}

struct Asset {
    name: &'static str,
    tag: &'static str,
    plain: &'static [u8],
    gzipped: &'static [u8],
}

static ASSETS: &[Asset] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

/// Changes with any of the files, so that those under `/assets/VERSION/` can be cached for good.
const VERSION: &str = include_str!(concat!(env!("OUT_DIR"), "/version"));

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
        // A page that was opened before an upgrade gets today's files, and may not keep them.
        let versioned = name
            .split_once('/')
            .filter(|(version, _)| version.starts_with("v-"));
        let mut response = file(versioned.map_or(name, |(_, name)| name), request, overrides);
        if versioned.is_some_and(|(version, _)| version == VERSION)
            && overrides.is_none()
            && response.status() != StatusCode::NOT_FOUND
        {
            response.headers_mut().insert(
                header::CACHE_CONTROL,
                HeaderValue::from_static("max-age=31536000, immutable"),
            );
        }
        return response;
    }
    match path {
        "/favicon.ico" => file("favicon.ico", request, overrides),
        // A service worker reaches only the paths below its own.
        "/sw.js" => file("sw.js", request, overrides),
        "/manifest.webmanifest" => manifest(overrides, site.await),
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
fn filled_in(
    name: &str,
    overrides: Option<&Path>,
    fill: impl FnOnce(String) -> String,
) -> Response<Bytes> {
    let mut response = file(name, &HeaderMap::new(), overrides);
    response.headers_mut().remove(header::ETAG);
    response.map(|text| fill(String::from_utf8_lossy(&text).into()).into())
}

fn page(name: &str, overrides: Option<&Path>, site: Option<Site>) -> Response<Bytes> {
    // The operator's own files may change at any time, and import others.
    let folder = if overrides.is_some() { "" } else { "joined/" };
    filled_in(&format!("{folder}{name}"), overrides, |html| {
        let Some(site) = site else { return html };
        let settings = format!(
            r#"<meta name="site" content="{}">{}"#,
            site.json, site.more_tags
        );
        html.replace("Turnstone", &site.name)
            .replace(r#"<meta name="site" content="">"#, &settings)
    })
}

fn manifest(overrides: Option<&Path>, site: Option<Site>) -> Response<Bytes> {
    filled_in("manifest.webmanifest", overrides, |json| match site {
        Some(site) => json.replace(r#""Turnstone""#, &site.quoted_name),
        None => json,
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
