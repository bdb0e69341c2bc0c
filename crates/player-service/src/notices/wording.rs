//! A notice as a sentence.

use turnstone_api::v1::{NoticeKind, ReportKind};

use super::store::StoredNotice;
use crate::sentences::{Piece, Sentence, ended, sentence};

fn points_changed(change: &str) -> String {
    let points = |count: i32| format!("{count} rating point{}", if count == 1 { "" } else { "s" });
    match change.parse::<i32>().unwrap_or(0) {
        0 => "It no longer counts".into(),
        gain @ 1.. => format!("You have {} back", points(gain)),
        loss => format!("That takes back {}", points(loss.saturating_neg())),
    }
}

pub fn describe(notice: &StoredNotice) -> Sentence {
    let StoredNotice {
        subject,
        detail,
        reason,
        ..
    } = notice;
    let until = Piece::Time(notice.ends_at.unwrap_or_default());
    let tournament = Piece::Tournament(subject.clone());
    let sentence = match notice.kind {
        NoticeKind::Suspended => sentence!["An admin suspended your account until ", until],
        NoticeKind::SuspensionLifted => sentence!["An admin lifted your suspension"],
        NoticeKind::Muted => sentence![
            "An admin muted you until ",
            until,
            ". Until then you can play, but not write to anyone"
        ],
        NoticeKind::MuteLifted => sentence!["An admin unmuted you"],
        NoticeKind::ProfileCleared => {
            sentence!["An admin cleared your profile's text and your display name"]
        }
        NoticeKind::Renamed => sentence![format!("An admin changed your name to {detail}")],
        NoticeKind::GameAnnulled => sentence![
            "An admin annulled ",
            Piece::Game(subject.clone()),
            ". ",
            points_changed(detail)
        ],
        NoticeKind::GameEnded => sentence!["An admin ended ", Piece::Game(subject.clone())],
        NoticeKind::PasswordReset if detail.is_empty() => sentence!["An admin reset your password"],
        NoticeKind::PasswordReset => {
            sentence!["An admin reset your password, and removed your second factor"]
        }
        NoticeKind::RemovedFromLadder => {
            sentence!["An admin took you off ", Piece::Ladder(subject.clone())]
        }
        NoticeKind::RemovedFromTournament if reason.is_empty() => {
            sentence!["You were taken out of ", tournament]
        }
        NoticeKind::RemovedFromTournament => sentence!["An admin took you out of ", tournament],
        NoticeKind::TournamentRenamed => sentence![
            "An admin gave a tournament of yours a new name. It is now ",
            tournament
        ],
        NoticeKind::TournamentStopped => sentence![
            "An admin stopped ",
            tournament,
            ". Games that have been paired are played out"
        ],
        NoticeKind::MembershipGranted if notice.ends_at.is_none() => {
            sentence![format!("Your membership is now “{detail}”")]
        }
        NoticeKind::MembershipGranted => {
            sentence![format!("Your membership is now “{detail}”, until "), until]
        }
        NoticeKind::MembershipRefused => sentence!["An admin refused your request for membership"],
        NoticeKind::ReportAnswered => {
            let outcome = match ReportKind::from_str_name(detail) {
                Some(ReportKind::Player) => sentence![
                    "An admin has dealt with your report about ",
                    Piece::player(subject)
                ],
                Some(ReportKind::Testimonial) => {
                    sentence!["An admin has chosen not to show your testimonial"]
                }
                Some(_) => sentence!["An admin has dealt with your message"],
                None if detail.is_empty() => sentence!["An admin has read what you sent"],
                None => sentence!["An admin has approved your testimonial"],
            };
            return ended(outcome, "Their answer", reason);
        }
        NoticeKind::Unspecified => sentence!["An admin has changed something that concerns you"],
    };
    ended(sentence, "Reason", reason)
}
