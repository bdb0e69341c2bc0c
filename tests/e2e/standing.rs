//! Who may be brought into a game, by any way.

mod every_way;
mod running_games;

use futures_util::future::join_all;
use tonic::Code;
use turnstone_api::v1::{
    self, ChallengeStatus, EntryStatus, ErrorReason, TicketStatus, TournamentFormat, Variant,
};

use crate::{harness::*, ladders, tournaments, vacations};

on_both_back_ends!(
    a_suspended_player_leaves_competitions_and_has_no_vacation,
    concurrent_pairings_keep_to_a_players_limit,
    concurrent_ladder_challenges_keep_to_the_defenders_limit,
    a_suspended_organisers_series_opens_no_further_edition,
    a_muted_organiser_invites_nobody,
    a_guest_or_a_bot_gets_no_invitation_to_a_tournament,
    a_suspended_organisers_invitations_go,
    tickets_made_before_the_third_abort_wait_out_its_delay,
    a_pool_counts_only_those_whom_the_caller_can_meet,
    ignoring_an_organiser_ends_the_invitations_to_a_series,
);

const KB: Variant = Variant::Breakthrough;

pub async fn suspend(site: &Site, admin: &Player, player: &Player, days: u64) {
    call!(admin.admin().suspend_player(SuspendPlayerRequest {
        player_id: &player.id,
        end_time: site.time_in(days * DAY),
        reason: "cheating"
    }))
    .await
    .unwrap();
}

pub async fn limit_games(site: &Site, admin: &Player, player: &Player, most: i32) {
    let id = format!("of-{most}");
    let tier = v1::Tier {
        id: id.clone(),
        name: "Small".into(),
        max_running_games: most,
        max_tournaments: 9,
        ..Default::default()
    };
    call!(admin.admin().set_tier(SetTierRequest { tier: tier }))
        .await
        .unwrap();
    call!(admin.admin().grant_membership(GrantMembershipRequest {
        player_id: &player.id,
        tier_id: id,
        end_time: site.time_in(DAY)
    }))
    .await
    .unwrap();
}

async fn ignore(player: &Player, other: &Player) {
    call!(player.relations().ignore(IgnoreRequest {
        player_id: &other.id
    }))
    .await
    .unwrap();
}

async fn offer(
    player: &Player,
    opponent_id: &str,
    time_control: Option<v1::TimeControl>,
) -> String {
    let request = v1::CreateChallengeRequest {
        opponent_id: opponent_id.into(),
        variant: KB.into(),
        time_control,
        ..Default::default()
    };
    player.create_challenge(request).await.unwrap().id
}

async fn invite(organiser: &Player, id: &str, players: &[&Player]) {
    let ids: Vec<_> = players.iter().map(|player| player.id.clone()).collect();
    call!(
        organiser
            .tournaments()
            .invite_to_tournament(InviteToTournamentRequest {
                tournament_id: id,
                player_ids: ids
            })
    )
    .await
    .unwrap();
}

async fn invitations(viewer: &Player) -> Vec<v1::Tournament> {
    let mut open = tournaments::open_ones(viewer).await;
    open.retain(|tournament| tournament.my_entry_status() == EntryStatus::Invited);
    open
}

async fn waiting_tickets(player: &Player) -> usize {
    let tickets = call!(player.matchmaking().list_tickets(ListTicketsRequest {}))
        .await
        .unwrap()
        .tickets;
    tickets
        .iter()
        .filter(|ticket| ticket.status() == TicketStatus::Waiting)
        .count()
}

async fn pending_challenges(player: &Player) -> usize {
    let challenges = call!(
        player
            .challenges()
            .list_challenges(ListChallengesRequest {})
    )
    .await
    .unwrap()
    .challenges;
    challenges
        .iter()
        .filter(|challenge| challenge.status() == ChallengeStatus::Pending)
        .count()
}

async fn a_suspended_player_leaves_competitions_and_has_no_vacation(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let admin = site.make_admin("ada").await;
    let [bob, cyd] = site.register(["bob", "cyd"]).await;
    for number in 0..16 {
        bob.host(&cyd, None, true)
            .await
            .lose([&bob, &cyd][number % 2])
            .await;
    }
    let await_leaders = async |count: usize| {
        eventually("the leaderboard has that many", async || {
            let board = call!(cyd.ratings().list_leaderboard(ListLeaderboardRequest {
                variant: KB,
                speed: v1::Speed::Slow
            }));
            (board.await.unwrap().entries.len() == count).then_some(())
        })
        .await;
    };
    await_leaders(2).await;
    let cup = tournaments::create(&cyd, tournaments::settings(TournamentFormat::Sections, 2))
        .await
        .unwrap()
        .id;
    for player in [&bob, &cyd] {
        ladders::join(player).await;
        tournaments::join(player, &cup).await.unwrap();
    }
    let mut table = bob.host(&cyd, per_move(DAY), false).await;
    table.play("a2a3 a7a6").await;
    vacations::go_away(&bob).await.unwrap();

    suspend(&site, &admin, &bob, 3).await;
    await_leaders(1).await;
    ladders::await_order(&cyd, "cyd").await;
    eventually(
        "only the one game is left, and its clock runs",
        async || {
            let running = cyd.list_games(v1::GameFilter::Running, 50).await;
            matches!(&*running, [game] if !game.clocks.unwrap().paused).then_some(())
        },
    )
    .await;
    site.skip(DAY + 60);
    let ended = eventually("the game ends", async || {
        Some(cyd.get_game(&table.game.id).await.unwrap()).filter(|game| game.outcome.is_some())
    });
    assert_eq!(
        result(&ended.await),
        (v1::Color::White, v1::EndReason::Timeout)
    );

    site.skip(2 * DAY);
    await_leaders(2).await;
    assert!(days(vacations::vacation(&bob).await.remaining) > 29.9);
}

async fn concurrent_pairings_keep_to_a_players_limit(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let admin = site.make_admin("ada").await;
    let [bob] = site.register(["bob"]).await;
    let others = site.register(["one", "two", "three", "four"]).await;
    limit_games(&site, &admin, &bob, 2).await;
    let mut challenges = Vec::new();
    for number in 0..4 {
        challenges.push(offer(&bob, "", None).await);
        bob.queue(per_move(DAY + number)).await;
    }
    let accepts = others
        .iter()
        .zip(&challenges)
        .map(|(other, id)| other.accept_challenge(id));
    let tickets = others
        .iter()
        .zip(0..)
        .map(|(other, number)| other.queue(per_move(DAY + number)));
    let (accepts, _) = tokio::join!(join_all(accepts), join_all(tickets));
    let running = bob.list_games(v1::GameFilter::Running, 50).await;
    assert_eq!(running.len(), 2);
    for refusal in accepts.into_iter().filter(Result::is_err) {
        refused(refusal, Code::ResourceExhausted, ErrorReason::TooManyGames);
    }

    // The tickets were only held.
    bob.resign(&running[0].id).await.unwrap();
    eventually("a ticket fills the room", async || {
        site.skip(16);
        (bob.list_games(v1::GameFilter::Running, 50).await.len() == 2).then_some(())
    })
    .await;
}

async fn waiting_in_pools(viewer: &turnstone_client::Client) -> i32 {
    let pools = call!(viewer.matchmaking().list_pools(ListPoolsRequest {}))
        .await
        .unwrap()
        .pools;
    pools.iter().map(|pool| pool.waiting_count).sum()
}

async fn tickets_made_before_the_third_abort_wait_out_its_delay(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    for _ in 0..6 {
        ada.queue(None).await;
    }
    for _ in 0..3 {
        ada.resign(&bob.queue(None).await.game_id).await.unwrap();
    }
    eventually("the abort has arrived", async || {
        (waiting_in_pools(&bob).await == 0).then_some(())
    })
    .await;
    let ticket = bob.queue(None).await;
    assert_eq!(ticket.status(), TicketStatus::Waiting);
    site.skip(61);
    assert_eq!(
        bob.await_ticket(&ticket.id).await.unwrap().status(),
        TicketStatus::Matched
    );
}

async fn a_pool_counts_only_those_whom_the_caller_can_meet(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, cyd] = site.register(["ada", "bob", "cyd"]).await;
    let guest = site.guest().await;
    let (robot, _) = site
        .visitor()
        .register_bot("robot", PASSWORD)
        .await
        .unwrap();
    ada.queue(fischer(180, 2)).await;
    robot.create_ticket(KB, None, false).await.unwrap();
    ignore(&ada, &cyd).await;
    let counts = join_all([&bob.client, &ada, &cyd, &guest, &robot].map(waiting_in_pools)).await;
    assert_eq!(counts, [1, 0, 0, 0, 0]);
    assert_eq!(cyd.queue(fischer(180, 2)).await.waiting_count, 1);
    ada.create_ticket(KB, fischer(180, 2), false).await.unwrap();
    assert_eq!(waiting_in_pools(&guest).await, 1);
}

async fn ignoring_an_organiser_ends_the_invitations_to_a_series(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, cyd, dee] = site.register(["ada", "bob", "cyd", "dee"]).await;
    let series = v1::TournamentSettings {
        recurring: true,
        invitation_only: true,
        ..tournaments::settings(TournamentFormat::Swiss, 2)
    };
    let id = tournaments::create(&ada, series).await.unwrap().id;
    invite(&ada, &id, &[&bob, &cyd, &dee]).await;
    tournaments::join(&cyd, &id).await.unwrap();
    ignore(&cyd, &ada).await;
    ignore(&bob, &ada).await;
    eventually("the invitation goes", async || {
        invitations(&bob).await.is_empty().then_some(())
    })
    .await;

    tournaments::join(&dee, &id).await.unwrap();
    assert_eq!(invitations(&dee).await[0].edition, 2);
    assert!(invitations(&bob).await.is_empty() && invitations(&cyd).await.is_empty());
}

async fn concurrent_ladder_challenges_keep_to_the_defenders_limit(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("ada").await;
    let [top, others @ ..] = ladders::ladder_of(&site, ["top", "one", "two", "three"]).await;
    limit_games(&site, &admin, &top, 1).await;
    let started = join_all(others.iter().map(|other| ladders::challenge(other, &top))).await;
    assert_eq!(started.iter().filter(|game| game.is_ok()).count(), 1);
}

async fn a_suspended_organisers_series_opens_no_further_edition(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("ada").await;
    let [bob, cyd] = site.register(["bob", "cyd"]).await;
    let series = v1::TournamentSettings {
        recurring: true,
        ..tournaments::settings(TournamentFormat::Swiss, 2)
    };
    let id = tournaments::create(&bob, series).await.unwrap().id;
    tournaments::join(&cyd, &id).await.unwrap();
    suspend(&site, &admin, &bob, 300).await;
    assert_eq!(
        tournaments::join(&admin, &id).await.unwrap().status(),
        v1::TournamentStatus::Running
    );
    assert!(
        tournaments::open_ones(&cyd)
            .await
            .iter()
            .all(|open| open.organiser.is_none())
    );
}

async fn a_muted_organiser_invites_nobody(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("ada").await;
    let [bob] = site.register(["bob"]).await;
    let cup = tournaments::create(&bob, tournaments::settings(TournamentFormat::Swiss, 2));
    let id = cup.await.unwrap().id;
    call!(admin.admin().mute_player(MutePlayerRequest {
        player_id: &bob.id,
        end_time: site.time_in(DAY),
        reason: "rude"
    }))
    .await
    .unwrap();
    let invited = call!(
        bob.tournaments()
            .invite_to_tournament(InviteToTournamentRequest {
                tournament_id: id,
                player_ids: vec![admin.id.clone()]
            })
    );
    refused(invited.await, Code::PermissionDenied, ErrorReason::Muted);
}

async fn a_suspended_organisers_invitations_go(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("ada").await;
    let [bob, cyd] = site.register(["bob", "cyd"]).await;
    let mut settings = tournaments::settings(TournamentFormat::Swiss, 2);
    settings.invitation_only = true;
    let id = tournaments::create(&bob, settings).await.unwrap().id;
    invite(&bob, &id, &[&cyd]).await;
    assert_eq!(invitations(&cyd).await.len(), 1);
    suspend(&site, &admin, &bob, 9).await;
    eventually("it is gone", async || {
        invitations(&cyd).await.is_empty().then_some(())
    })
    .await;
    refused(
        tournaments::join(&cyd, &id).await,
        Code::PermissionDenied,
        ErrorReason::NotInvited,
    );
}

async fn a_guest_or_a_bot_gets_no_invitation_to_a_tournament(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let guest = site.guest().await;
    let (client, robot) = site
        .visitor()
        .register_bot("robot", PASSWORD)
        .await
        .unwrap();
    let robot = Player {
        id: robot.id,
        client,
    };
    let cup = tournaments::create(&ada, tournaments::settings(TournamentFormat::Swiss, 2));
    invite(&ada, &cup.await.unwrap().id, &[&bob, &guest, &robot]).await;
    let invited = join_all([&bob, &guest, &robot].map(invitations)).await;
    assert_eq!(Vec::from_iter(invited.iter().map(Vec::len)), [1, 0, 0]);
}
