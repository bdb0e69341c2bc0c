import { h } from "../ui/dom.js";
import { markedLink, oneTo, pointsText } from "./tables.js";

/**
 * Whether its winner went through before the games had decided it.
 * @param {Api.BracketMatch} match
 */
function isWalkover({ first, second, firstPoints = 0, secondPoints = 0, winner }) {
  const games = firstPoints + secondPoints;
  return first && second && winner && (games < 2 || (games === 2 && firstPoints === secondPoints));
}

/** @param {Api.BracketMatch} match */
function drawMatch(match) {
  const { round, first, second, firstPoints, secondPoints, winner } = match;
  const nobody = round === 1 ? "Bye" : winner ? "Walkover" : "To be decided";
  const sides = [
    { player: first, points: firstPoints },
    { player: second, points: secondPoints },
  ].map(({ player, points }) => {
    if (!player) return h("div", h("span.muted", nobody));
    const hasWon = player.id === winner?.id;
    const score = isWalkover(match) ? (hasWon ? "Walkover" : "Left") : pointsText(points);
    return h(`div.${hasWon ? "winner" : ""}`, markedLink(player), first && second && h("span", score));
  });
  return h("li", sides);
}

/** @param {Api.BracketMatch[]} matches */
export function bracket(matches) {
  const rounds = matches.at(-1)?.round ?? 0;
  const columns = oneTo(rounds).map((round) =>
    h(
      "div",
      h("h3", round === rounds ? "Final" : `Round ${round}`),
      h("ol", matches.filter((match) => match.round === round).map(drawMatch)),
    ),
  );
  return h("div.scroller.bracket", { tabindex: 0 }, columns);
}
