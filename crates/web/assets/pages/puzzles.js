/** @import { Page } from "../router.js" */
/** @import { VariantInfo } from "../variants.js" */
import { call } from "../api/call.js";
import { me } from "../api/login.js";
import { ApiError } from "../api/transport.js";
import { nextPuzzleButton } from "../puzzle/next.js";
import { puzzleLink, streakChip } from "../puzzle/summary.js";
import { h } from "../ui/dom.js";
import { plural, span } from "../ui/format.js";
import { empty, facts, lead, page } from "../ui/layout.js";
import { offeredVariants } from "../variants.js";

/** @param {VariantInfo} info */
async function dailyOf(info) {
  try {
    return [{ info, ...(await call("Puzzle/GetDailyPuzzle", { variant: info.variant })) }];
  } catch (error) {
    if (error instanceof ApiError && error.reason === "PUZZLE_NOT_FOUND") return [];
    throw error;
  }
}

/**
 * @param {VariantInfo} info
 * @param {Api.Puzzle} puzzle
 * @param {Api.PuzzleRating} [mine]
 */
const card = ({ name, variant }, puzzle, mine) =>
  h(
    "section.card.puzzle-card",
    { "aria-label": name },
    h("h2", name),
    puzzleLink(puzzle),
    h(
      "small",
      mine
        ? facts(
            `Your rating: ${Math.round(mine.rating ?? 0)}`,
            `${mine.solvedCount ?? 0} of ${mine.tryCount} at first try`,
          )
        : "No rating yet",
    ),
    nextPuzzleButton(variant),
  );

/** @param {Api.PuzzleStreak} streak */
function streakLine(streak) {
  const { days = 0, longestDays = 0, includesToday } = streak;
  const advice = includesToday
    ? "Come back tomorrow to keep it going."
    : `Solve one of today’s to ${days ? "keep your" : "start a"} streak.`;
  return h(
    "p.streak",
    streakChip(streak),
    h("span", advice, longestDays > days && ` Your longest is ${plural(longestDays, "day")}.`),
  );
}

/** @type {Page} */
export async function puzzles() {
  const [record, ...found] = await Promise.all([
    me() && call("Puzzle/GetPuzzleRecord", {}),
    ...offeredVariants().map(dailyOf),
  ]);
  const dailies = found.flat();
  if (!dailies.length) return page("Puzzles", empty("This site has no puzzles yet."));
  const secondsLeft = Math.max(Date.parse(dailies[0].endTime ?? "") - Date.now(), 0) / 1000;
  /** @param {VariantInfo} info */
  const ratingIn = ({ variant }) => record?.ratings?.find((rating) => rating.variant === variant);
  return page(
    "Today’s puzzles",
    lead(`Find the one move that wins. New ones come in ${span(secondsLeft)}.`),
    streakLine(record?.streak ?? {}),
    h(
      "div.puzzle-cards",
      dailies.map(({ info, puzzle }) => card(info, puzzle, ratingIn(info))),
    ),
  );
}
