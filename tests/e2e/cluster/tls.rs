use std::process::Command;

use tempfile::TempDir;
use turnstone_storage::Database;
use turnstone_test_stores::{PostgresDatabase, PostgresServer, RedisServer, free_port, run};

use crate::harness::*;

cluster_tests!(
    every_connection_can_use_tls_and_is_verified,
    each_sslmode_connects_where_psql_does,
    a_mail_password_never_travels_in_clear,
    a_webhook_gets_a_request_only_with_a_trusted_certificate_for_its_name
);

/// `ca.crt`, and `tls.crt` with `tls.key` for `localhost`.
fn make_certificates() -> TempDir {
    let folder = TempDir::new().unwrap();
    let new = "req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256";
    for arguments in [
        format!("{new} -subj /CN=test-ca -keyout ca.key -out ca.crt"),
        format!(
            "{new} -subj /CN=localhost -keyout tls.key -out tls.crt -CA ca.crt -CAkey ca.key \
             -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE"
        ),
    ] {
        run(Command::new("openssl")
            .args(arguments.split_whitespace())
            .current_dir(&folder));
    }
    folder
}

async fn every_connection_can_use_tls_and_is_verified() {
    let folder = make_certificates();
    let strangers = make_certificates();
    let [authority, certificate, key] =
        ["ca.crt", "tls.crt", "tls.key"].map(|name| folder.path().join(name));
    let postgres = PostgresServer::start_with_tls(&certificate, &key);
    let (redis, redis_port) = RedisServer::start_with_tls(&certificate, &key);
    let gateway_port = free_port();
    let services_port = free_port();

    let command = |services: &str, port: u16, authority: &std::path::Path| {
        let mut command = turnstone();
        command.args([
            "--services",
            services,
            "--cluster-secret",
            SECRET,
            &format!("--listen=127.0.0.1:{port}"),
        ]);
        command
            .arg("--tls-cert")
            .arg(&certificate)
            .arg("--tls-key")
            .arg(&key)
            .env("SSL_CERT_FILE", authority);
        command.arg(format!(
            "--database-url={}?sslmode=verify-full",
            postgres.url().replace("127.0.0.1", "localhost")
        ));
        command.arg(format!("--redis-url=rediss://localhost:{redis_port}"));
        command.args(
            ["player", "game", "ladder", "matchmaking"]
                .map(|role| format!("--peer={role}=https://localhost:{services_port}")),
        );
        command
    };
    let _services = Binary::launch(command(
        "player,game,ladder,matchmaking",
        services_port,
        &authority,
    ))
    .ready();
    let gateway = Binary::launch(command("gateway", gateway_port, &authority)).ready();
    assert!(gateway.url.starts_with("https://"));

    let call = |port: u16, rpc: &str, token: &str, body: &str| -> serde_json::Value {
        let mut curl = Command::new("curl");
        curl.args([
            "-sS",
            "-H",
            "content-type: application/json",
            "-d",
            body,
            "--cacert",
        ])
        .arg(&authority);
        curl.args([
            "-H",
            &format!("authorization: Bearer {token}"),
            &format!("https://localhost:{port}/turnstone.v1.{rpc}"),
        ]);
        serde_json::from_str(&run(&mut curl)).unwrap()
    };
    let register = r#"{"name": "ada", "password": "correct horse", "requestId": "r1"}"#;
    let token = eventually("the peer is found", async || {
        call(gateway_port, "PlayerService/Register", "", register)["token"]
            .as_str()
            .map(String::from)
    })
    .await;
    let ticket = call(
        gateway_port,
        "MatchmakingService/CreateTicket",
        &token,
        r#"{"variant": 3}"#,
    );
    assert_eq!(ticket["ticket"]["status"], "TICKET_STATUS_WAITING");
    eventually("Redis has the ticket", async || {
        redis.command(&["keys", "*"]).contains("KB:").then_some(())
    })
    .await;

    let port = free_port();
    let other_authority = strangers.path().join("ca.crt");
    let _doubting_gateway = Binary::launch(command("gateway", port, &other_authority)).ready();
    assert_eq!(
        call(port, "PlayerService/Register", "", register)["code"],
        "unavailable"
    );
    let doubting_service = Binary::launch(command("game", free_port(), &other_authority));
    eventually("it complains", async || {
        doubting_service.log().contains("certificate").then_some(())
    })
    .await;
}

async fn each_sslmode_connects_where_psql_does() {
    let folder = make_certificates();
    let strangers = make_certificates();
    // As PostgreSQL's manual makes one: its own authority, with the host only as its common name.
    let own = "req -x509 -days 2 -nodes -newkey rsa:2048 -subj /CN=localhost -keyout own.key -out own.crt";
    run(Command::new("openssl")
        .args(own.split(' '))
        .current_dir(&folder));
    let file = |name: &str| folder.path().join(name);
    let stranger = strangers.path().join("ca.crt");
    // These two refuse a connection without TLS, and the shared server offers none.
    let signed = PostgresServer::start_with_tls(&file("tls.crt"), &file("tls.key"));
    let self_signed = PostgresServer::start_with_tls(&file("own.crt"), &file("own.key"));
    let plain = PostgresDatabase::create();

    let mut accepted = 0;
    for (server, root) in [
        (signed.url(), "ca.crt"),
        (self_signed.url(), "own.crt"),
        (plain.url(), "ca.crt"),
    ] {
        let mut queries = vec![String::new()];
        queries.extend(
            ["disable", "allow", "prefer", "require"].map(|mode| format!("?sslmode={mode}")),
        );
        for mode in ["require", "verify-ca", "verify-full"] {
            let roots = [&file(root), &stranger];
            queries.extend(
                roots.map(|root| format!("?sslmode={mode}&sslrootcert={}", root.display())),
            );
        }
        for (query, host) in queries
            .iter()
            .flat_map(|query| [(query, "localhost"), (query, "127.0.0.1")])
        {
            let url = server.replace("127.0.0.1", host) + query;
            let psql = Command::new("psql")
                .args([&url, "-Xc", ""])
                .env("HOME", folder.path())
                .output();
            let ours = Database::open_postgres(&url, 2).unwrap().ping().await;
            assert_eq!(
                ours.is_ok(),
                psql.unwrap().status.success(),
                "{url}: {ours:?}"
            );
            accepted += usize::from(ours.is_ok());
        }
    }
    assert_eq!(accepted, 13 + 13 + 8);
}

async fn a_mail_password_never_travels_in_clear() {
    let folder = make_certificates();
    let strangers = make_certificates();
    // Whether STARTTLS is offered, the login, whom the site trusts, and the mail's state on arrival.
    for (offers_tls, login, trusted, expected) in [
        (true, "club:hunter2@", &folder, Some("tls login")),
        (true, "club:hunter2@", &strangers, None),
        (false, "club:hunter2@", &folder, None),
        (true, "", &strangers, Some("tls")),
    ] {
        let mut smtp = SmtpServer::new();
        smtp.certificates = offers_tls.then(|| folder.path().into());
        smtp.start().await;
        let data = TempDir::new().unwrap();
        let mut command = turnstone();
        command.args([
            "--listen=127.0.0.1:0",
            &smtp
                .setting()
                .replace("127.0.0.1", &format!("{login}localhost")),
        ]);
        command
            .arg("--data-dir")
            .arg(data.path())
            .env("SSL_CERT_FILE", trusted.path().join("ca.crt"));
        let site = Binary::launch(command).ready();
        let ada = Player::register(&site.url, "ada").await;
        call!(
            ada.email()
                .update_email_settings(UpdateEmailSettingsRequest {
                    address: "ada@example.org".to_owned(),
                    password: PASSWORD
                })
        )
        .await
        .unwrap();
        match expected {
            Some(state) => assert_eq!(smtp.take("Confirm your address").await["session"], state),
            None => {
                eventually("it complains", async || {
                    site.log().contains("takes no mail").then_some(())
                })
                .await;
                assert_eq!(smtp.received(), Vec::<serde_json::Value>::new());
            }
        }
    }
}

async fn a_webhook_gets_a_request_only_with_a_trusted_certificate_for_its_name() {
    let folders = [make_certificates(), make_certificates()];
    // Each answers a webhook's request with 404.
    let receivers = folders.each_ref().map(|folder| {
        let [certificate, key] =
            ["tls.crt", "tls.key"].map(|name| folder.path().join(name).display().to_string());
        Site::start_with(
            BackEnd::Embedded,
            &["--tls-cert", &certificate, "--tls-key", &key],
        )
    });
    let records = Stores::new(BackEnd::Embedded);
    let mut command = turnstone();
    command
        .args(records.arguments())
        .args(["--listen=127.0.0.1:0", "--webhook-network=127.0.0.1"]);
    command.env("SSL_CERT_FILE", folders[0].path().join("ca.crt"));
    let site = Binary::launch(command).ready();
    let key = create_key(
        &site.url,
        &records.arguments()[0],
        "studio",
        "players,events",
    );
    let [trusted, stranger] = receivers
        .each_ref()
        .map(|receiver| receiver.url.replace("127.0.0.1", "localhost"));
    let mut webhooks = Vec::new();
    for (url, outcome) in [
        (&trusted, "404"),
        (&stranger, "certificate"),
        (&receivers[0].url, "not valid for name"),
    ] {
        let created = call!(
            key.events()
                .create_webhook(CreateWebhookRequest { url: url })
        );
        webhooks.push((created.await.unwrap().webhook.unwrap().id, outcome));
    }
    crate::integrations::sign_in_all(&key, ["ada"]).await;
    for (id, outcome) in webhooks {
        let log = async || {
            call!(
                key.events()
                    .list_deliveries(ListDeliveriesRequest { webhook_id: &id })
            )
            .await
            .unwrap()
            .deliveries
            .pop()
        };
        let error = eventually("it has been tried", log).await.error;
        assert!(error.contains(outcome), "{error}");
    }
}
