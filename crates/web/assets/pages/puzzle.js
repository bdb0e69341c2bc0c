/** @import { Attempt } from "../puzzle/attempt.js" */
/** @import { Page } from "../router.js" */
import { call } from "../api/call.js";
import { createBoard } from "../board/board.js";
import { createMoveList } from "../board/move-list.js";
import { colorName } from "../game/sides.js";
import { playSound } from "../game/sounds.js";
import { choicesText, moveText, sentences } from "../game/words.js";
import { createAttempt, hasEnded, viewOf } from "../puzzle/attempt.js";
import { nextPuzzleButton } from "../puzzle/next.js";
import { streakChip, taskText } from "../puzzle/summary.js";
import { refresh } from "../router.js";
import { button, row } from "../ui/controls.js";
import { fill, h, link, patch } from "../ui/dom.js";
import { ratingDifference } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { facts } from "../ui/layout.js";
import { announce } from "../ui/notices.js";
import { loadVariants, variantInfo, withGame } from "../variants.js";

/** @type {Partial<Record<Api.PuzzleVerdict, { look: string, sign: import("../ui/icons.js").IconName, text: string }>>} */
const VERDICTS = {
  PUZZLE_VERDICT_GO_ON: { look: "good", sign: "check", text: "Right. Now find the next move." },
  PUZZLE_VERDICT_SOLVED: { look: "solved", sign: "trophy", text: "Solved!" },
  PUZZLE_VERDICT_WRONG: { look: "bad", sign: "cross", text: "That is not it. Try another move." },
  PUZZLE_VERDICT_GIVEN_UP: { look: "", sign: "watch", text: "Step through the solution." },
};

/**
 * @param {Api.Puzzle} puzzle
 * @param {Attempt} attempt
 */
function scoreLine({ myResult }, { score }) {
  if (!score?.rating) return undefined;
  const { rating: ratingAfter = 0 } = score.rating;
  const ratingBefore = ratingAfter - (score.ratingChange ?? 0);
  return h(
    "p.puzzle-score",
    h(
      "span",
      "Your rating: ",
      h("b", Math.round(ratingAfter)),
      " ",
      myResult ? h("span.muted", "(only a first try counts)") : ratingDifference({ ratingBefore, ratingAfter }),
    ),
    streakChip(score.streak),
  );
}

/**
 * @param {Api.Puzzle} puzzle
 * @param {boolean} isOver Until then, these would give the answer away.
 */
const links = ({ variant, position = "", rating, gameId }, isOver) =>
  facts(
    isOver && `Rated ${rating}`,
    isOver && link(`${withGame("/analysis", variant)}&${new URLSearchParams({ position })}`, "Analyse"),
    isOver && gameId && link(`/game/${gameId}`, "Its game"),
    link(`/rules/${variantInfo(variant).code}`, "Rules"),
    link("/puzzles", "Today’s puzzles"),
  );

/** @type {Page} */
export async function puzzlePage({ key: puzzleId, signal }) {
  const { puzzle } = await call("Puzzle/GetPuzzle", { puzzleId });
  await loadVariants(puzzle.variant);
  const info = variantInfo(puzzle.variant);
  const attempt = await createAttempt(puzzle, signal);
  const board = createBoard({ variant: info.variant, label: "Board", viewer: puzzle.turn, onMove: attempt.play });
  const [status, controls, solution, more] = [h("div"), h("div.stack"), h("div"), h("p.game-links")];
  /** @type {ReturnType<typeof createMoveList> | undefined} */
  let moveList;
  let told = attempt.state.get();

  function drawStatus() {
    const state = attempt.state.get();
    const { look = "", sign = "puzzle", text } = (state.verdict && VERDICTS[state.verdict]) ?? {};
    const task = `You are ${colorName(puzzle.turn)}. Find the winning move.`;
    patch(status, h(`p.verdict.${look}`, icon(sign), h("span.status", board.remark.get() ?? text ?? task)));
  }

  /** @param {Attempt} state */
  function drawSolution({ moves, ply }) {
    if (!moveList) {
      moveList = createMoveList({ startPosition: puzzle.position, signal, onSelect: attempt.stepTo });
      fill(solution, moveList);
    }
    moveList.show(moves, ply);
  }

  /** @param {Attempt} state What is new in it is sounded, and told to a screen reader. */
  function tell(state) {
    const view = viewOf(puzzle, state);
    if (state.verdict !== told.verdict && state.verdict === "PUZZLE_VERDICT_SOLVED") playSound("won");
    else if (state.ply > told.ply) playSound(view.capturedSquares ? "capture" : "move");
    const news = sentences(
      state.ply !== told.ply && moveText(info, view, puzzle.turn),
      state.verdict !== told.verdict && state.verdict && VERDICTS[state.verdict]?.text,
      told.isBusy && choicesText(info, view),
    );
    told = state;
    if (news) announce(news);
  }

  attempt.state.follow((state) => {
    const isOver = hasEnded(state);
    board.show(viewOf(puzzle, state));
    drawStatus();
    patch(
      controls,
      isOver
        ? row(nextPuzzleButton(info.variant, "primary"), button("Try again", refresh))
        : row(button("Show the solution", attempt.giveUp)),
      scoreLine(puzzle, state),
    );
    patch(more, links(puzzle, isOver));
    if (isOver) drawSolution(state);
    tell(state);
  });
  board.remark.follow(drawStatus);

  return h(
    "div.puzzle",
    h("div.puzzle-head", h("h1", taskText(puzzle)), h("p.muted", facts(h("b", info.name), info.goal))),
    board,
    h("div.panel", status, controls, solution, more),
  );
}
