use std::collections::HashMap;

use futures_util::{TryStreamExt, future::join_all};
use tonic::Code;
use tonic_types::StatusExt;
use turnstone_api::v1::{self, ErrorReason, TicketStatus::*, Variant};

use crate::harness::*;

on_both_back_ends!(
    far_ratings_meet_once_both_windows_have_widened,
    a_crowd_is_paired_off_with_each_ticket_in_one_game,
    tickets_that_arrive_together_keep_every_rule,
    players_who_ignore_each_other_all_stay_in_the_queue,
    a_cancel_that_races_a_match_says_which_won,
    a_ticket_is_its_owners_alone_and_made_once,
    a_player_holds_twenty_tickets_and_never_meets_themselves,
    a_live_match_cancels_the_other_live_tickets,
    tickets_expire_unless_a_live_one_is_read,
    a_slow_ticket_survives_a_restart,
    colors_even_out,
    whoever_aborts_again_and_again_waits_longer_to_queue,
);

/// Does not keep the ticket alive.
async fn waiting_in(site: &Site, time_control: Option<v1::TimeControl>) -> i32 {
    let request = v1::ListPoolsRequest {
        variant: Variant::Breakthrough.into(),
    };
    let pools = site
        .visitor()
        .matchmaking()
        .list_pools(request)
        .await
        .unwrap()
        .into_inner()
        .pools;
    pools
        .iter()
        .find(|pool| pool.rated && pool.time_control == time_control)
        .unwrap()
        .waiting_count
}

async fn far_ratings_meet_once_both_windows_have_widened(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let mut table = site.table(None).await;
    let strong = table.black.clone();
    let weak = table.white.clone();
    table.lose(&weak).await;
    strong.rating_after(1).await;

    let first = strong.queue(None).await;
    assert_eq!(
        (
            first.rating,
            first.window.unwrap().max_difference,
            first.waiting_count
        ),
        (1662, 150, 1)
    );
    site.skip(3600);
    let second = weak.queue(None).await;
    assert_eq!(
        (second.status(), second.rating, second.waiting_count),
        (Waiting, 1338, 2)
    );
    assert!(strong.ticket(&first.id).await.window.unwrap().anyone);

    let mut updates = weak.watch_ticket(&second.id);
    updates.try_next().await.unwrap();
    site.skip(600);
    let wider = updates.try_next().await.unwrap().unwrap();
    assert!(
        wider.status() == Waiting && (291..324).contains(&wider.window.unwrap().max_difference)
    );
    site.skip(300);
    assert_eq!(
        weak.await_ticket(&second.id).await.unwrap().status(),
        Matched
    );
}

async fn a_crowd_is_paired_off_with_each_ticket_in_one_game(back_end: BackEnd) {
    let site = Site::start(back_end);
    let players = site
        .register(["ada", "bob", "cyd", "dee", "eve", "fay"])
        .await;
    let mut games: HashMap<String, Vec<String>> = HashMap::new();
    for _round in 0..10 {
        let matches = players.iter().map(async |player| {
            player
                .await_ticket(&player.queue(None).await.id)
                .await
                .unwrap()
        });
        for (player, ticket) in players.iter().zip(join_all(matches).await) {
            games
                .entry(ticket.game_id)
                .or_default()
                .push(player.id.clone());
        }
    }
    assert_eq!(games.len(), 30);
    for (id, mut holders) in games {
        let game = site.visitor().get_game(&id).await.unwrap();
        let mut seated = [game.black.unwrap().id, game.white.unwrap().id];
        seated.sort();
        holders.sort();
        assert_eq!(holders, seated);
    }
}

/// Each round, everyone asks in two live pools at once, and taps twice.
async fn tickets_that_arrive_together_keep_every_rule(back_end: BackEnd) {
    let site = Site::start_with(back_end, &["--no-rate-limits"]);
    let players = site
        .register(["ada", "bob", "cyd", "dee", "eve", "fay", "gus", "hal"])
        .await;
    let [ada, bob, ..] = &players;
    let ignore = call!(ada.relations().ignore(IgnoreRequest { player_id: &bob.id }));
    ignore.await.unwrap();
    let mut holders: HashMap<String, Vec<String>> = HashMap::new();
    for round in 0..8 {
        let ask = async |player: &Player, minutes: u64| {
            let tap = || {
                call!(player.matchmaking().create_ticket(CreateTicketRequest {
                    variant: Variant::Breakthrough,
                    time_control: fischer(60 * minutes, 0),
                    request_id: format!("{round} {minutes}")
                }))
            };
            let (first, second) = tokio::try_join!(tap(), tap()).unwrap();
            let id = first.ticket.unwrap().id;
            assert_eq!(second.ticket.unwrap().id, id);
            id
        };
        let asks = players
            .iter()
            .map(|player| join_all([ask(player, 50), ask(player, 60)]));
        for (player, ids) in players.iter().zip(join_all(asks).await) {
            for id in ids {
                let ticket = player.cancel_ticket(&id).await.unwrap();
                if ticket.status() == Matched {
                    holders
                        .entry(ticket.game_id)
                        .or_default()
                        .push(player.id.clone());
                }
            }
        }
    }
    assert!(holders.len() >= 8, "{holders:?}");
    for (id, holders) in &mut holders {
        let game = ada.get_game(id).await.unwrap();
        let mut seated = [game.black.unwrap().id, game.white.unwrap().id];
        seated.sort();
        holders.sort();
        assert_eq!(*holders, seated);
        assert!(!(seated.contains(&ada.id) && seated.contains(&bob.id)));
    }
    for player in &players {
        let held = holders.values().filter(|each| each.contains(&player.id));
        assert_eq!(
            player
                .list_games(v1::GameFilter::Unspecified, 50)
                .await
                .len(),
            held.count()
        );
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL and Redis: use tests/run"]
async fn a_live_match_cancels_a_ticket_that_was_sent_with_its_own() {
    let mut cluster = Cluster::start(Cluster::ONE_OF_EACH).await;
    let [ada, bob, cyd] = cluster.register(["ada", "bob", "cyd"]).await;
    let pools = [fischer(3000, 0), fischer(3600, 0)];
    let waiting = [bob.queue(pools[0]).await, cyd.queue(pools[1]).await];
    // The wait for a rating keeps the first under way until the second has arrived.
    cluster.replica("ladder", 0).process.signal("STOP");
    let tickets = join_all(pools.map(|pool| ada.queue(pool))).await;
    let theirs = [
        bob.ticket(&waiting[0].id).await,
        cyd.ticket(&waiting[1].id).await,
    ];
    let mut statuses = [0, 1].map(|pool| (tickets[pool].status(), theirs[pool].status()));
    statuses.sort();
    assert_eq!(statuses, [(Matched, Matched), (Cancelled, Waiting)]);
}

async fn players_who_ignore_each_other_all_stay_in_the_queue(back_end: BackEnd) {
    let site = Site::start(back_end);
    let foes = site.register(["ada", "bob", "cyd", "dee"]).await;
    let [stranger] = site.register(["eve"]).await;
    for (number, player) in foes.iter().enumerate() {
        for other in &foes[..number] {
            call!(player.relations().ignore(IgnoreRequest {
                player_id: &other.id
            }))
            .await
            .unwrap();
        }
        assert_eq!(player.queue(None).await.status(), Waiting);
    }
    for _ in &foes {
        assert_eq!(stranger.queue(None).await.status(), Matched);
    }
}

async fn a_cancel_that_races_a_match_says_which_won(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut games = 0;
    for round in 0..40 {
        let waiting = ada.queue(None).await;
        let cancel = async {
            // Head starts of every size, so that each side wins some of the races.
            tokio::time::sleep(std::time::Duration::from_micros(round * round * 15)).await;
            ada.cancel_ticket(&waiting.id).await.unwrap()
        };
        let (cancelled, arrived) = tokio::join!(cancel, bob.queue(None));
        let arrived = bob.cancel_ticket(&arrived.id).await.unwrap();
        assert!(matches!(cancelled.status(), Matched | Cancelled));
        assert_eq!(
            (cancelled.status(), &cancelled.game_id),
            (arrived.status(), &arrived.game_id)
        );
        assert_eq!(ada.ticket(&waiting.id).await, cancelled);
        games += usize::from(cancelled.status() == Matched);
    }
    assert_eq!(
        ada.list_games(v1::GameFilter::Unspecified, 50).await.len(),
        games
    );
}

async fn a_ticket_is_its_owners_alone_and_made_once(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, eve] = site.register(["ada", "eve"]).await;
    let create = async |rated| {
        let request = v1::CreateTicketRequest {
            variant: 1,
            time_control: None,
            rated,
            request_id: "r1".into(),
            ..Default::default()
        };
        ada.matchmaking()
            .create_ticket(request)
            .await
            .map(|reply| reply.into_inner().ticket.unwrap())
    };
    let copies = join_all((0..5).map(|_| create(true))).await;
    let ticket = copies[0].as_ref().unwrap();
    assert!(
        copies
            .iter()
            .all(|copy| copy.as_ref().unwrap().id == ticket.id)
    );
    assert_eq!(ticket.time_control, per_move(3 * DAY));
    refused(
        create(false).await,
        Code::InvalidArgument,
        ErrorReason::RequestIdReused,
    );

    refused(
        eve.cancel_ticket(&ticket.id).await,
        Code::PermissionDenied,
        ErrorReason::NotYourTicket,
    );
    refused(
        eve.await_ticket(&ticket.id).await,
        Code::PermissionDenied,
        ErrorReason::NotYourTicket,
    );
    refused(
        eve.cancel_ticket(&ada.id).await,
        Code::NotFound,
        ErrorReason::TicketNotFound,
    );
    refused(
        eve.create_ticket(Variant::Unspecified, None, true).await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );
    refused(
        eve.create_ticket(VARIANTS[0], per_move(4), true).await,
        Code::InvalidArgument,
        ErrorReason::InvalidTimeControl,
    );
}

async fn a_player_holds_twenty_tickets_and_never_meets_themselves(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada] = site.register(["ada"]).await;
    let attempts =
        join_all((0..25).map(|_| ada.create_ticket(Variant::Breakthrough, None, true))).await;
    let (made, too_many): (Vec<_>, Vec<_>) = attempts.into_iter().partition(Result::is_ok);
    assert_eq!(
        (made.len(), waiting_in(&site, per_move(3 * DAY)).await),
        (20, 20)
    );
    too_many.into_iter().for_each(|one| {
        drop(refused(
            one,
            Code::ResourceExhausted,
            ErrorReason::TooManyTickets,
        ))
    });

    ada.cancel_ticket(&made[7].as_ref().unwrap().id)
        .await
        .unwrap();
    ada.queue(None).await;
    for index in [12, 3] {
        ada.cancel_ticket(&made[index].as_ref().unwrap().id)
            .await
            .unwrap();
    }
    let mut request = v1::ListTicketsRequest {
        page_size: 10,
        page_token: String::new(),
    };
    let mut statuses = Vec::new();
    for _ in 0..3 {
        let page = ada
            .matchmaking()
            .list_tickets(request.clone())
            .await
            .unwrap()
            .into_inner();
        statuses.extend(page.tickets.iter().map(v1::Ticket::status));
        request.page_token = page.next_page_token;
    }
    assert_eq!(
        (statuses, request.page_token.as_str()),
        ([vec![Waiting; 18], vec![Cancelled; 3]].concat(), "")
    );
}

async fn a_live_match_cancels_the_other_live_tickets(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, eve] = site.register(["ada", "bob", "eve"]).await;
    let live = ada.queue(fischer(600, 5)).await;
    let slow = ada.queue(None).await;
    let bobs = bob.queue(per_move(60)).await;
    ada.meet(&bob, Variant::HasamiClassic, fischer(180, 2))
        .await;
    let after = [
        ada.ticket(&live.id).await,
        ada.ticket(&slow.id).await,
        bob.ticket(&bobs.id).await,
    ];
    assert_eq!(
        after.map(|ticket| ticket.status()),
        [Cancelled, Waiting, Cancelled]
    );
    assert_eq!(eve.queue(fischer(600, 5)).await.status(), Waiting);
}

async fn tickets_expire_unless_a_live_one_is_read(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let read = ada.queue(fischer(180, 2)).await;
    let ignored = ada.queue(fischer(600, 5)).await;
    let slow = ada.queue(None).await;
    for _ in 0..3 {
        site.skip(40);
        assert_eq!(ada.ticket(&read.id).await.status(), Waiting);
    }
    assert_eq!(bob.queue(fischer(600, 5)).await.status(), Waiting);
    eventually("one expires", async || {
        (waiting_in(&site, fischer(600, 5)).await == 1).then_some(())
    })
    .await;
    assert_eq!(ada.ticket(&ignored.id).await.status(), Expired);

    site.skip(14 * DAY - 300);
    eventually("the live ones expire", async || {
        (waiting_in(&site, fischer(180, 2)).await == 0).then_some(())
    })
    .await;
    assert_eq!(ada.ticket(&slow.id).await.status(), Waiting);
    site.skip(300);
    assert_eq!(ada.await_ticket(&slow.id).await.unwrap().status(), Expired);
}

async fn a_slow_ticket_survives_a_restart(back_end: BackEnd) {
    let mut site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let waiting = ada.queue(None).await;
    site.binary().process.kill();
    if let Stores::Cluster(_, redis) = &site.stores {
        redis.command(&["flushall"]);
    }
    site.binary().start_again();
    let game_id = bob
        .await_ticket(&bob.queue(None).await.id)
        .await
        .unwrap()
        .game_id;
    assert_eq!(ada.ticket(&waiting.id).await.game_id, game_id);
}

async fn colors_even_out(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut lead = 0i32;
    for table in crate::games::tables(&ada, &bob, 16).await {
        lead += if table.black.id == ada.id { 1 } else { -1 };
        assert!(lead.abs() <= 1);
    }
}

async fn whoever_aborts_again_and_again_waits_longer_to_queue(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let delay = async || {
        let probe = async || match ada.create_ticket(Variant::HasamiModern, None, true).await {
            Ok(ticket) => ada.cancel_ticket(&ticket.id).await.map(|_| None).unwrap(),
            Err(status) => Some(status),
        };
        let status = eventually("the abort is known", probe).await;
        assert_eq!(ErrorReason::of(&status), Some(ErrorReason::QueueDelayed));
        status
            .get_details_retry_info()
            .unwrap()
            .retry_delay
            .unwrap()
            .as_secs()
    };
    for _ in 0..3 {
        ada.resign(&ada.host(&bob, None, true).await.game.id)
            .await
            .unwrap();
        let table = ada.meet(&bob, Variant::Breakthrough, None).await;
        call!(ada.games().abort_game(AbortGameRequest {
            game_id: &table.game.id
        }))
        .await
        .unwrap();
    }
    assert!((30..=60).contains(&delay().await));
    site.skip(61);

    // Letting the first move lapse counts too, against the one who did not move.
    let mut table = ada.meet(&bob, Variant::Breakthrough, fischer(600, 0)).await;
    if table.mover().id == bob.id {
        table.play("a2a3").await;
    }
    site.skip(31);
    assert!((90..=120).contains(&delay().await));
    bob.queue(None).await;
}
