//! A mail in the site's own name and colours.

use std::fmt::Write;

use turnstone_domain::{SiteSettings, text::escape};

const USUAL_ACCENT: &str = "#555555";

pub fn signed(body: &str, site: &SiteSettings) -> String {
    format!("{body}\n-- \n{}\n", site.name)
}

/// `None` if plain text shows as much.
pub fn html(body: &str, site: &SiteSettings, public_url: &str) -> Option<String> {
    if site.accent_color.is_empty() && site.logo_path.is_empty() {
        return None;
    }
    let accent = escape(
        Some(&*site.accent_color)
            .filter(|color| !color.is_empty())
            .unwrap_or(USUAL_ACCENT),
    );
    let mut html = format!(
        r#"<!doctype html><div style="font-family:sans-serif;max-width:36em"><h2 style="border-bottom:4px solid {accent};padding-bottom:8px">"#
    );
    if !site.logo_path.is_empty() {
        let logo = escape(&format!("{public_url}{}", site.logo_path));
        let _ = write!(
            html,
            r#"<img src="{logo}" alt="" height="32" style="vertical-align:middle"> "#
        );
    }
    let _ = writeln!(html, "{}</h2>", escape(&site.name));
    for line in body.lines() {
        let text = escape(line);
        let is_link = line
            .strip_prefix(public_url)
            .is_some_and(|path| path.starts_with('/') && !path.contains(' '));
        let _ = match is_link {
            true => writeln!(html, r#"<a href="{text}">{text}</a><br>"#),
            false => writeln!(html, "{text}<br>"),
        };
    }
    Some(html + "</div>\n")
}
