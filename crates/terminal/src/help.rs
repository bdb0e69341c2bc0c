use turnstone_rules_core::Variant;

pub const AT_THE_BOARD: &str = "\
e2e3          Move from e2 to e3
e2            Show where that piece can go
board         Draw the board again, as Enter alone does
moves         List the legal moves
history       List the moves so far
flip          Turn the board round
rules         Explain this game
save FILE     Write the game's record to a new file
resign        Give the game up
quit          Leave";

pub const OFFLINE: &str = "\
hint          Suggest a move
undo          Take your last move back
level N       Set the computer's strength, from 1 to 5
new [TERMS]   Start again. Terms: HS, HT or KB; black or white";

pub const ONLINE: &str = "\
draw          Offer a draw
takeback      Ask to take your last move back
games         List your games
open N        Go to one of them
match [TERMS]            Find an opponent
challenge NAME [TERMS]   Invite a player, or Computer-1 to Computer-5
challenges               List yours, and those open to anyone
accept, decline WHAT     Answer: draw, takeback, or a challenge's number
cancel                   Withdraw your search and your challenges
Terms: HS, HT or KB; 10+5, or 3d for each move; black or white; rated or unrated";

pub const MARKS: &str = "\
Marks: [ ] last move, x capture, * reachable, < > win, # home or goal rank";

pub fn rules(variant: Variant) -> String {
    let lines = match variant {
        Variant::Breakthrough => {
            return "Step one square forward, straight or diagonally. Capture diagonally only.\n\
                    Win by reaching the far rank, or by taking every piece."
                .to_owned();
        }
        Variant::HasamiModern => "a file or diagonal",
        _ => "a rank, file or diagonal",
    };
    format!(
        "Slide along a rank or file, or jump one adjacent piece. Capture by closing\n\
         a run of enemy pieces between two of yours, along a rank or file.\n\
         Win with five in a row along {lines}, outside your home rows,\n\
         or by leaving the opponent one piece."
    )
}
