// A game in small, for lists of games to watch.
import { boardPicture } from "../board/board.js";
import { lastPlayed } from "../board/position.js";
import { avatar } from "../ui/avatar.js";
import { fill, h } from "../ui/dom.js";
import { playerName, timeControlText } from "../ui/format.js";
import { findVariant, variantName } from "../variants.js";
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

/** A grid that redraws only the games that have changed, and keeps their links, so no press or focus is lost. */
export function createMiniBoards() {
  const element = h("div.mini-boards");
  /** @type {Map<string, { version?: number, link: HTMLElement }>} */
  let shown = new Map();

  /** @param {Api.Game} game */
  function linkTo(game) {
    const known = shown.get(game.id);
    if (!known) return miniBoard(game);
    if (known.version !== game.version) fill(known.link, [...miniBoard(game).childNodes]);
    return known.link;
  }

  return {
    element,
    /** @param {Api.Game[]} games */
    show(games) {
      const known = games.filter(({ variant }) => findVariant(variant));
      shown = new Map(known.map((game) => [game.id, { version: game.version, link: linkTo(game) }]));
      const links = [...shown.values()].map(({ link }) => link);
      const isSame =
        links.length === element.children.length && links.every((link, at) => link === element.children[at]);
      if (!isSame) fill(element, links);
    },
  };
}
