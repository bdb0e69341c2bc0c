//! Markdown as HTML that is safe to put in a page, whoever wrote it.

use pulldown_cmark::{CowStr, Event, LinkType, Options, Parser, Tag, TagEnd, html};

pub fn render(markdown: &str) -> String {
    let events = Parser::new_ext(
        markdown,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
    )
    .map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        // An image would be fetched from elsewhere, and tell that host who is reading.
        Event::Start(
            Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            }
            | Tag::Image {
                link_type,
                dest_url,
                title,
                id,
            },
        ) => {
            let dest_url = if link_type == LinkType::Email || is_safe(&dest_url) {
                dest_url
            } else {
                CowStr::Borrowed("#")
            };
            Event::Start(Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            })
        }
        Event::End(TagEnd::Image) => Event::End(TagEnd::Link),
        // Alignment is written as a style attribute, which a strict content policy refuses.
        Event::Start(Tag::Table(columns)) => Event::Start(Tag::Table(vec![
                pulldown_cmark::Alignment::None;
                columns.len()
            ])),
        other => other,
    });
    let mut rendered = String::new();
    html::push_html(&mut rendered, events);
    rendered
}

fn is_safe(url: &str) -> bool {
    let url = url.to_ascii_lowercase();
    ["https://", "http://", "mailto:", "/", "#"]
        .iter()
        .any(|start| url.starts_with(start))
}

#[cfg(test)]
mod tests {
    use turnstone_domain::text::escape;

    use super::render;

    #[test]
    fn a_character_that_xml_bars_cannot_reach_the_feed_as_an_entity() {
        let html = render("a&#1;&#xb;&#x1f;&#xffff;b");
        assert_eq!(escape(&html), "&lt;p&gt;ab&lt;/p&gt;\n");
    }

    #[test]
    fn markup_stays_text_and_only_plain_links_survive() {
        for (markdown, expected) in [
            (
                "**a** <img src=x onerror=y>",
                "<strong>a</strong> &lt;img src=x onerror=y&gt;",
            ),
            ("<script>x</script>", "&lt;script&gt;x&lt;/script&gt;"),
            (
                "[a](JavaScript:x) <javascript:x>",
                r##"<a href="#">a</a> <a href="#">javascript:x</a>"##,
            ),
            (
                "[a](&#106;avascript:x) [b](data:text/html,x)",
                r##"<a href="#">a</a> <a href="#">b</a>"##,
            ),
            (
                r#"![a](https://example.org/"x)"#,
                r#"<a href="https://example.org/%22x">a</a>"#,
            ),
            ("[a](/rules)", r#"<a href="/rules">a</a>"#),
        ] {
            assert_eq!(render(markdown), format!("<p>{expected}</p>\n"));
        }
    }
}
