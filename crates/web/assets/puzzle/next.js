import { call } from "../api/call.js";
import { address, ifStillHere, navigate, refresh } from "../router.js";
import { button } from "../ui/controls.js";

/**
 * Leads to a puzzle near the player's rating.
 * @param {Api.Variant | undefined} variant
 * @param {"primary" | ""} [look]
 */
export function nextPuzzleButton(variant, look) {
  /** @param {Api.Calls["Puzzle/GetNextPuzzle"]["reply"]} reply */
  const open = ({ puzzle }) => (address() === `/puzzles/${puzzle.id}` ? refresh() : navigate(`/puzzles/${puzzle.id}`));
  return button("Next puzzle", () => call("Puzzle/GetNextPuzzle", { variant }).then(ifStillHere(open)), look);
}
