//! What a chat program finds at a link to a game or a player.

use turnstone_api::v1;

use crate::harness::*;

fn property<'a>(page: &'a str, name: &str) -> Option<&'a str> {
    page.split_once(&format!("\"{name}\" content=\""))?
        .1
        .split('"')
        .next()
}

#[tokio::test]
async fn a_link_unfurls_with_a_picture_unless_the_site_is_private() {
    let site = Site::start(BackEnd::Embedded);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    call!(ada.profiles().update_profile(UpdateProfileRequest {
        display_name: "\"><b>Turnstone".to_owned()
    }))
    .await
    .unwrap();
    let get = async |path: &str| plain_http::send(&site.url, "GET", path, &[], "").await;
    let page = async |path: &str| String::from_utf8(get(path).await.body.into()).unwrap();
    let picture = async |page: &str| {
        let url = property(page, "og:image").unwrap().replace("&amp;", "&");
        let answer = get(url.strip_prefix(&site.url).unwrap()).await;
        assert_eq!(answer.headers["content-type"], "image/png");
        assert!(answer.body.starts_with(b"\x89PNG"));
        answer.body
    };
    let without_games = picture(&page("/player/bob").await).await;
    let mut table = ada.host(&bob, None, false).await;
    let path = format!("/game/{}", table.game.id);
    let running = page(&path).await;
    assert_eq!(
        property(&running, "og:title"),
        Some("&quot;&gt;&lt;b&gt;Turnstone against bob")
    );
    assert!(
        property(&running, "game")
            .unwrap()
            .contains(&table.game.position)
            && !running.contains("<b>")
    );
    assert!(
        property(&running, "variants")
            .unwrap()
            .contains("VARIANT_REVERSI")
    );
    let at_the_start = picture(&running).await;

    table.lose(&ada).await;
    let ended = page(&path).await;
    assert_eq!(
        property(&ended, "og:description"),
        Some("Breakthrough. bob won.")
    );
    let at_the_end = picture(&ended).await;
    assert!(at_the_end != at_the_start && at_the_end != without_games);
    assert_eq!(picture(&page("/player/BOB").await).await, at_the_end);
    assert_eq!(property(&page("/game/nothing").await, "og:title"), None);

    let private = v1::SiteSettings {
        is_private: true,
        ..Default::default()
    };
    site.make_admin("admin")
        .await
        .set_site(private, &[])
        .await
        .unwrap();
    eventually("the game is hidden", async || {
        (!page(&path).await.contains("bob")).then_some(())
    })
    .await;
    assert_eq!(property(&page("/player/bob").await, "og:title"), None);
    assert_eq!(
        get(&format!("/preview.png?game_id={}", table.game.id))
            .await
            .status,
        401
    );
}
