import { plyOf } from "../game/sides.js";
import { button } from "../ui/controls.js";

/** Fetched on the first press, since every visitor loads the game's page. */
const actions = () => import("./games.js");

/**
 * What an admin can do to this game, if anything.
 * @param {Api.Game} game
 * @param {{ end: string, annul: string }} labels
 */
export function gameButton(game, labels) {
  if (!game.outcome) return button(labels.end, async () => (await actions()).endGame(game));
  const isCounted = game.rated && !game.annulled && !game.outcome.aborted && plyOf(game) >= 2;
  return isCounted && button(labels.annul, async () => (await actions()).annulGame(game));
}
