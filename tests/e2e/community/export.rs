use std::collections::{BTreeSet, HashSet};

use serde_json::{Value, json};
use turnstone_api::v1;

use super::*;
use crate::{ladders, tournaments, vacations};

on_both_back_ends!(
    the_export_holds_all_that_is_the_players_and_no_secret_of_others,
    a_long_export_has_each_row_once
);

async fn export(player: &Player) -> Vec<Value> {
    let mut stream = call!(player.accounts().export_account(ExportAccountRequest {}))
        .await
        .unwrap();
    let mut lines = Vec::new();
    while let Some(line) = next(&mut stream).await.unwrap() {
        lines.push(serde_json::from_str(&line.json).unwrap());
    }
    lines
}

async fn the_export_holds_all_that_is_the_players_and_no_secret_of_others(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    call!(ada.profiles().update_profile(UpdateProfileRequest {
        about: "about ada".to_owned()
    }))
    .await
    .unwrap();
    call!(
        ada.relations()
            .add_buddy(AddBuddyRequest { player_id: &bob.id })
    )
    .await
    .unwrap();
    call!(
        ada.relations()
            .create_invitation(CreateInvitationRequest {})
    )
    .await
    .unwrap();
    call!(
        ada.site()
            .contact_admins(ContactAdminsRequest { text: "a question" })
    )
    .await
    .unwrap();
    write_to(&ada, &bob, "a letter").await.unwrap();
    ada.meet(&bob, v1::Variant::Breakthrough, None)
        .await
        .lose(&bob)
        .await;
    ada.rating_after(1).await;
    for (black, white, note, reply) in [
        (&bob, &ada, "her note", "d7d6"),
        (&ada, &bob, "his secret", "h7h6"),
    ] {
        let game = black.host(white, None, false).await.game;
        say(white, &game).await.unwrap();
        call!(white.notebooks().set_note(SetNoteRequest {
            game_id: &game.id,
            note: note
        }))
        .await
        .unwrap();
        let plan = vec![v1::ConditionalMove {
            if_move: "c2c3".into(),
            then_move: reply.into(),
            next: Vec::new(),
        }];
        call!(
            white
                .notebooks()
                .set_conditional_moves(SetConditionalMovesRequest {
                    game_id: &game.id,
                    conditional_moves: plan
                })
        )
        .await
        .unwrap();
    }
    for player in [&bob, &ada] {
        ladders::join(player).await;
    }
    let cup = tournaments::create(&ada, tournaments::settings(v1::TournamentFormat::Swiss, 2))
        .await
        .unwrap();
    tournaments::join(&ada, &cup.id).await.unwrap();
    tournaments::join(&bob, &cup.id).await.unwrap();
    let aborted = ada
        .meet(&bob, v1::Variant::HasamiModern, per_move(DAY))
        .await
        .game;
    ada.resign(&aborted.id).await.unwrap();
    vacations::go_away(&ada).await.unwrap();

    let lines = eventually("the abort is known", async || {
        Some(export(&ada).await).filter(|lines| lines.iter().any(|line| line["type"] == "abort"))
    })
    .await;
    let types: BTreeSet<_> = lines
        .iter()
        .map(|line| line["type"].as_str().unwrap())
        .collect();
    let expected = "account token relation message invitation report game conditional_moves chat_message note statistics \
                    vacation rating rating_change rung rank_event ticket challenge color_balance tournament tournament_entry tournament_pairing abort";
    assert_eq!(types, expected.split(' ').collect());
    let values = |kind: &str, path: &str| -> Value {
        lines
            .iter()
            .filter(|line| line["type"] == kind)
            .map(|line| line.pointer(path).unwrap().clone())
            .collect()
    };
    for (kind, path, expected) in [
        ("account", "/about", json!(["about ada"])),
        ("account", "/hide_ratings", json!([false])),
        ("account", "/mute_end_time", json!([null])),
        ("message", "/text", json!(["a letter"])),
        ("note", "/note", json!(["her note"])),
        (
            "conditional_moves",
            "/conditional_moves/0/then_move",
            json!(["d7d6"]),
        ),
        ("chat_message", "/sender_id", json!([bob.id, ada.id])),
        ("rating", "/games", json!([1])),
        ("rating_change", "/rating_before", json!([1500.0])),
        ("rung", "/rank", json!([2])),
        ("tournament_entry", "/settings/name", json!(["Cup"])),
        ("tournament_pairing", "/round", json!([1])),
        ("vacation", "/active", json!([true])),
    ] {
        assert_eq!(values(kind, path), expected, "{kind}{path}");
    }
    assert!(
        values("game", "/moves")
            .as_array()
            .unwrap()
            .contains(&json!("a2a3 a7a6"))
    );
    assert!(lines[0]["create_time"].is_string());
}

async fn a_long_export_has_each_row_once(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    // More than a page of running games, and of ended ones, and of the chat in each.
    for number in 0..110 {
        let game = ada.host(&bob, None, false).await.game;
        say(&ada, &game).await.unwrap();
        if number % 2 == 0 {
            site.skip(5);
            write_to(&ada, &bob, "hello").await.unwrap();
            ada.resign(&game.id).await.unwrap();
        }
    }
    let lines = export(&ada).await;
    for (kind, count) in [
        ("game", 110),
        ("chat_message", 110),
        ("challenge", 110),
        ("message", 55),
    ] {
        let rows: Vec<_> = lines
            .iter()
            .filter(|line| line["type"] == kind)
            .map(Value::to_string)
            .collect();
        assert_eq!(
            (rows.len(), rows.iter().collect::<HashSet<_>>().len()),
            (count, count),
            "{kind}"
        );
    }
}
