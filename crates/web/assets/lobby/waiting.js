// What waits on the player, at the top of the first page.
import { incomingChallenges, isMyTurn, myChallenges, myGames, runningGames } from "../activity.js";
import { createMiniBoards } from "../game/mini-board.js";
import { h, link, patch } from "../ui/dom.js";
import { section } from "../ui/layout.js";
import { challengeItem } from "./panels.js";

const MOST_GAMES = 4;

/** @param {AbortSignal} signal */
export function myTurns(signal) {
  const [boards, rest] = [createMiniBoards(), h("p.rest")];
  const element = section("Your turn", boards, rest);
  myGames.follow(() => {
    const games = runningGames().filter(isMyTurn);
    element.hidden = !games.length;
    boards.show(games.slice(0, MOST_GAMES));
    patch(rest, games.length > MOST_GAMES && link("/games", `And ${games.length - MOST_GAMES} more`));
  }, signal);
  return element;
}

/** @param {AbortSignal} signal */
export function challengesToMe(signal) {
  const list = h("ul.items");
  const element = section("Challenges to you", list);
  myChallenges.follow(() => {
    element.hidden = !incomingChallenges().length;
    patch(list, incomingChallenges().map(challengeItem));
  }, signal);
  return element;
}
