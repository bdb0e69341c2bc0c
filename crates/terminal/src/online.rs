//! Play on a server: one loop takes the player's lines and the server's news in turn.

/// An RPC that is safe to repeat, retried, with the other fields at their defaults:
/// `call!(client, games.get_game(GetGameRequest { game_id: id }))`.
macro_rules! call {
    ($client:expr, $service:ident.$rpc:ident($request:ident { $($field:ident: $value:expr),* $(,)? })) => {{
        #[allow(clippy::needless_update, reason = "requests gain fields")]
        let request = v1::$request { $($field: $value,)* ..Default::default() };
        let client = &$client;
        async move {
            let attempt = || async { client.$service().$rpc(Clone::clone(&request)).await };
            client.retry(attempt).await
        }
    }};
}

mod challenges;
mod convert;
mod events;
mod games;
mod numbered;
mod playing;
mod search;
mod sign_in;
mod table;

use std::{
    io::{self, Write},
    ops::ControlFlow,
    pin::pin,
    time::Duration,
};

use anyhow::bail;
use futures_util::{StreamExt, stream::SelectAll};
use tokio::time::{sleep, timeout};
use turnstone_client::{Client, Updates, v1};
use turnstone_rules_core::{Color, Variant};

use self::{events::Event, numbered::Numbered, table::Table};
use crate::{
    Arguments,
    command::{Command, Proposal},
    console::Console,
    help, wording,
};

const CLOCK_TICK: Duration = Duration::from_millis(250);
const NOTICEABLE_DELAY: Duration = Duration::from_secs(2);
const LONGEST_GOODBYE: Duration = Duration::from_secs(3);

struct Online {
    console: Console,
    client: Client,
    me: v1::Player,
    usual_variant: Variant,
    usual_color: Option<Color>,
    events: SelectAll<Updates<Event>>,
    games: Numbered<v1::Game>,
    challenges: Numbered<v1::Challenge>,
    /// The ids of the challenges that were made here and still await an answer.
    invitations: Vec<String>,
    /// The auto-match ticket, while it waits.
    ticket: Option<v1::Ticket>,
    table: Option<Table>,
    /// Whether `wait` holds the input back.
    is_waiting: bool,
}

pub async fn run(mut console: Console, url: &str, arguments: &Arguments) -> anyhow::Result<()> {
    let account = sign_in::sign_in(&mut console, url, arguments).await?;
    let mut online = Online {
        console,
        events: events::watch(&account.client),
        client: account.client,
        me: account.player,
        usual_variant: arguments.variant,
        usual_color: arguments.color,
        games: Numbered::new(|game| &game.id),
        challenges: Numbered::new(|challenge| &challenge.id),
        invitations: Vec::new(),
        ticket: None,
        table: None,
        is_waiting: false,
    };
    let result = tokio::select! {
        result = online.converse() => result,
        _ = tokio::signal::ctrl_c() => Ok(()),
    };
    // Leaving must work without the server, where whatever is left expires.
    let _ = timeout(LONGEST_GOODBYE, online.leave(account.is_new_login)).await;
    result
}

impl Online {
    async fn converse(&mut self) -> anyhow::Result<()> {
        with_notice_of_delay(self.greet()).await?;
        loop {
            self.is_waiting &= self.awaits_others();
            let prompt = self.table.as_ref().map_or("> ".to_owned(), Table::prompt);
            self.console.prompt(&prompt)?;
            let handled = tokio::select! {
                biased;
                Some(event) = self.events.next() => {
                    with_notice_of_delay(self.hear(event?)).await.map(ControlFlow::Continue)
                }
                line = self.console.read_line(), if !self.is_waiting => match line? {
                    Some(line) => with_notice_of_delay(self.obey(&line)).await,
                    None => return Ok(()),
                },
                () = sleep(CLOCK_TICK) => continue,
            };
            match handled {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => return Ok(()),
                Err(refusal) => self.console.say(wording::failure(&refusal))?,
            }
        }
    }

    async fn greet(&mut self) -> anyhow::Result<()> {
        let name = wording::player(Some(&self.me));
        self.console.say(format!(
            "Logged in as {name}. Type match, challenge NAME, or help."
        ))?;
        self.resume_games().await?;
        for challenge in self.pending_challenges().await? {
            self.hear_challenge(challenge).await?;
        }
        Ok(())
    }

    async fn obey(&mut self, line: &str) -> anyhow::Result<ControlFlow<()>> {
        let shown = self.table.as_ref().map(|t| t.replay.start().variant());
        let variant = shown.unwrap_or(self.usual_variant);
        match Command::read(line, variant)? {
            Command::Play(attempt) => self.play(attempt).await?,
            Command::Board(None) => self.show()?,
            Command::Board(Some(square)) => self.show_reach(square)?,
            Command::Moves => {
                let moves = wording::legal_moves(&self.running()?.replay);
                self.console.say_lines(&moves)?;
            }
            Command::History => {
                let history = wording::history(&self.table()?.replay);
                self.console.say_lines(&history)?;
            }
            Command::Flip => self.flip()?,
            Command::Rules => self.console.say_lines(variant.description().guide.brief)?,
            Command::Undo => self.offer_takeback().await?,
            Command::Draw => self.offer_draw().await?,
            Command::Resign => self.resign().await?,
            Command::Save(path) => self.save(&path).await?,
            Command::Games => self.list_games().await?,
            Command::Open(number) => self.open_number(number).await?,
            Command::Match(terms) => self.search(terms).await?,
            Command::Challenge(name, terms) => self.challenge(name, terms).await?,
            Command::Challenges => self.list_challenges().await?,
            Command::Cancel => self.cancel().await?,
            Command::Accept(Proposal::Offer(kind)) => self.accept_offer(kind).await?,
            Command::Decline(Proposal::Offer(kind)) => self.decline_offer(kind).await?,
            Command::Accept(Proposal::Challenge(number)) => self.accept(number).await?,
            Command::Decline(Proposal::Challenge(number)) => self.decline(number).await?,
            // A person would be left with a dead keyboard.
            Command::Wait => self.is_waiting = !self.console.is_interactive(),
            Command::Help => self.console.say_lines(&help::online(variant))?,
            Command::Hint => bail!("There are no hints on a server."),
            Command::New(_) | Command::Level(_) => {
                bail!("On a server, type match, or challenge Computer-1 to Computer-5.")
            }
            Command::Quit => return Ok(ControlFlow::Break(())),
        }
        Ok(ControlFlow::Continue(()))
    }

    async fn hear(&mut self, event: Event) -> anyhow::Result<()> {
        match event {
            Event::Game(game) => self.hear_game(*game),
            Event::Challenge(challenge) => self.hear_challenge(*challenge).await,
            Event::Ticket(ticket) => self.hear_ticket(*ticket).await,
            Event::Lost => Ok(self.console.say("Lost the server. Trying again.")?),
            Event::Back => {
                self.console.say("Connected again.")?;
                // It may have ended too long ago for the stream to repeat it.
                match self.table.as_ref().map(|table| table.game.id.clone()) {
                    Some(id) => self.fetch_game(&id).await,
                    None => Ok(()),
                }
            }
        }
    }

    fn awaits_others(&self) -> bool {
        match &self.table {
            Some(table) => table.awaits_opponent(),
            None => self.ticket.is_some() || !self.invitations.is_empty(),
        }
    }

    /// Withdraws whatever could start a live game with nobody here to play it.
    async fn leave(&mut self, must_log_out: bool) -> anyhow::Result<()> {
        // The output may be gone, which is no reason to skip the rest.
        let _ = self.console.leave_prompt();
        if let Some(ticket) = self.ticket.take()
            && ticket.speed() == v1::Speed::Live
        {
            self.client.cancel_ticket(&ticket.id).await?;
        }
        for id in &self.invitations {
            if self.challenges.find(id).map(v1::Challenge::speed) == Some(v1::Speed::Live) {
                self.withdraw(id).await?;
            }
        }
        if must_log_out {
            let request = v1::LogoutRequest::default();
            self.client.players().logout(request).await?;
        }
        if self.running().is_ok() {
            self.console
                .say("Your game goes on, and so does its clock.")?;
        }
        Ok(())
    }
}

async fn with_notice_of_delay<T>(command: impl Future<Output = T>) -> T {
    let mut command = pin!(command);
    if let Ok(done) = timeout(NOTICEABLE_DELAY, &mut command).await {
        return done;
    }
    let _ = writeln!(io::stdout(), "Waiting for the server.");
    command.await
}
