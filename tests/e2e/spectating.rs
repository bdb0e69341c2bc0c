//! Finding a game to watch, who is watching it, and what a replay needs.

use turnstone_api::v1::{self, Attendance};

use crate::harness::*;

on_both_back_ends!(live_games_are_listed_while_they_run_unless_a_player_hides);

async fn hide(player: &Player) {
    let preferences = v1::Preferences {
        hide_presence: Some(true),
        ..Default::default()
    };
    call!(
        player
            .profiles()
            .update_preferences(UpdatePreferencesRequest {
                preferences: preferences
            })
    )
    .await
    .unwrap();
}

async fn live_games_are_listed_while_they_run_unless_a_player_hides(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, cai] = site.register(["ada", "bob", "cai"]).await;
    let visitor = site.visitor();
    let first = ada.host(&bob, per_move(600), false).await.game.id;
    bob.host(&cai, per_move(4 * 3600), false).await;
    let second = ada.host(&cai, per_move(600), false).await.game.id;
    let listed = async |variant: v1::Variant| {
        let (mut ids, mut token) = (Vec::new(), String::new());
        loop {
            let page = call!(visitor.games().list_live_games(ListLiveGamesRequest {
                variant: variant,
                page_size: 1,
                page_token: token
            }))
            .await
            .unwrap();
            ids.extend(page.games.into_iter().map(|game| game.id));
            token = page.next_page_token;
            if token.is_empty() {
                return ids;
            }
        }
    };
    let playing = async || {
        let asked = call!(visitor.games().list_playing_now(ListPlayingNowRequest {
            player_ids: [&ada, &bob, &cai].map(|player| player.id.clone())
        }));
        let found = asked.await.unwrap().players;
        [&ada, &bob, &cai].map(|player| {
            Some(
                found
                    .iter()
                    .find(|each| each.player_id == player.id)?
                    .game_id
                    .clone(),
            )
        })
    };
    assert_eq!(listed(v1::Variant::Unspecified).await, [&*second, &*first]);
    assert!(listed(v1::Variant::Reversi).await.is_empty());
    assert_eq!(
        playing().await,
        [&second, &first, &second].map(|id| Some(id.clone()))
    );

    hide(&bob).await;
    ada.resign(&second).await.unwrap();
    eventually("none is listed", async || {
        listed(v1::Variant::Breakthrough)
            .await
            .is_empty()
            .then_some(())
    })
    .await;
    assert_eq!(playing().await, [None, None, None]);
}

#[tokio::test]
async fn players_see_whether_the_other_is_here_and_everyone_how_many_watch() {
    let site = Site::with_movable_clock(BackEnd::Embedded).await;
    let [ada, bob, cai] = site.register(["ada", "bob", "cai"]).await;
    let game_id = &ada.host(&bob, None, false).await.game.id;
    let attend = async |client: &turnstone_client::Client| {
        let seen = call!(
            client
                .games()
                .attend_game(AttendGameRequest { game_id: game_id })
        )
        .await
        .unwrap();
        (seen.watcher_count, seen.opponent())
    };
    assert_eq!(attend(&ada).await, (0, Attendance::Unspecified));
    assert_eq!(attend(&bob).await, (0, Attendance::Here));
    for _ in 0..2 {
        attend(&site.visitor()).await;
        assert_eq!(attend(&cai).await, (2, Attendance::Unspecified));
    }
    site.skip(13);
    assert_eq!(attend(&ada).await, (0, Attendance::Gone));
    hide(&ada).await;
    assert_eq!(attend(&bob).await, (0, Attendance::Unspecified));
}

#[tokio::test]
async fn one_call_gives_each_step_of_a_game_and_what_each_legal_move_would_do() {
    let site = Site::start(BackEnd::Embedded);
    let visitor = site.visitor();
    let validate = |moves: &[&str], with_more: bool| {
        let moves: Vec<_> = moves.iter().map(ToString::to_string).collect();
        call!(visitor.rules().validate_moves(ValidateMovesRequest {
            variant: v1::Variant::Reversi,
            moves: moves,
            with_steps: with_more,
            with_effects: with_more
        }))
    };
    let moves = ["f5", "d6", "c3"];
    let whole = validate(&moves, true).await.unwrap();
    assert_eq!(
        (whole.steps.len(), whole.effects.len()),
        (3, whole.legal_moves.len())
    );
    let steps = whole
        .steps
        .iter()
        .enumerate()
        .map(|(ply, step)| (step, moves[..=ply].to_vec()));
    let effects = whole
        .effects
        .iter()
        .zip(&whole.legal_moves)
        .map(|(step, legal)| (step, [&moves[..], &[legal]].concat()));
    for (step, line) in steps.chain(effects) {
        let alone = validate(&line, false).await.unwrap();
        assert_eq!(
            (&*step.r#move, &step.position, &step.captured_squares),
            (
                line[line.len() - 1],
                &alone.position,
                &alone.captured_squares
            )
        );
        assert!(alone.steps.is_empty() && alone.effects.is_empty());
    }
}

#[tokio::test]
async fn the_page_names_files_that_may_be_cached_for_good() {
    let site = Site::start(BackEnd::Embedded);
    let get = async |path: &str| plain_http::send(&site.url, "GET", path, &[], "").await;
    let page = String::from_utf8(get("/").await.body.into()).unwrap();
    let paths: Vec<_> = page
        .split('"')
        .filter(|part| part.ends_with(".js") || part.ends_with(".css"))
        .collect();
    assert_eq!(paths.len(), 2, "one script and one stylesheet in {page}");
    for path in paths {
        assert_eq!(
            get(path).await.headers["cache-control"],
            "max-age=31536000, immutable",
            "{path}"
        );
    }
    assert_eq!(
        get("/assets/v-0/main.js").await.headers["cache-control"],
        "no-cache"
    );
    let name = v1::SiteSettings {
        name: "\"A\" & B".into(),
        ..Default::default()
    };
    site.make_admin("admin")
        .await
        .set_site(name, &[])
        .await
        .unwrap();
    assert_eq!(
        get("/manifest.webmanifest").await.json()["name"],
        "\"A\" & B"
    );
}
