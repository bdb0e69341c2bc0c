// What a report carries. It is fetched only when an admin asks to read it.
import { call } from "../api/call.js";
import { fill, h, link, listen } from "../ui/dom.js";
import { dateTime, fullName, plural } from "../ui/format.js";
import { disclosure, facts, loading, table, tableRow } from "../ui/layout.js";
import { problemOf } from "../ui/notices.js";
import { adminLink } from "./links.js";

/**
 * @param {string} title
 * @param {Api.QuotedMessage[]} messages
 * @param {Api.Player | undefined} reported
 */
const quotes = (title, messages, reported) => [
  h("p", h("b", title)),
  h(
    "ul.letters",
    messages.map(({ sender, text, createTime }) =>
      h(
        `li.${sender?.id === reported?.id ? "theirs" : "mine"}`,
        h("small", facts(fullName(sender), dateTime(createTime))),
        h("p.written", { dir: "auto" }, text),
      ),
    ),
  ),
];

/** @param {Api.SuspectGame} game */
const suspectRow = ({ gameId, opponent, won, plies = 0, endTime, opponentIsNew, sharesAddress }) =>
  tableRow([
    [
      link(`/game/${gameId}`, `${won ? "Won" : "Lost"} in ${plural(Math.ceil(plies / 2), "move")}`),
      h("small", dateTime(endTime)),
    ],
    [adminLink(opponent), h("small", facts(opponentIsNew && "New account", sharesAddress && "Same address"))],
  ]);

/** @param {Api.Report} report */
async function drawEvidence({ id: reportId, subject }) {
  const { chat, messages, games } = (await call("Admin/GetReportEvidence", { reportId })).evidence ?? {};
  if (!chat && !messages && !games) return h("p.muted", "The copies are no longer kept.");
  return h(
    "div.stack",
    chat && quotes("The game’s chat", chat, subject),
    messages && quotes("Their messages", messages, subject),
    games && table(["Game", "Opponent"], games.map(suspectRow)),
  );
}

/** @param {Api.Report} report */
export function evidenceOf(report) {
  if (!report.hasEvidence) return undefined;
  const body = h("div");
  const element = disclosure("Evidence", body);
  listen(element, "toggle", async () => {
    if (!element.open) return;
    fill(body, loading());
    fill(body, await drawEvidence(report).catch((error) => h("p.problem", { role: "alert" }, problemOf(error))));
  });
  return element;
}
