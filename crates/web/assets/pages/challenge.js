/** @import { Page } from "../router.js" */
import { isPending, myChallenges } from "../activity.js";
import { call } from "../api/call.js";
import { isMe } from "../api/login.js";
import { boardPicture } from "../board/board.js";
import { awaitLiveGame } from "../game/follow.js";
import { challengeButtons } from "../game/lists.js";
import { colorName } from "../game/sides.js";
import { navigate } from "../router.js";
import { linkButton } from "../ui/controls.js";
import { h, patch } from "../ui/dom.js";
import { copyable } from "../ui/form.js";
import { dateTime, enumText, playerLink, ratingRangeText } from "../ui/format.js";
import { facts, lead, narrowPage } from "../ui/layout.js";
import { loadVariants, termsText, withGame } from "../variants.js";

/** @param {Api.Challenge} challenge */
function describe(challenge) {
  const { challenger, opponent, color, open, status, expireTime, ratingRange } = challenge;
  if (!isPending(challenge)) {
    return [
      h("p", `This challenge is closed: ${enumText(status, "STATUS").toLowerCase()}.`),
      linkButton(withGame("/play", challenge.variant), "Find another game", "primary"),
    ];
  }
  return [
    h(
      "p",
      playerLink(challenger),
      " challenges ",
      opponent ? playerLink(opponent) : "anyone",
      color ? `, and plays ${colorName(color)}.` : ". Colours are by lot.",
    ),
    h("p.muted", facts(ratingRangeText(ratingRange), ["Open until ", dateTime(expireTime)])),
    isMe(challenger) && h("p", "The game opens here as soon as it is accepted."),
    isMe(challenger) && open && copyable("Send this link to a friend", location.href),
    challengeButtons(challenge),
  ];
}

/** @type {Page} */
export async function challenge({ key: challengeId, signal }) {
  const read = async () => (await call("Challenge/GetChallenge", { challengeId })).challenge;
  const first = await read();
  await loadVariants(first.variant);
  if (first.speed === "SPEED_LIVE" && isMe(first.challenger)) awaitLiveGame(read, isPending, signal);
  const body = h("div.form");
  myChallenges.follow((all) => {
    const latest = (isPending(first) && all?.find(({ id }) => id === challengeId)) || first;
    if (signal.aborted) return;
    if (latest.gameId) navigate(`/game/${latest.gameId}`, { replace: true });
    else patch(body, describe(latest));
  }, signal);
  const start =
    first.startPosition &&
    boardPicture({ variant: first.variant, label: "The start position" }, { position: first.startPosition });
  return narrowPage("Challenge", lead(termsText(first)), start, body);
}
