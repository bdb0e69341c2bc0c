use turnstone_rules_core::{MoveKind, Variant};

const AT_THE_BOARD: &str = "\
board         Draw the board again, as Enter alone does
moves         List the legal moves
history       List the moves so far
flip          Turn the board round
rules         Explain this game
save FILE     Write the game's record to a new file
resign        Give the game up
quit          Leave";

const MARKS: &str = "\
Marks: [ ] last move, x capture, * reachable, < > win, # home or goal rank";

pub fn offline(variant: Variant) -> String {
    let own = format!(
        "\
hint          Suggest a move
undo          Take your last move back
level N       Set the computer's strength, from 1 to 5
new [TERMS]   Start again. Terms: {}; black or white",
        Variant::codes()
    );
    with_the_common(variant, &own)
}

pub fn online(variant: Variant) -> String {
    let own = format!(
        "\
draw          Offer a draw
takeback      Ask to take your last move back
games         List your games
open N        Go to one of them
match [TERMS]            Find an opponent
challenge NAME [TERMS]   Invite a player, or Computer-1 to Computer-5
challenges               List yours, and those open to anyone
accept, decline WHAT     Answer: draw, takeback, or a challenge's number
cancel                   Withdraw your search and your challenges
Terms: {}; 10+5, or 3d for each move;
black or white; rated or unrated",
        Variant::codes()
    );
    with_the_common(variant, &own)
}

fn with_the_common(variant: Variant, own: &str) -> String {
    let game = variant.description();
    let mut text = format!("{:14}Play: {}\n", game.example_move, game.move_form);
    let example = variant.parse_move(game.example_move);
    if let Some(from) = example.ok().and_then(|example| example.from())
        && !variant.has(MoveKind::Place)
    {
        text += &format!("{:14}Show where that piece can go\n", from.to_string());
    }
    format!("{text}{AT_THE_BOARD}\n{own}\n{MARKS}")
}
