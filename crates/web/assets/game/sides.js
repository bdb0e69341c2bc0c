import { isBot, isMe } from "../api/login.js";

export const BLACK = "COLOR_BLACK";
export const WHITE = "COLOR_WHITE";

/**
 * @param {Api.Color | undefined} color
 * @returns {Api.Color}
 */
export const opposite = (color) => (color === WHITE ? BLACK : WHITE);

/** @param {Api.Color | undefined} color */
export const colorName = (color) => (color === WHITE ? "White" : "Black");

/**
 * The viewer's colour. Undefined for a spectator.
 * @param {Api.Game} game
 * @returns {Api.Color | undefined}
 */
export const colorOf = (game) => (isMe(game.black) ? BLACK : isMe(game.white) ? WHITE : undefined);

/**
 * @param {Api.Game} game
 * @param {Api.Color | undefined} color
 */
export const playerOf = (game, color) => (color === WHITE ? game.white : game.black);

/** @param {Api.Game} game */
export const plyOf = (game) => game.moves?.length ?? 0;

/**
 * Whether the opponent claims that the viewer has left.
 * @param {Api.Game} game
 */
export const isClaimedFromMe = (game) => Boolean(game.claimTime) && !game.outcome && game.turn === colorOf(game);

/** @param {Api.Game} game One of the viewer's. */
export const opponentIn = (game) => playerOf(game, opposite(colorOf(game)));

/**
 * Whether this is a built-in bot. Nobody else may take such a name.
 * @param {Api.Player | undefined} player
 */
export const isComputer = (player) => isBot(player) && /^Computer-/.test(player?.name ?? "");
