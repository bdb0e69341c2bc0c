// A puzzle, as the pages that lead to it show it.
import { boardPicture } from "../board/board.js";
import { colorName } from "../game/sides.js";
import { h } from "../ui/dom.js";
import { plural } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { variantName } from "../variants.js";

/** @param {Api.Puzzle} puzzle */
export const taskText = ({ turn, movesToWin }) => `${colorName(turn)} wins in ${plural(movesToWin, "move")}`;

/** @param {Api.Puzzle} puzzle */
export const isSolved = ({ myResult }) =>
  myResult === "PUZZLE_RESULT_SOLVED" || myResult === "PUZZLE_RESULT_SOLVED_LATER";

/** @param {Api.Puzzle} puzzle */
export const puzzleLink = (puzzle) =>
  h(
    "a.puzzle-link",
    { href: `/puzzles/${puzzle.id}` },
    boardPicture(
      { variant: puzzle.variant, viewer: puzzle.turn, label: `A puzzle of ${variantName(puzzle.variant)}` },
      { position: puzzle.position },
    ),
    h("b", taskText(puzzle)),
    isSolved(puzzle) && h("span.chip.good", icon("check"), "Solved"),
  );

/** @param {Api.PuzzleStreak} [streak] */
export const streakChip = ({ days = 0, includesToday } = {}) =>
  days > 0 && h(includesToday ? "span.chip.gold" : "span.chip", icon("flame"), `${plural(days, "day")} in a row`);
