// A game in small, for lists of games to watch.
import { boardPicture } from "../board/board.js";
import { lastPlayed } from "../board/position.js";
import { avatar } from "../ui/avatar.js";
import { h } from "../ui/dom.js";
import { playerName, timeControlText } from "../ui/format.js";
import { variantName } from "../variants.js";
import { BLACK, colorName, colorOf, opposite, playerOf } from "./sides.js";

/**
 * @param {Api.Game} game
 * @param {Api.Color} color
 */
function side(game, color) {
  const player = playerOf(game, color);
  return h(
    "span.mini-side",
    avatar(player),
    playerName(player),
    h(`span.stone.${colorName(color).toLowerCase()}`, { role: "img", "aria-label": colorName(color) }),
  );
}

/**
 * A link to the game, with its players and its position. Draw it again to show a move. Several go in a `.mini-boards`.
 * @param {Api.Game} game
 */
export function miniBoard(game) {
  const { id, variant, position, moves, timeControl, outcome } = game;
  const viewer = colorOf(game) ?? BLACK;
  return h(
    "a.mini-board",
    { href: `/game/${id}` },
    side(game, opposite(viewer)),
    boardPicture({ variant, viewer, label: "The position" }, { position, lastMove: lastPlayed(moves), outcome }),
    side(game, viewer),
    h("small", `${variantName(variant)} · ${outcome ? "Ended" : timeControlText(timeControl)}`),
  );
}
