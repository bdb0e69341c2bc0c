//! Crosses every fact about a player with every way into a game.

use super::*;

on_both_back_ends!(every_fact_meets_every_way_into_a_game);

/// What befalls a player after they have offered to play.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Fact {
    Nothing,
    Muted,
    Suspended,
    Closed,
    Ignoring,
    AtLimit,
    InLiveGame,
}

#[derive(Debug, Clone, Copy)]
enum Way {
    AutoMatch,
    Challenge,
    OpenChallenge,
    Rematch,
    Ladder,
    TournamentStart,
    TournamentInvitation,
    InvitationLink,
}

/// Each way, and the facts that bar it.
const BARS: [(Way, &[Fact]); 8] = {
    use Fact::*;
    const BY_CHOICE: &[Fact] = &[Suspended, Closed, Ignoring, AtLimit, InLiveGame];
    [
        (Way::AutoMatch, BY_CHOICE),
        (Way::Challenge, BY_CHOICE),
        (Way::OpenChallenge, BY_CHOICE),
        (Way::Rematch, BY_CHOICE),
        (Way::Ladder, &[Suspended, Closed, AtLimit]),
        (Way::TournamentStart, &[Suspended, Closed]),
        (Way::TournamentInvitation, &[Suspended, Closed, Ignoring]),
        (Way::InvitationLink, &[Suspended, Closed, Ignoring]),
    ]
};

struct Case<'a> {
    site: &'a Site,
    admin: &'a Player,
    subject: Player,
    other: Player,
    /// A live one, that no other case has.
    clock: Option<v1::TimeControl>,
}

impl Case<'_> {
    /// The subject's half. It returns the id or code that the other's half needs.
    async fn offer(&self, way: Way) -> String {
        let Self {
            subject,
            other,
            clock,
            ..
        } = self;
        match way {
            Way::AutoMatch => subject.create_ticket(KB, *clock, false).await.unwrap().id,
            Way::Challenge => offer(subject, &other.id, *clock).await,
            Way::OpenChallenge => offer(subject, "", *clock).await,
            Way::Rematch => {
                let mut table = subject.host(other, *clock, false).await;
                table.lose(other).await;
                call!(subject.challenges().create_rematch(CreateRematchRequest {
                    game_id: &table.game.id
                }))
                .await
                .unwrap()
                .challenge
                .unwrap()
                .id
            }
            Way::Ladder => {
                ladders::join(subject).await;
                ladders::join(other).await.to_string()
            }
            Way::TournamentStart | Way::TournamentInvitation => {
                let id =
                    tournaments::create(other, tournaments::settings(TournamentFormat::Swiss, 2))
                        .await
                        .unwrap()
                        .id;
                if matches!(way, Way::TournamentStart) {
                    tournaments::join(subject, &id).await.unwrap();
                }
                id
            }
            Way::InvitationLink => {
                call!(
                    subject
                        .relations()
                        .create_invitation(CreateInvitationRequest {})
                )
                .await
                .unwrap()
                .invitation
                .unwrap()
                .code
            }
        }
    }

    async fn befall(&self, fact: Fact) {
        let Self {
            site,
            admin,
            subject,
            other,
            ..
        } = self;
        match fact {
            Fact::Nothing => {}
            Fact::Muted => {
                call!(admin.admin().mute_player(MutePlayerRequest {
                    player_id: &subject.id,
                    end_time: site.time_in(DAY),
                    reason: "rude"
                }))
                .await
                .unwrap();
            }
            Fact::Suspended => suspend(site, admin, subject, 300).await,
            Fact::Closed => {
                call!(
                    subject
                        .accounts()
                        .close_account(CloseAccountRequest { password: PASSWORD })
                )
                .await
                .unwrap();
            }
            Fact::Ignoring => ignore(subject, other).await,
            Fact::AtLimit => {
                limit_games(site, admin, subject, 1).await;
                subject.host(admin, None, false).await;
            }
            Fact::InLiveGame => {
                let live = v1::TournamentSettings {
                    time_control: per_move(3600),
                    ..tournaments::settings(TournamentFormat::Swiss, 2)
                };
                let id = tournaments::create(admin, live).await.unwrap().id;
                for player in [subject, admin] {
                    tournaments::join(player, &id).await.unwrap();
                }
                eventually("their live offers are cancelled", async || {
                    (waiting_tickets(subject).await + pending_challenges(subject).await == 0)
                        .then_some(())
                })
                .await;
            }
        }
    }

    /// The other's half. It tells whether the two came together.
    async fn answer(&self, way: Way, id: &str) -> bool {
        let Self {
            subject,
            other,
            clock,
            ..
        } = self;
        match way {
            Way::AutoMatch => {
                other
                    .create_ticket(KB, *clock, false)
                    .await
                    .unwrap()
                    .status()
                    == TicketStatus::Matched
            }
            Way::Challenge | Way::OpenChallenge | Way::Rematch => {
                other.accept_challenge(id).await.is_ok()
            }
            Way::Ladder => ladders::challenge(other, subject).await.is_ok(),
            Way::TournamentStart => {
                tournaments::join(other, id).await.unwrap().status()
                    == v1::TournamentStatus::Running
            }
            Way::TournamentInvitation => {
                invite(other, id, &[subject]).await;
                self.is_invited().await
            }
            Way::InvitationLink => {
                let name = format!("friend-{}", &id[..8]);
                let kept = call!(other.players().keep_guest_account(KeepGuestAccountRequest {
                    name: name,
                    password: PASSWORD,
                    invitation_code: id
                }));
                kept.await.is_ok()
                    && !call!(other.relations().list_buddies(ListBuddiesRequest {}))
                        .await
                        .unwrap()
                        .profiles
                        .is_empty()
            }
        }
    }

    /// Only the player sees an invitation, so a suspension is lifted first. A closed account sees nothing.
    async fn is_invited(&self) -> bool {
        let Self { admin, subject, .. } = self;
        let lifted = call!(admin.admin().suspend_player(SuspendPlayerRequest {
            player_id: &subject.id,
            reason: "to look"
        }));
        lifted.await.is_ok() && !invitations(subject).await.is_empty()
    }
}

async fn every_fact_meets_every_way_into_a_game(back_end: BackEnd) {
    use Fact::*;
    let site = Site::start_with(back_end, &["--no-rate-limits"]);
    let admin = site.make_admin("admin").await;
    let mut number = 0;
    for (way, bars) in BARS {
        for fact in [
            Nothing, Muted, Suspended, Closed, Ignoring, AtLimit, InLiveGame,
        ] {
            number += 1;
            let case = Case {
                site: &site,
                admin: &admin,
                subject: Player::register(&site.url, &format!("subject{number}")).await,
                other: match way {
                    Way::InvitationLink => site.guest().await,
                    _ => Player::register(&site.url, &format!("other{number}")).await,
                },
                clock: per_move(3600 + number),
            };
            let id = case.offer(way).await;
            case.befall(fact).await;
            assert_eq!(
                case.answer(way, &id).await,
                !bars.contains(&fact),
                "{way:?} with {fact:?}"
            );
        }
    }
}
