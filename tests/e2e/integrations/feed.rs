use std::collections::{BTreeMap, BTreeSet};

use super::*;

on_both_back_ends!(
    the_feed_tells_what_happens_and_nothing_private,
    moves_are_recorded_once_they_are_asked_for,
    a_cursor_that_is_too_old_or_foreign_is_refused,
    nothing_is_lost_between_one_key_and_the_next
);

const GAME_TYPES: [&str; 3] = ["game.started", "game.moved", "game.ended"];

fn story(events: &[v1::Event]) -> String {
    let words = events.iter().map(|event| match data(event) {
        Kind::Move(played) => format!("{}:{}", played.ply, played.r#move),
        _ => event.r#type.clone(),
    });
    Vec::from_iter(words).join(" ")
}

async fn the_feed_tells_what_happens_and_nothing_private(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("admin").await;
    let [key, rival] = ["studio", "rival"].map(|name| site.key(name, EVERY_SCOPE));
    let mut stream = call!(key.events().watch_events(WatchEventsRequest {}))
        .await
        .unwrap();
    assert_eq!(next(&mut stream).await.unwrap().unwrap().events, []);
    issue(&key, "user-ada", "Ада").await.unwrap();
    let [ada, bob] = sign_in_all(&key, ["user-ada", "user-bob"]).await;
    let hidden = v1::Preferences {
        hide_ratings: Some(true),
        ..Default::default()
    };
    call!(ada.profiles().update_preferences(UpdatePreferencesRequest {
        preferences: hidden
    }))
    .await
    .unwrap();
    let mut table = start(&key, &ada, &bob).await;
    call!(ada.chat().send_chat_message(SendChatMessageRequest {
        game_id: &table.game.id,
        text: "a secret"
    }))
    .await
    .unwrap();
    table.lose(&bob).await;
    await_events(&key, &["rating.changed"], 2).await;
    call!(admin.results().annul_game(AnnulGameRequest {
        game_id: &table.game.id,
        reason: "a secret"
    }))
    .await
    .unwrap();

    let events = await_events(&key, &[], 9).await;
    let of = |subject: &str| {
        Vec::from_iter(
            events
                .iter()
                .filter(|event| event.subject == subject)
                .cloned(),
        )
    };
    assert_eq!(
        story(&of(&table.game.id)),
        "game.started game.ended game.annulled"
    );
    assert_eq!(
        story(&of(&ada.id)),
        "player.created rating.changed rating.changed"
    );
    let Kind::Game(ended) = data(&of(&table.game.id)[1]).clone() else {
        panic!()
    };
    let black = ended.black.unwrap();
    assert_eq!(
        (&*black.external_id, &*black.display_name, ended.outcome),
        ("user-ada", "Ада", table.game.outcome)
    );
    let ratings = of(&ada.id)
        .into_iter()
        .filter_map(|event| match data(&event) {
            Kind::Rating(rating) => rating
                .change
                .as_ref()
                .map(|change| change.rating_after.round()),
            _ => None,
        });
    assert_eq!(Vec::from_iter(ratings), [1662.0, 1500.0]);
    let mut streamed = Vec::new();
    while streamed.len() < events.len() {
        streamed.extend(
            next(&mut stream)
                .await
                .unwrap()
                .unwrap()
                .events
                .into_iter()
                .map(|event| event.id),
        );
    }
    assert_eq!(
        streamed,
        Vec::from_iter(events.iter().map(|event| event.id.clone()))
    );
    assert_eq!(
        read_on(&key, &mut events[3].sequence.clone(), &[]).await,
        events[4..]
    );

    for (reader, hidden) in [(&key, false), (&rival, true)] {
        let ratings = call!(
            reader
                .ratings()
                .list_ratings(ListRatingsRequest { player_id: &ada.id })
        );
        assert_eq!(ratings.await.unwrap().hidden, hidden);
    }
    let foreign = read_on(&rival, &mut String::new(), &[]).await;
    assert_eq!(
        story(&Vec::from_iter(
            foreign
                .iter()
                .filter(|event| event.subject == ada.id)
                .cloned()
        )),
        "player.created"
    );
    assert_eq!(foreign.len(), 7);
    assert!(!format!("{foreign:?}").contains("user-") && !format!("{events:?}").contains("secret"));

    call!(
        key.players()
            .close_external_player(CloseExternalPlayerRequest { player_id: &ada.id })
    )
    .await
    .unwrap();
    assert_eq!(
        await_events(&key, &["player.closed"], 1).await[0].subject,
        ada.id
    );
    eventually("her name is gone from the feed", async || {
        let text = format!("{:?}", read_on(&key, &mut String::new(), &[]).await);
        (!text.contains("Ада") && !text.contains("user-ada")).then_some(())
    })
    .await;
}

async fn moves_are_recorded_once_they_are_asked_for(back_end: BackEnd) {
    let site = Site::start(back_end);
    let key = site.key("studio", EVERY_SCOPE);
    let [ada, bob] = sign_in_all(&key, ["ada", "bob"]).await;
    start(&key, &ada, &bob).await.lose(&bob).await;
    await_events(&key, &["game.ended"], 1).await;
    let mut cursor = String::new();
    assert_eq!(
        story(&read_on(&key, &mut cursor, &GAME_TYPES).await),
        "game.started game.ended"
    );

    start(&key, &ada, &bob).await.play("a2a3 a7a6").await;
    let events = await_events(&key, &GAME_TYPES, 5).await;
    assert_eq!(story(&events[2..]), "game.started 0:a2a3 1:a7a6");
    assert!(!story(&read_on(&key, &mut cursor, &[]).await).contains("a2a3"));
    let unknown = call!(key.events().list_events(ListEventsRequest {
        types: ["game.over".to_owned()]
    }));
    assert!(
        refused(
            unknown.await,
            Code::InvalidArgument,
            ErrorReason::InvalidField
        )
        .contains("game.ended")
    );
}

async fn a_cursor_that_is_too_old_or_foreign_is_refused(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let key = site.key("studio", EVERY_SCOPE);
    sign_in_all(&key, ["ada", "bob"]).await;
    let old = await_events(&key, &[], 2).await;
    site.skip(6 * DAY);
    let [cy] = sign_in_all(&key, ["cy"]).await;
    await_events(&key, &[], 3).await;
    site.skip(DAY + 60);

    let list = |cursor: &str| {
        call!(
            key.events()
                .list_events(ListEventsRequest { cursor: cursor })
        )
    };
    let refusal = eventually("the old ones are dropped", async || {
        list(&old[0].sequence).await.err()
    })
    .await;
    assert!(
        refused(
            Err::<(), _>(refusal),
            Code::OutOfRange,
            ErrorReason::CursorExpired
        )
        .contains("7 days")
    );
    let watch = call!(key.events().watch_events(WatchEventsRequest {
        cursor: &old[0].sequence
    }));
    refused(watch.await, Code::OutOfRange, ErrorReason::CursorExpired);
    for cursor in ["", &old[1].sequence] {
        let subjects = list(cursor)
            .await
            .unwrap()
            .events
            .into_iter()
            .map(|event| event.subject);
        assert_eq!(Vec::from_iter(subjects), [&*cy.id]);
    }
    for cursor in ["3", "nonsense", "00000000000000000004"] {
        refused(
            list(cursor).await,
            Code::InvalidArgument,
            ErrorReason::InvalidField,
        );
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL and Redis: use tests/run"]
async fn a_site_without_keys_or_without_the_service_piles_nothing_up() {
    for has_key in [false, true] {
        let services: &[_] = if has_key {
            &["--services=gateway,player,game,ladder,matchmaking,tournament,bot"]
        } else {
            &[]
        };
        let site = Site::start_with(BackEnd::Cluster, services);
        let key = has_key.then(|| site.key("studio", EVERY_SCOPE));
        let mut table = site.table(None).await;
        let loser = table.white.clone();
        table.lose(&loser).await;
        loser.rating_after(1).await;
        let tables = ["player_outbox", "game_outbox", "ladder_outbox"]
            .into_iter()
            .chain((!has_key).then_some("events"));
        let count = Vec::from_iter(tables.map(|table| format!("(SELECT COUNT(*) FROM {table})")))
            .join(" + ");
        eventually("nothing is left", async || {
            (site.postgres().execute(&format!("SELECT {count}")).trim() == "0").then_some(())
        })
        .await;
        if let Some(key) = key {
            let list = call!(key.events().list_events(ListEventsRequest {}));
            assert!(
                refused(
                    list.await,
                    Code::Unavailable,
                    ErrorReason::ServiceUnavailable
                )
                .contains("event service is not running")
            );
        }
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL and Redis: use tests/run"]
async fn a_reader_sees_each_event_once_and_in_order_while_replicas_die() {
    const GAMES: usize = 12;
    const MOVES: [&str; 6] = ["a2a3", "a7a6", "b2b3", "b7b6", "c2c3", "c7c6"];
    let mut cluster =
        Cluster::start("gateway player game game ladder matchmaking event event").await;
    let records = format!("--database-url={}", cluster.postgres.url());
    let key = create_key(&cluster.urls("gateway")[0], &records, "studio", EVERY_SCOPE);
    let [ada, bob] = sign_in_all(&key, ["ada", "bob"]).await;
    let mut cursor = String::new();
    let mut seen = read_on(&key, &mut cursor, &GAME_TYPES).await;
    let mut tables = join_all([(); GAMES].map(|()| start(&key, &ada, &bob))).await;
    for (ply, played) in MOVES.into_iter().enumerate() {
        let play = join_all(tables.iter_mut().map(|table| table.play(played)));
        seen.extend(tokio::join!(play, read_on(&key, &mut cursor, &GAME_TYPES)).1);
        // While both replicas of event-service are down, messages queue up, and then arrive out of order.
        match ply {
            0 => cluster.replica("event", 0).process.kill(),
            1 => cluster.replica("game", 0).process.kill(),
            2 => {
                cluster.replica("event", 1).process.kill();
                cluster.replica("game", 0).start_again();
                join_all(tables.iter_mut().map(|table| table.play("h7h6 h2h3"))).await;
                (0..2).for_each(|number| cluster.replica("event", number).start_again());
            }
            _ => {}
        }
    }
    for table in &tables {
        bob.resign(&table.game.id).await.unwrap();
    }
    eventually("every game has ended in the feed", async || {
        seen.extend(read_on(&key, &mut cursor, &GAME_TYPES).await);
        (seen
            .iter()
            .filter(|event| event.r#type == "game.ended")
            .count()
            >= GAMES)
            .then_some(())
    })
    .await;

    assert_eq!(read_on(&key, &mut String::new(), &GAME_TYPES).await, seen);
    assert_eq!(
        BTreeSet::from_iter(seen.iter().map(|event| &event.id)).len(),
        seen.len()
    );
    let mut by_game = BTreeMap::<_, Vec<_>>::new();
    seen.into_iter().for_each(|event| {
        by_game
            .entry(event.subject.clone())
            .or_default()
            .push(event)
    });
    let expected =
        "game.started 0:a2a3 1:a7a6 2:b2b3 3:h7h6 4:h2h3 5:b7b6 6:c2c3 7:c7c6 game.ended";
    assert_eq!(
        Vec::from_iter(by_game.values().map(|events| story(events))),
        [expected; GAMES]
    );
}

async fn nothing_is_lost_between_one_key_and_the_next(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let admin = site.make_admin("admin").await;
    site.key("studio", "events");
    let key = call!(admin.admin().list_keys(ListKeysRequest {}))
        .await
        .unwrap()
        .keys
        .remove(0);
    call!(
        admin
            .admin()
            .revoke_key(RevokeKeyRequest { key_id: key.id })
    )
    .await
    .unwrap();
    site.skip(6 * DAY);
    // Long enough for the server to have asked again who reads.
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    let [ada] = site.register(["ada"]).await;
    assert_eq!(
        await_events(&site.key("studio", "events"), &[], 1).await[0].subject,
        ada.id
    );
}
