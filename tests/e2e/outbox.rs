//! Messages and mail whose receiver is slow, or refuses them.

use std::time::Duration;

use turnstone_storage::{Database, Read, params};
use turnstone_test_stores::run;

use crate::{command_line::complaint, harness::*};

on_both_back_ends!(a_hopeless_message_is_set_aside_listed_and_retried);

fn database(site: &Site) -> Database {
    match &site.stores {
        Stores::Embedded(folder) => Database::visit_sqlite(folder.path()),
        Stores::Cluster(postgres, _) => Database::open_postgres(&postgres.url(), 2),
    }
    .unwrap()
}

fn outbox(site: &Site, words: &[&str]) -> String {
    run(turnstone()
        .arg("outbox")
        .args(words)
        .arg(&site.stores.arguments()[0]))
}

async fn await_set_aside(site: &Site) -> String {
    eventually("it is set aside", async || {
        Some(outbox(site, &["list"])).filter(|list| list.ends_with("1 set aside\n"))
    })
    .await
}

async fn a_hopeless_message_is_set_aside_listed_and_retried(back_end: BackEnd) {
    let mut site = Site::start(back_end);
    let database = database(&site);
    let add = "INSERT INTO game_outbox VALUES ($1, '/turnstone.internal.v1.RatingInternalService/RateGame', $2, 1, 1, 0, $3)";
    let now = turnstone_domain::Clock::system_time();
    // Both have waited long, as in an outage, and only one has been refused before.
    for (id, refused_at) in [("new", None), ("old", Some(now - Duration::from_hours(25)))] {
        database
            .run(add, params![id, &b""[..], refused_at])
            .await
            .unwrap();
    }
    let list = await_set_aside(&site).await;
    assert!(
        list.starts_with("game_outbox\t") && list.contains("/RateGame\told\n"),
        "{list}"
    );
    eventually("it says why", async || {
        site.binary()
            .log()
            .contains("set a message aside")
            .then_some(())
    })
    .await;
    assert!(
        complaint(&["outbox", "retry", "new", &site.stores.arguments()[0]])
            .contains("no message with this id")
    );

    let mend = "UPDATE game_outbox SET method = '/turnstone.v1.RulesService/Ping' WHERE id = 'old'";
    database.run(mend, params![]).await.unwrap();
    assert_eq!(outbox(&site, &["retry", "old"]), "1 to be tried again\n");
    let left = "SELECT id FROM game_outbox WHERE due_at > 0";
    eventually("it is delivered", async || {
        (database.all::<String>(left, params![]).await.unwrap() == ["new"]).then_some(())
    })
    .await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL and Redis: use tests/run"]
async fn a_receiver_that_hangs_delays_no_other() {
    let mut cluster = Cluster::start("game tournament").await;
    let database = Database::open_postgres(&cluster.postgres.url(), 2).unwrap();
    cluster.replica("tournament", 0).process.signal("STOP");
    // One after the other, 64 at a time, these would take minutes.
    cluster.postgres.execute(
        "INSERT INTO game_outbox SELECT 'stuck ' || n, '/turnstone.internal.v1.TournamentInternalService/CloseEntries', '', 1, 1, 0
         FROM generate_series(1, 3000) AS n;
         INSERT INTO game_outbox VALUES ('last', '/turnstone.v1.RulesService/Ping', '', 2, 2, 0)");
    let last = "SELECT id FROM game_outbox WHERE id = 'last'";
    eventually("it is delivered", async || {
        (!database.exists(last, params![]).await.unwrap()).then_some(())
    })
    .await;
}

async fn ask_for_mail(site: &Site) {
    let [ada] = site.register(["ada"]).await;
    call!(
        ada.email()
            .update_email_settings(UpdateEmailSettingsRequest {
                address: "ada@example.org".to_owned(),
                password: PASSWORD
            })
    )
    .await
    .unwrap();
}

async fn await_empty_mail_outbox(site: &Site) {
    let database = database(site);
    let waiting = "SELECT id FROM mail_outbox WHERE due_at > 0";
    eventually("no mail waits", async || {
        (!database.exists(waiting, params![]).await.unwrap()).then_some(())
    })
    .await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs aiosmtpd: use tests/run"]
async fn a_refused_mail_is_kept_unless_its_address_does_not_exist() {
    for reply in [
        "550 5.4.5 Daily quota exceeded",
        "554 Sender not verified",
        "550 5.1.1 No such user",
    ] {
        let mut smtp = SmtpServer::new();
        smtp.reply_with(reply);
        smtp.start().await;
        let mut site = Site::start_with(
            BackEnd::Embedded,
            &[&smtp.setting(), "--public-url=https://games.example.org"],
        );
        ask_for_mail(&site).await;
        eventually("the reply is logged", async || {
            site.binary().log().contains(&reply[4..]).then_some(())
        })
        .await;
        if reply.contains("5.1.1") {
            await_empty_mail_outbox(&site).await;
            continue;
        }
        let age = "UPDATE mail_outbox SET refused_at = refused_at - 4 * 86400000, due_at = 1
                   WHERE due_at > 0 AND refused_at > 0 RETURNING id";
        let database = database(&site);
        eventually("it has been refused", async || {
            database.write(age, params![]).await.unwrap().pop()
        })
        .await;
        assert!(await_set_aside(&site).await.starts_with("mail_outbox"));
        smtp.reply_with("250 OK");
        outbox(&site, &["retry"]);
        let mail = smtp.take("Confirm your address").await;
        assert_eq!(
            [&mail["greeting"], &mail["headers"]["MIME-Version"]],
            ["games.example.org", "1.0"]
        );
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs aiosmtpd, PostgreSQL and Redis: use tests/run"]
async fn a_slow_mail_server_gets_one_copy_from_two_replicas() {
    let mut smtp = SmtpServer::new();
    smtp.reply_with("250 OK, slowly");
    smtp.start().await;
    let site = Site::start_with(BackEnd::Cluster, &[&smtp.setting()]);
    let _replica = Binary::serve(
        [
            site.stores.arguments(),
            vec![smtp.setting(), "--listen=127.0.0.1:0".into()],
        ]
        .concat(),
    );
    ask_for_mail(&site).await;
    await_empty_mail_outbox(&site).await;
    assert_eq!(smtp.received().len(), 1);
}
