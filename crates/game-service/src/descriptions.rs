//! What each game says of itself, as the API shows it.

use turnstone_api::v1::{self, BoardPattern};
use turnstone_domain::variant;
use turnstone_rules_core::{Color, Example, Lesson, Looks, MoveKind, PieceKind, Variant};

pub fn info(variant: Variant) -> v1::VariantInfo {
    let game = variant.description();
    let shaded = |viewer| {
        variant
            .shaded_ranks(viewer)
            .iter()
            .map(|&rank| rank.into())
            .collect()
    };
    v1::VariantInfo {
        variant: variant::to_proto(variant),
        code: game.code.into(),
        name: game.name.into(),
        size: game.size.into(),
        start_position: game.start.into(),
        black_shaded_ranks: shaded(Color::Black),
        white_shaded_ranks: shaded(Color::White),
        is_default: variant == Variant::DEFAULT,
        goal: game.guide.goal.into(),
        summary: game.guide.summary.into(),
        move_kinds: game
            .move_kinds
            .iter()
            .map(|&kind| move_kind(kind).into())
            .collect(),
        example_move: game.example_move.into(),
        piece_kinds: game.piece_kinds.iter().map(piece_kind).collect(),
        looks: Some(looks(&game.looks)),
        sample_position: game.guide.sample_position.into(),
        sample_move: game.guide.sample_move.into(),
        record_extension: game.records.format.extension().into(),
    }
}

pub fn rules(variant: Variant) -> v1::GetRulesResponse {
    let game = variant.description();
    let diagram = |example: &Example| v1::LessonDiagram {
        caption: example.caption.into(),
        position: match example.position {
            "" => game.start.into(),
            own => own.into(),
        },
        suggested_move: example.suggested_move.into(),
    };
    let lesson = |lesson: &Lesson| v1::Lesson {
        title: lesson.title.into(),
        paragraphs: lesson.paragraphs.iter().map(|&text| text.into()).collect(),
        diagram: lesson.example.as_ref().map(diagram),
    };
    v1::GetRulesResponse {
        story: game.guide.story.into(),
        lessons: game.guide.lessons.iter().map(lesson).collect(),
    }
}

fn move_kind(kind: MoveKind) -> v1::MoveKind {
    match kind {
        MoveKind::Step => v1::MoveKind::Step,
        MoveKind::Chain => v1::MoveKind::Chain,
        MoveKind::Place => v1::MoveKind::Placement,
        MoveKind::Pass => v1::MoveKind::Pass,
    }
}

fn piece_kind(kind: &PieceKind) -> v1::PieceKind {
    v1::PieceKind {
        name: kind.name.into(),
        black_letter: kind.letter(Color::Black).into(),
        white_letter: kind.letter(Color::White).into(),
        emblem: kind.emblem.into(),
    }
}

fn looks(looks: &Looks) -> v1::BoardLooks {
    v1::BoardLooks {
        pattern: i32::from(match looks.is_checkered {
            true => BoardPattern::Checkered,
            false => BoardPattern::Plain,
        }),
        color: looks.css_color().unwrap_or_default(),
        fixed_orientation: looks.has_fixed_orientation,
        marks_placements: looks.marks_placements,
        shows_counts: looks.shows_counts,
        goal_ranks: looks.has_goal_ranks,
    }
}
