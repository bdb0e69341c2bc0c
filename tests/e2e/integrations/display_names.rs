use super::*;

on_both_back_ends!(a_display_name_shows_everywhere_and_passes_for_no_name);

async fn a_display_name_shows_everywhere_and_passes_for_no_name(back_end: BackEnd) {
    let site = Site::start(back_end);
    let key = site.key("studio", "players,games");
    let [mila] = site.register(["Mila_1"]).await;
    let shown = async |external_id, name| {
        let issued = issue(&key, external_id, name).await.unwrap();
        (
            issued.player.unwrap().display_name,
            issued.display_name_refusal.is_empty(),
        )
    };
    assert_eq!(
        shown("1", " 山田 花子\u{200B}").await,
        ("山田 花子".into(), true)
    );
    for alike in [
        "mila_1",
        "MIIA I",
        "rnil\u{430}-l",
        "Computer 3",
        "Computer-6",
        "(closed)",
        "Guest-100200",
    ] {
        assert_eq!(
            shown("1", alike).await,
            ("山田 花子".into(), false),
            "{alike}"
        );
    }
    assert_eq!(shown("2", "Zoë").await, ("Zoë".into(), true));
    assert_eq!(shown("3", "Zoë").await, ("Zoë".into(), true));
    assert_eq!(shown("2", "").await, ("Zoë".into(), true));
    assert_eq!(shown("3", " ").await, (String::new(), true));
    refused(
        issue(&key, "2", "two\nlines").await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );

    refused(
        site.visitor().register("Z0E", PASSWORD).await.map(drop),
        Code::AlreadyExists,
        ErrorReason::NameTaken,
    );
    let guest = site.guest().await;
    let keep = call!(guest.players().keep_guest_account(KeepGuestAccountRequest {
        name: "zoe",
        password: PASSWORD
    }));
    refused(keep.await, Code::AlreadyExists, ErrorReason::NameTaken);

    let [yamada, zoe] = sign_in_all(&key, ["1", "2"]).await;
    let rename = |player: &Player, name: &str| {
        call!(player.profiles().update_profile(UpdateProfileRequest {
            display_name: name.to_owned()
        }))
    };
    refused(
        rename(&zoe, "Mila 1").await,
        Code::AlreadyExists,
        ErrorReason::NameTaken,
    );
    rename(&mila, "Mila 1").await.unwrap();
    let mut table = start(&key, &yamada, &zoe).await;
    assert_eq!(table.game.black.as_ref().unwrap().display_name, "山田 花子");
    shown("1", "Hanako \"H\" Y").await;
    eventually("the game shows the new name", async || {
        table
            .reload()
            .await
            .black
            .as_ref()
            .unwrap()
            .display_name
            .starts_with("Hanako")
            .then_some(())
    })
    .await;
    let record = call!(mila.records().export_game(ExportGameRequest {
        game_id: &table.game.id
    }))
    .await
    .unwrap();
    assert!(format!("{record:?}").contains("Zoë"));

    call!(
        mila.accounts()
            .close_account(CloseAccountRequest { password: PASSWORD })
    )
    .await
    .unwrap();
    assert_eq!(shown("4", "Mila 1").await, ("Mila 1".into(), true));
}
