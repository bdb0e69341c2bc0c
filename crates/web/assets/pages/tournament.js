/** @import { Page } from "../router.js" */
import { call } from "../api/call.js";
import { isMe, isRegistered, login } from "../api/login.js";
import { watch } from "../api/watch.js";
import { changeQuery, ifStillHere, refresh, returningHere } from "../router.js";
import { progressOf, termsOf, titleOf } from "../tournament/summary.js";
import { bracket, crosstable, numberedOptions, pairings, standings } from "../tournament/tables.js";
import { button, guardedButton, linkButton, row } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { playerField } from "../ui/fields.js";
import { choice, form } from "../ui/form.js";
import { dateTime, playerLink, playerName, ratingRangeText } from "../ui/format.js";
import { disclosure, facts, lead, page, section } from "../ui/layout.js";

/** @param {Api.Tournament} tournament */
const isOpen = ({ status }) => status === "TOURNAMENT_STATUS_OPEN";

/** @param {Api.Tournament} tournament */
function entryButtons(tournament) {
  const { id: tournamentId, status, myEntryStatus, organiser, settings } = tournament;
  /** @param {"Tournament/JoinTournament" | "Tournament/WithdrawFromTournament" | "Tournament/CancelTournament"} method */
  const request = (method) => () => call(method, { tournamentId }).then(ifStillHere(refresh));
  const withdraw = request("Tournament/WithdrawFromTournament");
  const joined = myEntryStatus === "ENTRY_STATUS_JOINED";
  if (status === "TOURNAMENT_STATUS_RUNNING")
    return joined && row(guardedButton("Withdraw", "This resigns your running games here.", withdraw));
  if (!isOpen(tournament)) return undefined;
  if (!isRegistered()) return row(linkButton(returningHere("/register"), "Register to enter", "primary"));
  const invited = myEntryStatus === "ENTRY_STATUS_INVITED";
  const entry =
    !settings?.invitationOnly || invited || isMe(organiser)
      ? button("Enter", request("Tournament/JoinTournament"), "primary")
      : h("span", "To enter, ask ", playerLink(organiser) || "the organiser", " for an invitation.");
  return row(
    joined ? button("Withdraw", withdraw) : entry,
    invited && button("Decline the invitation", withdraw),
    (isMe(organiser) || login.get().admin) &&
      guardedButton(
        "Call it off",
        "Cancel this tournament, and end its series?",
        request("Tournament/CancelTournament"),
      ),
  );
}

/** @param {string} tournamentId */
function invitationForm(tournamentId) {
  const player = playerField("Player");
  return form(player, "Invite", async () => {
    const found = await player.find();
    await call("Tournament/InviteToTournament", { tournamentId, playerIds: [found.id] });
    if (player.value.trim().toLowerCase() === found.name?.toLowerCase()) player.value = "";
    return [playerName(found), " is invited."];
  });
}

/**
 * @param {Api.Tournament} tournament
 * @param {URLSearchParams} query
 */
async function results(tournament, query) {
  const { id: tournamentId, round: latestRound, settings } = tournament;
  if (!latestRound) return section("Entrants", await standings(tournament));
  const round = Number(query.get("round")) || latestRound;
  const part =
    settings?.format === "TOURNAMENT_FORMAT_SECTIONS" ? { round, section: Number(query.get("section")) || 1 } : {};
  const isKnockout = settings?.format === "TOURNAMENT_FORMAT_KNOCKOUT";
  const [{ sectionCount = 0 }, overview, ranking, games] = await Promise.all([
    part.section ? call("Tournament/ListCrosstableRows", { tournamentId, round }) : { sectionCount: 0 },
    isKnockout ? bracket(tournament) : crosstable(tournament, part),
    standings(tournament),
    pairings(tournament, round),
  ]);
  return [
    row(
      latestRound > 1 &&
        choice("Round", numberedOptions("Round", latestRound), {
          value: round,
          onChange: (to) => changeQuery({ round: `${to}`, section: "1" }),
        }),
      sectionCount > 1 &&
        choice("Section", numberedOptions("Section", sectionCount), {
          value: part.section,
          onChange: (to) => changeQuery({ section: `${to}` }),
        }),
    ),
    section(isKnockout ? "Bracket" : "Crosstable", overview),
    section("Standings", ranking),
    section(`Games of round ${round}`, games),
  ];
}

/** @param {Api.Tournament} tournament */
function particulars(tournament) {
  const { settings, organiser, startTime, cancelReason } = tournament;
  const start = isOpen(tournament) && [
    settings?.startTime ? "Starts " : "Starts when full, at the latest ",
    dateTime(startTime),
  ];
  return h(
    "p",
    facts(
      h("b", progressOf(tournament)),
      cancelReason,
      start,
      ratingRangeText(settings?.ratingRange),
      organiser && ["Held by ", playerLink(organiser)],
    ),
  );
}

/** @type {Page} */
export async function tournament({ key: tournamentId, query, signal }) {
  let { tournament: latest } = await call("Tournament/GetTournament", { tournamentId });
  const [head, body] = [h("div"), h("div")];
  const invitations = isMe(latest.organiser) && disclosure("Invite a player", invitationForm(tournamentId));

  async function draw() {
    const drawn = latest;
    const tables = await results(drawn, query);
    if (drawn !== latest) return;
    fill(head, particulars(drawn), entryButtons(drawn));
    fill(body, tables);
    if (invitations) invitations.hidden = !isOpen(drawn);
  }

  await draw();
  watch("Tournament/WatchTournament", { tournamentId }, signal, ({ tournament: next }) => {
    if (!next || (next.version ?? 0) <= (latest.version ?? 0)) return;
    latest = next;
    return draw();
  });
  return page(titleOf(latest), lead(termsOf(latest)), head, invitations, body);
}
