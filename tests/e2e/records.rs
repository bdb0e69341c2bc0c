use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};
use tonic::Code;
use turnstone_api::v1::{
    self, Color, EndReason, ErrorReason, read_records_request::Source, read_result,
};
use turnstone_test_stores::run;

use crate::{
    command_line::complaint,
    harness::{plain_http::send, *},
};

on_both_back_ends!(exported_games_read_back_as_they_were_played);

async fn exported_games_read_back_as_they_were_played(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let visitor = site.visitor();
    let mut ids = BTreeSet::new();
    // More than one batch.
    for _ in 0..52 {
        let mut table = ada.host(&bob, None, false).await;
        table.lose(&ada).await;
        ids.insert(table.game.id);
    }
    let mut running = ada.meet(&bob, v1::Variant::HasamiModern, None).await;
    running.play("a2a3").await;
    ids.insert(running.game.id.clone());

    let mut stream = call!(
        visitor
            .records()
            .export_games(ExportGamesRequest { player_id: &ada.id })
    )
    .await
    .unwrap();
    let mut text = String::new();
    while let Some(game) = next(&mut stream).await.unwrap() {
        assert!(ids.remove(&game.game_id));
        text += &game.text;
    }
    assert!(ids.is_empty());
    let download = send(
        &site.url,
        "GET",
        &format!("/game.pgn?game_id={}", running.game.id),
        &[],
        "",
    )
    .await;
    assert!(download.body.len() > 50 && text.as_bytes().starts_with(&download.body));

    let read = call!(visitor.records().read_records(ReadRecordsRequest {
        source: Source::Text(text.clone())
    }))
    .await
    .unwrap();
    let [
        Some(read_result::Result::Record(first)),
        Some(read_result::Result::Record(last)),
    ] = [0, 52].map(|index| read.results[index].result.clone())
    else {
        panic!("{read:?}")
    };
    assert_eq!(
        (first.variant(), first.position, first.outcome),
        (v1::Variant::HasamiModern, running.game.position, None)
    );
    let outcome = last.outcome.unwrap();
    assert_eq!(
        (last.black_name.as_str(), outcome.winner(), outcome.reason()),
        ("ada", Color::White, EndReason::Resignation)
    );

    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let lines = run(turnstone().args(["replay", "--json"]).arg(file.path()));
    let last: Value = serde_json::from_str(lines.lines().nth(52).unwrap()).unwrap();
    assert_eq!(
        [&last["variant"], &last["plies"], &last["winner"]],
        [&json!("KB"), &json!(2), &json!("white")]
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_bad_game_in_a_saved_file_spoils_only_itself() {
    let site = Site::start(BackEnd::Embedded);
    let visitor = site.visitor();
    let game = |moves: &str| {
        format!(
            "[Site \"www.littlegolem.net\"]\r\n[White \"zoë\"]\r\n[Black \"bob\"]\r\n{moves}\r\n\r\n"
        )
    };
    let text = format!(
        "\u{feff}{}{}",
        game("1. a2-b3 a7-a6 2. b3-b5 *"),
        game("1. a2-b3 a7-a6 2. resign 0-1")
    );
    let file = Source::File(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
    let results = call!(
        visitor
            .records()
            .read_records(ReadRecordsRequest { source: file })
    )
    .await
    .unwrap()
    .results;
    let [
        Some(read_result::Result::Problem(problem)),
        Some(read_result::Result::Record(record)),
    ] = [0, 1].map(|index| results[index].result.clone())
    else {
        panic!("{results:?}")
    };
    assert!(
        problem.move_number == 3 && problem.message.contains("one square forward"),
        "{problem:?}"
    );
    assert_eq!(
        (record.black_name.as_str(), record.outcome.unwrap().winner()),
        ("zoë", Color::White)
    );
    refused(
        call!(visitor.records().read_records(ReadRecordsRequest {})).await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );

    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "a2a3").unwrap();
    assert!(complaint(&["replay", file.path().to_str().unwrap()]).contains("--variant"));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_position_is_drawn_by_rpc_and_at_a_url() {
    let site = Site::start(BackEnd::Embedded);
    let visitor = site.visitor();
    let moves = vec!["a1a2".to_owned(), "h8h7".to_owned()];
    let drawn = call!(visitor.records().draw_position(DrawPositionRequest {
        variant: v1::Variant::Breakthrough,
        position: "7w/8/8/8/8/8/8/b7 b",
        moves: moves,
        viewer: Color::White,
        selected_square: "a2",
    }));
    let get =
        async |query: &str| send(&site.url, "GET", &format!("/board.svg?{query}"), &[], "").await;
    let query =
        "variant=kb&position=7w/8/8/8/8/8/8/b7+b&moves=a1a2,h8h7&selectedSquare=a2&utm_source=x";
    let picture = get(&format!("{query}&viewer=white")).await;
    assert_eq!(
        (
            picture.headers["content-type"].to_str().unwrap(),
            &picture.body
        ),
        (
            "image/svg+xml",
            &drawn.await.unwrap().document.unwrap().text.into()
        )
    );
    assert_ne!(get(query).await.body, picture.body);
    assert_eq!(
        get("variant=KB&position=%3Cscript%3E").await.reason(),
        "INVALID_POSITION"
    );
    assert_eq!(get("variant=chess").await.status, 400);
    let browser = [("accept", "text/html,*/*;q=0.8")];
    let refusal = send(&site.url, "GET", "/board.svg?variant=chess", &browser, "").await;
    assert_eq!(refusal.status, 400);
    assert_eq!(refusal.headers["content-type"], "text/plain; charset=utf-8");
    assert_eq!(
        refusal.body,
        "The value of variant is not one that it can have."
    );
}
