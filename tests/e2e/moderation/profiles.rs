//! Offensive names and profiles.

use tonic::Code;
use turnstone_api::v1::{self, ErrorReason};

use super::overview;
use crate::harness::*;

on_both_back_ends!(an_admin_clears_a_profile_and_renames_a_player);

async fn an_admin_clears_a_profile_and_renames_a_player(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("admin").await;
    let colleague = site.make_admin("colleague").await;
    let [rude, bob] = site.register(["Rude", "bob"]).await;
    let table = rude.host(&bob, None, true).await;
    call!(rude.profiles().update_profile(UpdateProfileRequest {
        about: "filth".to_owned(),
        display_name: "More filth".to_owned(),
        country: "JP".to_owned()
    }))
    .await
    .unwrap();
    let rename = |player: &Player, name: &str| {
        call!(admin.admin().rename_player(RenamePlayerRequest {
            player_id: &player.id,
            name: name,
            reason: "Offensive"
        }))
    };
    for _ in 0..2 {
        call!(admin.admin().clear_profile(ClearProfileRequest {
            player_id: &rude.id,
            reason: "Offensive"
        }))
        .await
        .unwrap();
        rename(&rude, "Polite").await.unwrap();
    }
    let seen = overview(&admin, &rude).await;
    let profile = seen.profile.unwrap();
    assert_eq!(
        (
            &*profile.about,
            profile.player.unwrap().shown_name(),
            seen.former_names
        ),
        ("", "Polite", vec!["rude".into()])
    );
    eventually("games show it", async || {
        (bob.get_game(&table.game.id)
            .await
            .unwrap()
            .black
            .unwrap()
            .name
            == "Polite")
            .then_some(())
    })
    .await;
    let found = async |query: &str| {
        call!(bob.profiles().search_players(SearchPlayersRequest {
            query: query,
            country: "JP"
        }))
        .await
        .unwrap()
        .profiles
        .len()
    };
    assert_eq!([found("rud").await, found("olit").await], [0, 1]);
    assert_eq!(rude.login("RUDE", PASSWORD).await.unwrap().1.name, "Polite");
    assert_eq!(
        rude.notices(2).await[1..],
        ["An admin changed your name to Polite. Reason: Offensive"]
    );

    refused(
        site.visitor().register("rude", PASSWORD).await.map(drop),
        Code::AlreadyExists,
        ErrorReason::NameTaken,
    );
    let in_disguise = call!(rude.profiles().update_profile(UpdateProfileRequest {
        display_name: "R u d e".to_owned()
    }));
    refused(
        in_disguise.await,
        Code::AlreadyExists,
        ErrorReason::NameTaken,
    );
    for name in ["rude", "polite"] {
        refused(
            rename(&bob, name).await,
            Code::AlreadyExists,
            ErrorReason::NameTaken,
        );
    }
    for player in [&colleague, &site.guest().await] {
        refused(
            rename(player, "other").await,
            Code::InvalidArgument,
            ErrorReason::InvalidField,
        );
    }
    rename(&rude, "rude").await.unwrap();
    call!(
        rude.accounts()
            .close_account(CloseAccountRequest { password: PASSWORD })
    )
    .await
    .unwrap();
    site.register(["polite"]).await;

    call!(bob.ratings().set_starting_level(SetStartingLevelRequest {
        variant: v1::Variant::Reversi,
        level: v1::StartingLevel::Strong
    }))
    .await
    .unwrap();
    let hiding = v1::Preferences {
        hide_ratings: Some(true),
        ..Default::default()
    };
    call!(bob.profiles().update_preferences(UpdatePreferencesRequest {
        preferences: hiding
    }))
    .await
    .unwrap();
    let [other] = site.register(["other"]).await;
    let sees = async |viewer: &Player, asks: bool| {
        !call!(viewer.ratings().list_ratings(ListRatingsRequest {
            player_id: &bob.id,
            include_hidden: asks
        }))
        .await
        .unwrap()
        .hidden
    };
    assert_eq!(
        [
            sees(&admin, true).await,
            sees(&admin, false).await,
            sees(&other, true).await
        ],
        [true, false, false]
    );
}
