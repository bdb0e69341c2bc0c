// From a finished game to another: a rematch, or a new opponent.
import { isPending, myChallenges } from "../activity.js";
import { call, newId } from "../api/call.js";
import { isBot, isMe } from "../api/login.js";
import { isOutOfReach } from "../relations.js";
import { ifStillHere, navigate } from "../router.js";
import { isOffered, mayStartGames } from "../site.js";
import { button, linkButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { timeControlText } from "../ui/format.js";
import { withGame } from "../variants.js";
import { isComputer, opponentIn } from "./sides.js";
import { joinPool } from "./start.js";

/**
 * A button for a rematch, which leads to the new game once both agree.
 * @param {string} gameId
 */
function createRematch(gameId) {
  /** @type {string | undefined} */
  let awaitedId;

  async function ask() {
    const { challenge } = await call("Challenge/CreateRematch", { gameId, requestId: newId() });
    awaitedId = challenge.id;
    const latest = myChallenges.get()?.find(({ id }) => id === awaitedId);
    const nextId = challenge.gameId ?? latest?.gameId;
    if (nextId) await navigate(`/game/${nextId}`);
  }

  return () => {
    const rematches = myChallenges.get()?.filter((challenge) => challenge.rematchOfGameId === gameId) ?? [];
    const nextId = rematches.find(({ id }) => id === awaitedId)?.gameId;
    if (nextId) navigate(`/game/${nextId}`);
    const open = rematches.find(isPending);
    if (!open) {
      const last = rematches.at(-1);
      const isDeclined = last?.status === "CHALLENGE_STATUS_DECLINED" && isMe(last.challenger);
      return [isDeclined && h("p.declined", { role: "status" }, "The rematch was declined."), button("Rematch", ask)];
    }
    if (!isMe(open.challenger)) return [button("Accept rematch", ask, "primary")];
    awaitedId = open.id;
    return [button("Cancel rematch", () => call("Challenge/CancelChallenge", { challengeId: open.id }))];
  };
}

/**
 * The terms on which to look for another such game. None if nobody could be waiting on them.
 * @param {Api.Game} game
 * @returns {Promise<Api.CreateTicketRequest | undefined>}
 */
async function termsOf(game) {
  const { id, variant, timeControl } = game;
  const [{ tickets = [] }, { pools = [] }] = await Promise.all([
    call("Matchmaking/ListTickets", { pageSize: 20 }),
    call("Matchmaking/ListPools", { variant }),
  ]);
  if (!pools.some((pool) => timeControlText(pool.timeControl) === timeControlText(timeControl))) return undefined;
  // The search knows better than its game, which is unrated if a bot stepped in.
  const ticket = tickets.find(({ gameId }) => gameId === id);
  const { rated, allowBots } = ticket ?? { rated: game.rated, allowBots: isBot(opponentIn(game)) };
  return { variant, timeControl, rated, allowBots };
}

/** @param {Api.Game} game */
function newGameButton(game) {
  const { origin, variant } = game;
  const choices = withGame("/play", variant);
  if (origin === "ORIGIN_CHALLENGE" && isComputer(opponentIn(game)))
    return linkButton(withGame("/play/computer", variant), "New game");
  if (origin !== "ORIGIN_AUTO_MATCH" && origin !== "ORIGIN_CHALLENGE") return linkButton(choices, "New game");
  return button("New game", () =>
    termsOf(game).then(ifStillHere((terms) => (terms ? joinPool(terms) : navigate(choices)))),
  );
}

/**
 * @param {string} gameId
 * @param {() => void} redraw
 */
export function createAgainButtons(gameId, redraw) {
  const rematchButton = createRematch(gameId);
  /** @type {boolean | undefined} */
  let mayRematch;

  /** @param {Api.Player | undefined} opponent */
  function offersRematch(opponent) {
    if (!opponent || opponent.closed) return false;
    if (isComputer(opponent)) return true;
    if (mayRematch === undefined) {
      // The usual answer.
      mayRematch = true;
      isOutOfReach(opponent).then((isOut) => {
        mayRematch = !isOut;
        redraw();
      });
    }
    return mayRematch;
  }

  /** @param {Api.Game} game */
  return (game) => {
    // The next round may be about to start, which another game would hold up.
    if (game.origin === "ORIGIN_TOURNAMENT")
      return [linkButton(`/tournaments/${game.originId}`, "Back to the tournament")];
    if (!mayStartGames()) return [];
    if (!isOffered(game.variant)) return [linkButton("/play", "New game")];
    return [...(offersRematch(opponentIn(game)) ? rematchButton() : []), newGameButton(game)];
  };
}
