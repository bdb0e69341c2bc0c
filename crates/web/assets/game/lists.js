// Games and challenges, as lists show them.

import { call } from "../api/call.js";
import { isMe } from "../api/login.js";
import { accountButton } from "../gate.js";
import { ifStillHere, refresh } from "../router.js";
import { mayStartGames } from "../site.js";
import { button, row } from "../ui/controls.js";
import { link } from "../ui/dom.js";
import { date, playerLink } from "../ui/format.js";
import { asTable, paged } from "../ui/paging.js";
import { variantName } from "../variants.js";
import { BLACK, opposite, playerOf, WHITE } from "./sides.js";
import { acceptChallenge } from "./start.js";
import { resultFor } from "./words.js";

/**
 * @param {Api.ListGamesRequest & { playerId: string | undefined }} request
 * @param {string} whenEmpty
 * @param {(game: Api.Game) => import("../ui/dom.js").Content} [actionFor]
 */
export function gameTable(request, whenEmpty, actionFor) {
  const columns = ["Result", "Opponent", "Game", "Date", ...(actionFor ? [""] : [])];
  const draw = asTable(columns, (/** @type {Api.Game} */ game) => {
    const color = game.black?.id === request.playerId ? BLACK : WHITE;
    return [
      link(`/game/${game.id}`, game.outcome ? resultFor(game.outcome, color) : "Playing"),
      playerLink(playerOf(game, opposite(color))),
      variantName(game.variant),
      date(game.endTime ?? game.createTime),
      ...(actionFor ? [actionFor(game)] : []),
    ];
  });
  return paged("Game/ListGames", { pageSize: 20, ...request }, (reply) => reply.games, draw, whenEmpty);
}

/**
 * What the viewer can do about a pending challenge.
 * @param {Api.Challenge} challenge
 */
export function challengeButtons({ id: challengeId, challenger, open }) {
  /** @param {"Challenge/CancelChallenge" | "Challenge/DeclineChallenge"} method */
  const close = (method) => () => call(method, { challengeId }).then(ifStillHere(refresh));
  return isMe(challenger)
    ? row(button("Cancel", close("Challenge/CancelChallenge")))
    : row(
        mayStartGames() ? button("Accept", () => acceptChallenge(challengeId), "primary") : accountButton("to accept"),
        !open && button("Decline", close("Challenge/DeclineChallenge")),
      );
}
