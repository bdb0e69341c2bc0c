//! `turnstone play`, driven through pipes.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
    thread,
};

use tempfile::TempDir;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use turnstone_api::v1::{self, Color, EndReason};
use turnstone_test_stores::{Process, run};

use crate::{harness::*, integrations, tournaments};

struct Terminal {
    process: Process,
    lines: UnboundedReceiver<String>,
    transcript: String,
}

impl Terminal {
    fn start(command: &mut Command) -> Self {
        let mut process = Process::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let output = BufReader::new(process.0.stdout.take().unwrap());
        let (sender, lines) = unbounded_channel();
        thread::spawn(move || {
            let mut lines = output.lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        Self {
            process,
            lines,
            transcript: String::new(),
        }
    }

    fn enter(&mut self, lines: &str) {
        writeln!(self.process.0.stdin.as_mut().unwrap(), "{lines}").unwrap();
    }

    /// `None` once the program has ended.
    async fn next_line(&mut self) -> Option<String> {
        let line = tokio::time::timeout(TIMEOUT, self.lines.recv()).await;
        let line = line.unwrap_or_else(|_| panic!("silence after:\n{}", self.transcript))?;
        assert!(!line.contains(char::is_control), "{line:?}");
        self.transcript.extend([line.as_str(), "\n"]);
        Some(line)
    }

    async fn expect(&mut self, text: &str) {
        while let Some(line) = self.next_line().await {
            if line.contains(text) {
                return;
            }
        }
        panic!("no {text:?} in:\n{}", self.transcript);
    }

    async fn end_input(mut self) {
        drop(self.process.0.stdin.take());
        while self.next_line().await.is_some() {}
        assert!(self.process.0.wait().unwrap().success());
    }
}

fn play_on(site: &Site) -> Command {
    let mut command = turnstone();
    command.args(["play", "--server", &site.url]);
    command
}

#[tokio::test]
async fn a_game_against_the_computer_is_played_to_its_end_and_saved() {
    let folder = TempDir::new().unwrap();
    let mut terminal = Terminal::start(
        turnstone()
            .args(["play", "--variant", "KB", "--level", "1"])
            .args(["--position", "7w/8/b7/8/8/8/8/8 b"])
            .current_dir(&folder),
    );
    terminal.enter("a6a8\na6a7\nundo\na6b7\nb7b8\nsave \x1b[2J/game\nsave game.pgn");
    for expected in [
        "Cannot play a6a8: a piece steps one square forward",
        "Black played a6a7.",
        "White played h8",
        "Black played a6b7.",
        " 8 # . <b>",
        "You won: a piece reached the far rank.",
        "Cannot save",
        "Saved to game.pgn.",
    ] {
        terminal.expect(expected).await;
    }
    terminal.end_input().await;

    let replayed = run(turnstone()
        .args(["replay", "game.pgn"])
        .current_dir(&folder));
    assert!(replayed.contains("black wins (far row)"), "{replayed}");
}

async fn play_offline(variant: &str, position: &str, lines: &str, expected: &[&str]) {
    let mut command = turnstone();
    let mut terminal =
        Terminal::start(command.args(["play", "--variant", variant, "--position", position]));
    terminal.enter(lines);
    for text in expected {
        terminal.expect(text).await;
    }
    terminal.end_input().await;
}

#[tokio::test]
async fn a_chain_of_jumps_is_typed_as_one_move() {
    let expected = [
        "Black must capture.",
        "c3 can go to e5-g7.",
        "Cannot play g1h2: capturing is compulsory",
        "Black played c3e5g7, taking d4, f6.",
        "[B]|",
        "Black played g7h8.",
    ];
    let lines = "c3\ng1h2\nc3 e5 g7\ng7h8";
    play_offline("CK", "1w6/8/5w2/8/3w4/2b5/8/6b1 b", lines, &expected).await;
}

#[tokio::test]
async fn either_side_passes_by_itself_and_undo_skips_that() {
    let expected = [
        " 1 | b  w  * ",
        "Black played c1, turning b1.",
        "Black passed.",
        "You lost on the count of pieces.",
        "Black 3, White 3",
    ];
    play_offline("RV", "wb6/8/wb6/8/8/8/8/bw6 b", "c1\nundo", &expected).await;
}

#[tokio::test]
async fn a_game_on_a_server_outlasts_a_restart() {
    let mut site = Site::start(BackEnd::Embedded);
    let [bob] = site.register(["bob"]).await;
    let mut ada = Terminal::start(
        play_on(&site)
            .args(["--register", "--name", "ada"])
            .env("TURNSTONE_PASSWORD", PASSWORD),
    );
    // The move is typed ahead, and `wait` holds it until there is a game.
    ada.enter("challenge bob KB 3d black\nwait\ne2e3");
    ada.expect("Challenge 1 to bob").await;
    let listed = call!(bob.challenges().list_challenges(ListChallengesRequest {}));
    let challenge = listed.await.unwrap().challenges.remove(0);
    let id = bob.accept_challenge(&challenge.id).await.unwrap().game_id;
    ada.expect("Black played e2e3.").await;
    ada.enter("d2d3");
    ada.expect("it is not your turn").await;

    site.binary().process.kill();
    ada.expect("Lost the server.").await;
    site.binary().start_again();
    ada.expect("Connected again.").await;

    let game = bob.get_game(&id).await.unwrap();
    bob.make_move(&game, "d7d6").await.unwrap();
    ada.expect("White played d7d6.").await;
    let offer = call!(bob.games().offer_draw(OfferDrawRequest { game_id: &id }));
    offer.await.unwrap();
    ada.expect("bob offered a draw.").await;
    ada.enter("accept draw");
    ada.expect("Drawn by agreement.").await;
    ada.end_input().await;

    let game = bob.get_game(&id).await.unwrap();
    assert_eq!(game.moves, ["e2e3", "d7d6"]);
    assert_eq!(result(&game), (Color::Unspecified, EndReason::Agreement));
}

#[tokio::test]
async fn leaving_withdraws_a_live_search_and_keeps_a_given_token() {
    let site = Site::start(BackEnd::Embedded);
    let [ada] = site.register(["ada"]).await;
    let mut terminal = Terminal::start(play_on(&site).env("TURNSTONE_TOKEN", ada.token().unwrap()));
    terminal.enter("match 3+2");
    terminal.expect("Looking for an opponent").await;
    terminal.end_input().await;

    let listed = call!(ada.matchmaking().list_tickets(ListTicketsRequest {}));
    let ticket = listed.await.unwrap().tickets.remove(0);
    assert_eq!(ticket.status(), v1::TicketStatus::Cancelled);
}

#[tokio::test]
async fn a_deciding_game_says_what_a_draw_does() {
    let site = Site::start(BackEnd::Embedded);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let knockout = tournaments::settings(v1::TournamentFormat::Knockout, 2);
    let id = tournaments::create(&ada, knockout).await.unwrap().id;
    for player in [&ada, &bob] {
        tournaments::join(player, &id).await.unwrap();
    }
    let games = eventually("the match starts", async || {
        Some(ada.list_games(v1::GameFilter::Running, 50).await).filter(|games| games.len() == 2)
    })
    .await;
    ada.resign(&games[0].id).await.unwrap();
    eventually("the other game decides", async || {
        (ada.get_game(&games[1].id).await.unwrap().draw_favors() != Color::Unspecified)
            .then_some(())
    })
    .await;
    let mut terminal = Terminal::start(play_on(&site).env("TURNSTONE_TOKEN", ada.token().unwrap()));
    terminal.enter("open 1");
    terminal
        .expect("A draw puts you out of the tournament.")
        .await;
    terminal.end_input().await;
}

#[tokio::test]
async fn a_move_that_is_typed_during_an_outage_is_made_afterwards() {
    let mut site = Site::start(BackEnd::Embedded);
    let mut table = site.table(per_move(DAY)).await;
    let token = table.black.token().unwrap();
    let mut terminal = Terminal::start(play_on(&site).env("TURNSTONE_TOKEN", token));
    terminal.enter("open 1");
    terminal.expect("Game 1 against").await;
    terminal.expect("Your move").await;
    site.binary().process.kill();
    terminal.enter("a2a3");
    terminal.expect("Waiting for the server.").await;
    site.binary().start_again();
    eventually("the move is made", async || {
        (table.reload().await.moves == ["a2a3"]).then_some(())
    })
    .await;
    terminal.end_input().await;
}

#[tokio::test]
async fn an_opponent_shows_by_display_name_and_a_game_that_is_called_off_is_no_draw() {
    let site = Site::start(BackEnd::Embedded);
    let admin = site.make_admin("admin").await;
    let hanako = integrations::sign_in_as(&site, "山田 花子").await;
    let table = admin.host(&hanako, per_move(DAY), false).await;
    let mut terminal =
        Terminal::start(play_on(&site).env("TURNSTONE_TOKEN", admin.token().unwrap()));
    terminal.enter("open 1");
    terminal.expect("Game 1 against 山田 花子").await;
    let call_off = call!(admin.games().adjudicate_game(AdjudicateGameRequest {
        game_id: &table.game.id,
        abort: true,
        reason: "a mistake"
    }));
    call_off.await.unwrap();
    terminal.expect("The game was aborted.").await;
    terminal.end_input().await;
}
