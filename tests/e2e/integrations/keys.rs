use turnstone_test_stores::run;

use super::*;
use crate::command_line::complaint;

on_both_back_ends!(a_key_is_listed_replaced_and_revoked);

async fn a_key_is_listed_replaced_and_revoked(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("admin").await;
    let records = &site.stores.arguments()[0];
    let listed = || run(turnstone().args(["key", "list", records]));
    let first = site.key("Studio", "players,games");
    assert!(
        listed()
            .trim_end()
            .ends_with("\tStudio\tplayers,games\tnever"),
        "{}",
        listed()
    );
    let [ada] = sign_in_all(&first, ["ada"]).await;
    assert!(!listed().contains("never"));
    assert_eq!(
        audited(&admin, "IssuePlayerToken", &ada.id).await.key_name,
        "Studio"
    );

    let create = || {
        call!(admin.admin().create_key(CreateKeyRequest {
            name: "studio",
            scopes: [v1::KeyScope::Players as i32],
            request_id: "once"
        }))
    };
    let lost = create().await.unwrap();
    let second = create().await.unwrap();
    assert_eq!(lost.key, second.key);
    refused(
        issue(&first.with_token(lost.secret), "ada", "").await,
        Code::Unauthenticated,
        ErrorReason::TokenInvalid,
    );
    let second_key = first.with_token(&second.secret);
    let [again] = sign_in_all(&second_key, ["ada"]).await;
    assert_eq!(again.id, ada.id);
    assert_eq!(
        audited(&admin, "CreateKey", &second.key.unwrap().id)
            .await
            .admin
            .unwrap()
            .id,
        admin.id
    );

    let id = listed()[..32].to_owned();
    run(turnstone().args(["key", "revoke", &id, records]));
    for dead in [&first, &ada] {
        let ping = async || call!(dead.rules().ping(PingRequest {})).await.err();
        assert_eq!(
            ErrorReason::of(&eventually("it is dead", ping).await),
            Some(ErrorReason::TokenInvalid)
        );
    }
    assert_eq!(whoami(&again).await.unwrap().id, ada.id);
    assert_eq!(
        call!(admin.admin().list_keys(ListKeysRequest {}))
            .await
            .unwrap()
            .keys
            .len(),
        1
    );
    assert_eq!(
        audited(&admin, "IssuePlayerToken", &ada.id).await.key_id,
        id
    );
    if back_end == BackEnd::Embedded {
        assert!(!site.files().contains(&second.secret));
    }
}

#[tokio::test]
async fn a_key_can_be_made_before_the_first_start_and_needs_known_scopes() {
    let stores = Stores::new(BackEnd::Embedded);
    let records = &stores.arguments()[0];
    assert!(
        complaint(&["key", "create", "studio", "--scope", "all", records])
            .contains("players, games")
    );
    let key = create_key("http://127.0.0.1:1", records, "studio", "players,events");
    let site = Site::start_on(stores, &[]);
    let key = site.visitor().with_token(key.token().unwrap());
    let [ada] = sign_in_all(&key, ["ada"]).await;
    assert_eq!(await_events(&key, &[], 1).await[0].subject, ada.id);
}
