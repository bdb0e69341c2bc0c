//! A crowd queues and plays while parts of the cluster die, and then everything is checked.

mod audit;
mod competitors;
mod crowd;

use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use tokio::{task::block_in_place, time::sleep};

use crate::harness::*;
use competitors::Competitors;
use crowd::Crowd;

cluster_tests!(
    nothing_is_lost_or_doubled_while_parts_die,
    a_rolling_restart_shows_a_player_no_error
);

const REPLICAS: &str = "gateway gateway player player game game matchmaking matchmaking matchmaking ladder ladder tournament tournament";

#[derive(Debug, Clone, Copy)]
enum Fault {
    Kill(&'static str),
    KillAll(&'static str),
    Freeze(&'static str),
    CrashPostgres,
    EmptyRedis,
    RestartRedis,
    LoseRepliesToPlayers,
    LoseRepliesInside,
}

/// Each round has all of these, in an order that the seed decides.
const ROUND: [Fault; 17] = {
    use Fault::*;
    [
        Kill("gateway"),
        Kill("player"),
        Kill("game"),
        Kill("matchmaking"),
        Kill("ladder"),
        KillAll("ladder"),
        Kill("tournament"),
        KillAll("tournament"),
        KillAll("game"),
        Freeze("game"),
        Freeze("matchmaking"),
        CrashPostgres,
        EmptyRedis,
        RestartRedis,
        LoseRepliesToPlayers,
        LoseRepliesToPlayers,
        LoseRepliesInside,
    ]
};

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

async fn start(is_proxied: bool) -> Cluster {
    Cluster::start_with(REPLICAS, is_proxied, |command| {
        // The crowd shares one address, and thirteen processes share the machine.
        command
            .args(["--no-rate-limits", "--database-connections=6"])
            .env("TOKIO_WORKER_THREADS", "2");
    })
    .await
}

async fn nothing_is_lost_or_doubled_while_parts_die() {
    let seed = setting("FAULT_SEED", 1);
    let duration = Duration::from_secs(setting("FAULT_SECONDS", 0));
    let mut cluster = start(true).await;
    let balancer = cluster.load_balancer();
    let crowd = Crowd::start(&balancer.url(), 200, seed).await;
    let competitors = Competitors::start(&balancer.url(), seed).await;

    let mut random = StdRng::seed_from_u64(seed);
    let started = Instant::now();
    loop {
        let mut round = ROUND;
        round.shuffle(&mut random);
        for fault in round {
            crowd.await_progress().await;
            eprintln!("{:>6.1} s  {fault:?}", started.elapsed().as_secs_f64());
            inflict(fault, &mut cluster, &balancer, &mut random).await;
        }
        if started.elapsed() >= duration {
            break;
        }
    }
    let (diaries, ()) = tokio::join!(crowd.finish(), competitors.finish_and_check(&cluster));
    audit::check(&cluster, &diaries).await;
}

async fn inflict(fault: Fault, cluster: &mut Cluster, balancer: &Proxy, random: &mut StdRng) {
    let a_while = Duration::from_millis(random.random_range(300..1200));
    match fault {
        Fault::Kill(role) => {
            let number = random.random_range(0..cluster.urls(role).len());
            let replica = cluster.replica(role, number);
            replica.process.kill();
            sleep(a_while).await;
            block_in_place(|| replica.start_again());
        }
        Fault::KillAll(role) => {
            (0..2).for_each(|number| cluster.replica(role, number).process.kill());
            sleep(Duration::from_secs(2) + a_while).await;
            block_in_place(|| {
                (0..2).for_each(|number| cluster.replica(role, number).start_again())
            });
        }
        Fault::Freeze(role) => {
            let number = random.random_range(0..cluster.urls(role).len());
            let replica = cluster.replica(role, number);
            replica.process.signal("STOP");
            sleep(Duration::from_secs(4) + a_while).await;
            replica.process.signal("CONT");
        }
        Fault::CrashPostgres => block_in_place(|| {
            cluster.postgres.crash();
            cluster.postgres.start_again();
        }),
        Fault::EmptyRedis => drop(cluster.redis.command(&["flushall"])),
        Fault::RestartRedis => {
            cluster.redis.stop();
            sleep(a_while).await;
            cluster.redis.start_again();
        }
        Fault::LoseRepliesToPlayers => balancer.lose_replies(a_while).await,
        Fault::LoseRepliesInside => {
            for proxy in &cluster.proxies {
                proxy.lose_replies(a_while / 2).await;
            }
        }
    }
}

async fn a_rolling_restart_shows_a_player_no_error() {
    let mut cluster = start(false).await;
    let balancer = cluster.load_balancer();
    let crowd = Crowd::start(&balancer.url(), 40, 1).await;
    let competitors = Competitors::start(&balancer.url(), 1).await;
    for (role, replica) in &mut cluster.replicas {
        crowd.await_progress().await;
        block_in_place(|| {
            assert!(replica.terminate().success(), "{role}");
            replica.start_again();
        });
    }
    let (diaries, ()) = tokio::join!(crowd.finish(), competitors.finish_and_check(&cluster));
    audit::check(&cluster, &diaries).await;
}
