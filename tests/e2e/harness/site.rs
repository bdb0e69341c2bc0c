use std::{fs, time::Duration};

use clap::Parser;
use tempfile::TempDir;
use turnstone::{Server, Settings};
use turnstone_api::v1;
use turnstone_client::Client;
use turnstone_domain::Clock;
use turnstone_test_stores::{PostgresDatabase, RedisServer, free_port};

use super::{BackEnd, Binary, Player, Table};

pub enum Stores {
    Embedded(TempDir),
    Cluster(PostgresDatabase, RedisServer),
}

impl Stores {
    pub fn new(back_end: BackEnd) -> Self {
        match back_end {
            BackEnd::Embedded => Self::Embedded(TempDir::new().unwrap()),
            BackEnd::Cluster => Self::Cluster(PostgresDatabase::create(), RedisServer::start()),
        }
    }

    pub fn arguments(&self) -> Vec<String> {
        match self {
            Self::Embedded(folder) => vec![format!("--data-dir={}", folder.path().display())],
            Self::Cluster(postgres, redis) => {
                vec![
                    format!("--database-url={}", postgres.url()),
                    format!("--redis-url={}", redis.url()),
                ]
            }
        }
    }
}

enum Running {
    Binary(Box<Binary>),
    InProcess { _server: Server, clock: Clock },
}

/// All services in one process, with empty stores.
pub struct Site {
    pub url: String,
    running: Running,
    pub stores: Stores,
}

impl Site {
    pub fn start(back_end: BackEnd) -> Self {
        Self::start_with(back_end, &[])
    }

    pub fn start_with(back_end: BackEnd, settings: &[&str]) -> Self {
        Self::start_on(Stores::new(back_end), settings)
    }

    pub fn start_on(stores: Stores, settings: &[&str]) -> Self {
        let mut arguments = stores.arguments();
        arguments.push(format!("--listen=127.0.0.1:{}", free_port()));
        let binary = Binary::serve(
            arguments
                .iter()
                .map(String::as_str)
                .chain(settings.iter().copied()),
        );
        Self {
            url: binary.url.clone(),
            running: Running::Binary(Box::new(binary)),
            stores,
        }
    }

    /// The same server inside the test's process, where [`Site::skip`] can move its clock.
    pub async fn with_movable_clock(back_end: BackEnd) -> Self {
        Self::with_movable_clock_and(back_end, &[]).await
    }

    pub async fn with_movable_clock_and(back_end: BackEnd, settings: &[&str]) -> Self {
        Self::in_process(Stores::new(back_end), Clock::default(), settings).await
    }

    pub async fn in_process(stores: Stores, clock: Clock, settings: &[&str]) -> Self {
        let arguments = ["turnstone", "--listen=127.0.0.1:0"]
            .map(String::from)
            .into_iter()
            .chain(stores.arguments())
            .chain(settings.iter().map(ToString::to_string));
        let server = Server::start(Settings::parse_from(arguments), clock.clone())
            .await
            .unwrap();
        Self {
            url: server.url().to_owned(),
            running: Running::InProcess {
                _server: server,
                clock,
            },
            stores,
        }
    }

    fn clock(&self) -> &Clock {
        let Running::InProcess { clock, .. } = &self.running else {
            panic!("this clock is real")
        };
        clock
    }

    pub fn skip(&self, seconds: u64) {
        self.clock().skip(Duration::from_secs(seconds));
    }

    /// As [`Site::skip`], for time in which nobody could reach the site.
    pub fn skip_as_outage(&self, seconds: u64) {
        self.clock()
            .set(self.clock().now() + Duration::from_secs(seconds));
    }

    pub fn folder(&self) -> &std::path::Path {
        let Stores::Embedded(folder) = &self.stores else {
            panic!("this site is not embedded")
        };
        folder.path()
    }

    /// Every byte that an embedded site has on disk.
    pub fn files(&self) -> String {
        let files = fs::read_dir(self.folder())
            .unwrap()
            .map(|file| fs::read(file.unwrap().path()).unwrap());
        files
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
            .collect()
    }

    pub async fn guest(&self) -> Player {
        let visitor = self.visitor();
        let created = call!(visitor.players().create_guest(CreateGuestRequest {}))
            .await
            .unwrap();
        Player {
            id: created.player.unwrap().id,
            client: visitor.with_token(created.token),
        }
    }

    pub fn binary(&mut self) -> &mut Binary {
        let Running::Binary(binary) = &mut self.running else {
            panic!("this is no process")
        };
        binary
    }

    pub fn postgres(&self) -> &PostgresDatabase {
        let Stores::Cluster(postgres, _) = &self.stores else {
            panic!("this site is embedded")
        };
        postgres
    }

    /// Stores `count` copies of a game, which is quicker than playing them. The site is on PostgreSQL.
    pub fn copy_game(&self, id: &str, count: usize) {
        self.postgres().execute(&format!(
            "CREATE TEMPORARY TABLE copies AS SELECT games.* FROM games, generate_series(1, {count}) WHERE id = '{id}';
             UPDATE copies SET id = md5(random()::TEXT);
             INSERT INTO games SELECT * FROM copies"
        ));
    }

    pub async fn make_admin(&self, name: &str) -> Player {
        let [admin] = self.register([name]).await;
        turnstone_test_stores::run(super::turnstone().args([
            "admin",
            "grant",
            name,
            &self.stores.arguments()[0],
        ]));
        admin
    }

    /// A new service key, from the command line.
    pub fn key(&self, name: &str, scopes: &str) -> Client {
        super::create_key(&self.url, &self.stores.arguments()[0], name, scopes)
    }

    /// So many seconds after the server's present.
    pub fn time_in(&self, seconds: u64) -> prost_types::Timestamp {
        let now = match &self.running {
            Running::InProcess { clock, .. } => clock.now(),
            Running::Binary(_) => Clock::system_time(),
        };
        (now + Duration::from_secs(seconds)).into()
    }

    pub fn visitor(&self) -> Client {
        Client::new(&self.url).unwrap()
    }

    pub async fn register<const N: usize>(&self, names: [&str; N]) -> [Player; N] {
        Player::register_all(&self.url, names).await
    }

    /// Two new players in a rated game of Breakthrough.
    pub async fn table(&self, time_control: Option<v1::TimeControl>) -> Table {
        let [ada, bob] = self.register(["ada", "bob"]).await;
        ada.meet(&bob, v1::Variant::Breakthrough, time_control)
            .await
    }
}
