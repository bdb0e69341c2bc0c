use tonic::Code;
use turnstone_api::v1::{self, ErrorReason};

use super::*;

on_both_back_ends!(
    a_profile_and_preferences_change_only_where_asked,
    players_are_found_by_a_part_of_their_name_and_by_country,
    those_active_in_the_last_five_minutes_are_here_unless_they_hide,
    results_are_counted_by_variant_and_head_to_head,
    a_starting_level_is_chosen_once_and_ratings_can_be_hidden,
    a_guest_plays_unrated_and_can_keep_the_account
);

async fn a_profile_and_preferences_change_only_where_asked(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada] = site.register(["Ada"]).await;
    let visitor = site.visitor();
    let about = "<b>hej</b>\n'; --".to_owned();
    call!(ada.profiles().update_profile(UpdateProfileRequest {
        about: about.clone(),
        country: "jp".to_owned()
    }))
    .await
    .unwrap();
    call!(ada.profiles().update_profile(UpdateProfileRequest {
        time_zone: "asia/tokyo".to_owned()
    }))
    .await
    .unwrap();
    refused(
        call!(ada.profiles().update_profile(UpdateProfileRequest {
            country: "XX".to_owned()
        }))
        .await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );
    refused(
        call!(ada.profiles().update_profile(UpdateProfileRequest {
            time_zone: "Mars".to_owned()
        }))
        .await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );
    let profile = call!(visitor.profiles().get_profile(GetProfileRequest {
        key: v1::get_profile_request::Key::Name("ada".into())
    }))
    .await
    .unwrap()
    .profile
    .unwrap();
    assert_eq!(
        [profile.about, profile.country, profile.time_zone],
        [&about, "JP", "Asia/Tokyo"]
    );

    prefer(
        &ada,
        v1::Preferences {
            board_theme: Some("slate".into()),
            ..Default::default()
        },
    )
    .await;
    let stored = prefer(
        &ada,
        v1::Preferences {
            confirm_moves: Some(true),
            ..Default::default()
        },
    )
    .await;
    assert_eq!(
        (
            stored.board_theme(),
            stored.confirm_moves,
            stored.show_coordinates,
            stored.hide_ratings
        ),
        ("slate", Some(true), Some(true), Some(false))
    );
}

async fn players_are_found_by_a_part_of_their_name_and_by_country(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [banana, _, _, bob, _] = site
        .register(["Banana", "ana", "anatol", "bob", "a_a"])
        .await;
    for player in [&banana, &bob] {
        call!(player.profiles().update_profile(UpdateProfileRequest {
            country: "SE".to_owned()
        }))
        .await
        .unwrap();
    }
    for (query, country, expected) in [
        ("ANA", "", "ana Banana anatol"),
        ("ana", "se", "Banana"),
        ("", "SE", "Banana bob"),
        ("a_", "", "a_a"),
        ("%", "", ""),
        ("tol", "", "anatol"),
        ("ol", "", "anatol"),
        ("l", "", "anatol"),
    ] {
        let mut found = Vec::new();
        let mut token = String::new();
        loop {
            let page = call!(bob.profiles().search_players(SearchPlayersRequest {
                query: query,
                country: country,
                page_size: 1,
                page_token: token
            }))
            .await
            .unwrap();
            found.extend(names(&page.profiles));
            token = page.next_page_token;
            if token.is_empty() {
                break;
            }
        }
        assert_eq!(found.join(" "), expected, "{query} in {country}");
    }
}

async fn those_active_in_the_last_five_minutes_are_here_unless_they_hide(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob, cyd, _idle] = site.register(["ada", "bob", "cyd", "dee"]).await;
    let visitor = site.visitor();
    let await_here = async |expected: &[&str]| {
        eventually("they are here", async || {
            let here = call!(
                visitor
                    .profiles()
                    .list_players_here(ListPlayersHereRequest {})
            )
            .await
            .unwrap();
            (names(&here.profiles) == expected && here.total_count as usize == expected.len())
                .then_some(())
        })
        .await
    };
    prefer(
        &cyd,
        v1::Preferences {
            hide_presence: Some(true),
            ..Default::default()
        },
    )
    .await;
    prefer(&bob, v1::Preferences::default()).await;
    for buddy in [&cyd, &bob] {
        call!(ada.relations().add_buddy(AddBuddyRequest {
            player_id: &buddy.id
        }))
        .await
        .unwrap();
    }
    await_here(&["ada", "bob"]).await;
    let buddies = call!(ada.relations().list_buddies(ListBuddiesRequest {}))
        .await
        .unwrap()
        .profiles;
    assert_eq!(
        (names(&buddies), [buddies[0].here, buddies[1].here]),
        (vec!["bob".into(), "cyd".into()], [true, false])
    );
    site.skip(301);
    await_here(&[]).await;
}

async fn results_are_counted_by_variant_and_head_to_head(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, cyd] = site.register(["ada", "bob", "cyd"]).await;
    for (opponent, loser) in [(&bob, &bob), (&bob, &bob), (&cyd, &ada)] {
        ada.host(opponent, None, false).await.lose(loser).await;
    }
    ada.resign(&ada.host(&bob, None, false).await.game.id)
        .await
        .unwrap();
    let drawn = ada.meet(&bob, v1::Variant::HasamiModern, None).await.game;
    for player in [&ada, &bob] {
        call!(
            player
                .games()
                .offer_draw(OfferDrawRequest { game_id: &drawn.id })
        )
        .await
        .unwrap();
    }
    for (player, opponent, expected) in [
        (&ada, "", [(2, 0, 0, 1), (3, 2, 1, 0)]),
        (&bob, &ada.id, [(2, 0, 0, 1), (3, 0, 2, 0)]),
    ] {
        let found = call!(cyd.results().get_statistics(GetStatisticsRequest {
            player_id: &player.id,
            opponent_id: opponent
        }))
        .await
        .unwrap()
        .statistics;
        assert_eq!(
            found
                .iter()
                .map(|row| (row.variant, row.wins, row.losses, row.draws))
                .collect::<Vec<_>>(),
            expected
        );
    }
}

async fn a_starting_level_is_chosen_once_and_ratings_can_be_hidden(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let choose = |level: v1::StartingLevel| {
        call!(ada.ratings().set_starting_level(SetStartingLevelRequest {
            variant: 3,
            level: level
        }))
    };
    choose(v1::StartingLevel::Beginner).await.unwrap();
    assert_eq!(
        choose(v1::StartingLevel::Strong)
            .await
            .unwrap()
            .ratings
            .iter()
            .map(|own| own.rating)
            .collect::<Vec<_>>(),
        [1900.0; 2]
    );
    for game in 0..24 {
        ada.host(&bob, None, true)
            .await
            .lose([&ada, &bob][game % 2])
            .await;
    }
    ada.rating_after(24).await;
    assert_eq!(
        ada.rating_changes().await.last().unwrap().rating_before,
        1900.0
    );
    refused(
        choose(v1::StartingLevel::Beginner).await,
        Code::FailedPrecondition,
        ErrorReason::AlreadyRated,
    );

    for is_hidden in [true, false] {
        prefer(
            &ada,
            v1::Preferences {
                hide_ratings: Some(is_hidden),
                ..Default::default()
            },
        )
        .await;
        let seen = call!(
            bob.ratings()
                .list_ratings(ListRatingsRequest { player_id: &ada.id })
        )
        .await
        .unwrap();
        let changes = call!(
            bob.ratings()
                .list_rating_changes(ListRatingChangesRequest { player_id: &ada.id })
        )
        .await
        .unwrap()
        .changes;
        let shown = challenge(&ada, "").await.unwrap().challenger_rating;
        assert_eq!(
            [
                seen.hidden,
                seen.ratings.is_empty(),
                changes.is_empty(),
                shown == 0
            ],
            [is_hidden; 4]
        );
        ada.rating_after(24).await;
        eventually("the leaderboard follows", async || {
            let entries = call!(bob.ratings().list_leaderboard(ListLeaderboardRequest {
                variant: 3,
                speed: 2
            }))
            .await
            .unwrap()
            .entries;
            (entries.len() == 2 - usize::from(is_hidden)).then_some(())
        })
        .await;
    }
}

async fn a_guest_plays_unrated_and_can_keep_the_account(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada] = site.register(["ada"]).await;
    let guest = site.guest().await;
    let mut table = guest.host(&ada, None, true).await;
    assert!(
        !table.game.rated
            && table
                .game
                .black
                .as_ref()
                .unwrap()
                .name
                .starts_with("Guest-")
    );
    refused(
        write_to(&guest, &ada, "hello").await,
        Code::PermissionDenied,
        ErrorReason::RegistrationRequired,
    );

    let rated = call!(ada.challenges().create_challenge(CreateChallengeRequest {
        variant: 3,
        rated: true
    }));
    refused(
        guest
            .accept_challenge(&rated.await.unwrap().challenge.unwrap().id)
            .await,
        Code::PermissionDenied,
        ErrorReason::RegistrationRequired,
    );

    let keep = |name: &str| {
        call!(guest.players().keep_guest_account(KeepGuestAccountRequest {
            name: name,
            password: PASSWORD
        }))
    };
    refused(
        keep("ADA").await,
        Code::AlreadyExists,
        ErrorReason::NameTaken,
    );
    keep("bob").await.unwrap();
    refused(
        keep("cyd").await,
        Code::FailedPrecondition,
        ErrorReason::AlreadyRegistered,
    );
    write_to(&guest, &ada, "hello").await.unwrap();
    assert_eq!(
        table.reload().await.black,
        Some(site.visitor().login("bob", PASSWORD).await.unwrap().1)
    );
}
