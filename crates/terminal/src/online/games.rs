//! The player's games: listing them, opening one, and news of them.

use anyhow::Context;
use turnstone_client::v1::{self, GameFilter};

use super::{Online, convert, table::Table};
use crate::wording;

const FINISHED_GAMES_LISTED: i32 = 5;

impl Online {
    /// Lists the running games, and opens a live one, which cannot wait.
    pub(super) async fn resume_games(&mut self) -> anyhow::Result<()> {
        let running = self.running_games().await?;
        let live = running.iter().find(|game| game.speed() == v1::Speed::Live);
        let live = live.cloned();
        self.list(running)?;
        live.map_or(Ok(()), |game| self.open(game))
    }

    pub(super) async fn list_games(&mut self) -> anyhow::Result<()> {
        let mut games = self.running_games().await?;
        let finished = call!(
            self.client,
            games.list_games(ListGamesRequest {
                filter: GameFilter::Finished.into(),
                page_size: FINISHED_GAMES_LISTED,
            })
        );
        games.extend(finished.await?.games);
        if games.is_empty() {
            self.console.say("You have no games.")?;
        }
        self.list(games)
    }

    pub(super) async fn open_number(&mut self, number: usize) -> anyhow::Result<()> {
        let known = self.games.get(number);
        let known = known.with_context(|| format!("There is no game {number}. Type games."))?;
        let game = self.client.get_game(&known.id).await?;
        self.open(game)
    }

    pub(super) fn open(&mut self, game: v1::Game) -> anyhow::Result<()> {
        let heading = self.heading(&game);
        let number = self.games.put(game.clone());
        let table = self.table.insert(Table::new(game, &self.me)?);
        let side = wording::side(table.me);
        self.console
            .say(format!("Game {number} {heading}. You are {side}."))?;
        self.show()
    }

    /// Makes room for a game that the player has asked for, unless a live one is under way.
    pub(super) fn clear_table(&mut self) {
        self.table
            .take_if(|table| !table.is_running() || table.game.speed() != v1::Speed::Live);
    }

    pub(super) async fn fetch_game(&mut self, id: &str) -> anyhow::Result<()> {
        let game = self.client.get_game(id).await?;
        self.hear_game(game)
    }

    /// States come from streams and from replies, so they can repeat or come late.
    pub(super) fn hear_game(&mut self, game: v1::Game) -> anyhow::Result<()> {
        if let Some(table) = self.table.as_mut().filter(|t| t.game.id == game.id) {
            // The same version may bring new clocks, after an outage.
            if game.version >= table.game.version {
                self.games.put(game.clone());
                table.update(Table::new(game, &self.me)?, &mut self.console)?;
            }
            return Ok(());
        }
        let is_news = match self.games.find(&game.id) {
            Some(known) if known.version >= game.version => return Ok(()),
            Some(known) => {
                (known.turn, known.moves.len()) != (game.turn, game.moves.len())
                    || game.offers.len() > known.offers.len()
            }
            None if game.outcome.is_some() => return Ok(()),
            // Never in place of a running game, whose move may be half typed.
            None if self.running().is_err() => return self.open(game),
            None => true,
        };
        let summary = self.summary(&game);
        let number = self.games.put(game);
        if is_news {
            self.console
                .say(format!("Game {number} {summary} Type open {number}."))?;
        }
        Ok(())
    }

    async fn running_games(&self) -> anyhow::Result<Vec<v1::Game>> {
        let mut games = Vec::new();
        let mut page_token = String::new();
        loop {
            let page = call!(
                self.client,
                games.list_games(ListGamesRequest {
                    filter: GameFilter::Running.into(),
                    page_token: page_token,
                })
            )
            .await?;
            games.extend(page.games);
            page_token = page.next_page_token;
            if page_token.is_empty() {
                return Ok(games);
            }
        }
    }

    fn list(&mut self, games: Vec<v1::Game>) -> anyhow::Result<()> {
        for game in games {
            let summary = self.summary(&game);
            let number = self.games.put(game);
            self.console.say(format!("Game {number} {summary}"))?;
        }
        Ok(())
    }

    fn heading(&self, game: &v1::Game) -> String {
        let opponent = convert::player(game, !convert::side_of(&self.me, game));
        let terms = convert::terms(game.variant(), game.time_control, game.rated);
        format!("against {} ({terms})", wording::player(opponent))
    }

    fn summary(&self, game: &v1::Game) -> String {
        let me = convert::side_of(&self.me, game);
        let state = match convert::ending(game) {
            Some(ending) => wording::ending(ending, me),
            None if game.turn().to_rules() == Some(me) => "Your move.".to_owned(),
            None => "Their move.".to_owned(),
        };
        let offer = game.offers.first().map_or("", |_| " An offer stands.");
        format!("{}. {state}{offer}", self.heading(game))
    }
}
