//! An entry of the log as a sentence. Entries are stored as an action, a subject and a detail, whose forms
//! therefore stay as they are.

use turnstone_api::v1::{ReportKind, ReportStatus};
use turnstone_domain::Timestamp;

use super::store::{Context, Entry};
use crate::sentences::{Piece, Sentence, ended, sentence};

fn time(text: &str) -> Piece {
    let time = text.parse::<prost_types::Timestamp>();
    time.map_or_else(|_| text.into(), |time| Piece::Time(Timestamp::from(time)))
}

fn report(context: &Context) -> Sentence {
    let author = context.report_author.as_deref().filter(|id| !id.is_empty());
    let author = author.map_or_else(|| "a visitor".into(), Piece::player);
    let subject = Piece::player(context.report_subject.as_deref().unwrap_or_default());
    match context.report_kind.unwrap_or_default() {
        ReportKind::Player => sentence!["the report from ", author, " about ", subject],
        ReportKind::FairPlay => sentence!["the report of fair play about ", subject],
        ReportKind::Contact => sentence!["a message from ", author],
        ReportKind::Membership => sentence!["the request for membership from ", author],
        ReportKind::Testimonial => sentence!["the testimonial from ", author],
        ReportKind::Unspecified => sentence!["a report"],
    }
}

pub fn describe(entry: &Entry, context: &Context) -> Sentence {
    let actor = match (entry.admin_id, &context.key_name) {
        (Some(admin), _) => Piece::Player(admin),
        (None, Some(key)) => format!("The key “{key}”").into(),
        (None, None) => "The operator".into(),
    };
    let (deed, reason) = deed(entry, context);
    ended([sentence![actor, " "], deed].concat(), "Reason", reason)
}

/// What was done, and why.
fn deed<'a>(entry: &'a Entry, context: &Context) -> (Sentence, &'a str) {
    let Entry {
        subject, detail, ..
    } = entry;
    let detail = detail.as_str();
    let player = Piece::player(subject);
    let game = Piece::Game(subject.clone());
    let ladder = Piece::Ladder(subject.clone());
    let tournament = Piece::Tournament(subject.clone());
    let other = Piece::player(detail);
    let (head, tail) = detail.split_once(": ").unwrap_or((detail, ""));
    let until = time(head.trim_start_matches("until "));
    let quoted = |before: &str, words: &str| format!("{before} “{words}”");
    let deed = match entry.action.as_str() {
        "SuspendPlayer" if head == "lifted" => {
            return (sentence!["lifted the suspension of ", player], tail);
        }
        "SuspendPlayer" => return (sentence!["suspended ", player, " until ", until], tail),
        "MutePlayer" if head == "lifted" => return (sentence!["unmuted ", player], tail),
        "MutePlayer" => return (sentence!["muted ", player, " until ", until], tail),
        "ResetPlayerPassword" => return (sentence!["reset the password of ", player], detail),
        "RemoveSecondFactor" => {
            return (sentence!["removed the second factor of ", player], detail);
        }
        "ClearProfile" => return (sentence!["cleared the profile of ", player], detail),
        "RenamePlayer" => return (sentence!["renamed ", player], detail),
        "AnnulGame" => return (sentence!["annulled ", game], detail),
        "AnnulPlayerGames" => {
            let games = if head == "1" { "game" } else { "games" };
            return (
                sentence![format!("annulled {head} rated {games} of "), player],
                tail,
            );
        }
        "AdjudicateGame" => return (sentence!["ended ", game], detail),
        "RemoveFromLadder" => {
            return (
                sentence!["removed ", player, " from ", Piece::Ladder(head.into())],
                tail,
            );
        }
        "RemoveFromTournament" => {
            return (
                sentence!["removed ", player, " from ", Piece::Tournament(head.into())],
                tail,
            );
        }
        "RenameTournament" => return (sentence!["renamed ", tournament], detail),
        "StopTournament" => return (sentence!["stopped ", tournament], detail),
        "ResolveReport" => {
            let verb = match ReportStatus::from_str_name(detail) {
                None => "answered ",
                Some(ReportStatus::Open) => "reopened ",
                Some(ReportStatus::Approved) => "approved ",
                _ if context.report_kind == Some(ReportKind::Membership) => "refused ",
                _ => "closed ",
            };
            [sentence![verb], report(context)].concat()
        }
        "GrantMembership" => match detail.split_once(" until ") {
            Some((tier, end)) => sentence![
                "put ",
                player,
                quoted(" in the tier", tier),
                " until ",
                time(end)
            ],
            None => sentence!["put ", player, quoted(" in the tier", detail)],
        },
        "admin grant" => sentence!["made ", player, " an admin"],
        "admin revoke" => sentence!["took an admin's rights from ", player],
        "UpdateSiteSettings" => sentence!["changed the site's settings: ", detail],
        "SetSiteLogo" if detail == "removed" => sentence!["removed the site's logo"],
        "SetSiteLogo" => sentence!["gave the site a new logo"],
        "SetTier" => sentence![quoted("set the tier", subject), " to ", detail],
        "SetPage" => sentence![
            "saved the page ",
            Piece::Page {
                slug: subject.clone(),
                title: format!("“{detail}”")
            }
        ],
        "DeletePage" => sentence![quoted("deleted the page", subject)],
        "CreateKey" => {
            let (name, scopes) = detail.rsplit_once(": ").unwrap_or((detail, ""));
            sentence![
                quoted("made the key", name),
                " for ",
                scopes.replace(',', ", ")
            ]
        }
        "RevokeKey" => sentence![quoted("revoked the key", detail)],
        "IssuePlayerToken" if detail == "created" => sentence!["made the account of ", player],
        "IssuePlayerToken" => sentence!["changed the display name of ", player],
        "CloseExternalPlayer" => sentence!["closed the account of ", player],
        "CreateGame" => sentence!["started ", game],
        "ChallengeRung" => sentence!["had ", other, " start ", game, " on a ladder"],
        "CreateLadder" => sentence!["made ", ladder],
        "JoinLadder" => sentence!["put ", other, " on ", ladder],
        "LeaveLadder" => sentence!["took ", other, " off ", ladder],
        "CreateTournament" => sentence!["made ", tournament],
        "InviteToTournament" => sentence![format!("invited {detail} to "), tournament],
        "JoinTournament" => sentence!["entered ", other, " in ", tournament],
        "WithdrawFromTournament" => sentence!["took ", other, " out of ", tournament],
        "StartTournament" => sentence!["started ", tournament],
        "StartRound" => sentence![format!("started round {detail} of "), tournament],
        "SetJoinCode" => sentence![format!("turned {detail} the join link of "), tournament],
        "CancelTournament" => sentence!["called off ", tournament],
        "CreateWebhook" => sentence!["made a webhook to ", detail],
        "UpdateWebhook" => sentence!["changed a webhook: ", detail],
        "DeleteWebhook" => sentence!["deleted the webhook to ", detail],
        "ReplayWebhook" => sentence!["had a webhook's events sent again"],
        // From a newer release, running alongside.
        action => return (sentence!["called ", action], detail),
    };
    (deed, "")
}
