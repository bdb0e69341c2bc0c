/** @import { Page } from "../router.js" */

import { isRegistered, me } from "../api/login.js";
import { entrantsAndClock } from "../entrants.js";
import { address, ifStillHere, navigate } from "../router.js";
import { muteNote } from "../sanctions.js";
import { send } from "../send.js";
import { isRoundRobin, LARGEST_ROUND_ROBIN, tournamentList } from "../tournament/summary.js";
import { linkButton, row } from "../ui/controls.js";
import { fill, h, listen } from "../ui/dom.js";
import { clockChoice, numberField, ratingRangeFields, timestampOf, variantChoice } from "../ui/fields.js";
import { checkbox, choice, field, form, formPart, keepInOrder, optionalField, sideBySide } from "../ui/form.js";
import { DAY, exactly, HOUR, MINUTE, plural } from "../ui/format.js";
import { disclosure, narrowPage, page, tabs } from "../ui/layout.js";
import { paged } from "../ui/paging.js";

const LARGEST = 1000;
const BREAKS = [MINUTE, 2 * MINUTE, 5 * MINUTE, 10 * MINUTE, 30 * MINUTE, HOUR, DAY, 7 * DAY];

function breakChoice() {
  /** @type {[Api.TournamentSettings, string][]} */
  const timed = BREAKS.map((seconds) => [{ roundBreak: `${seconds}s` }, `A break of ${exactly(`${seconds}s`)}`]);
  return choice("Between rounds", [[{}, "No break"], [{ manualRounds: true }, "I start each round"], ...timed]);
}

/**
 * So far ahead, as a datetime-local input takes it.
 * @param {number} seconds
 */
function localTimeIn(seconds) {
  const time = new Date(Date.now() + seconds * 1000);
  return new Date(time.getTime() - time.getTimezoneOffset() * MINUTE * 1000).toISOString().slice(0, 16);
}

/** @type {Page} */
export async function tournaments({ query }) {
  /** @type {Record<string, Api.ListTournamentsRequest | undefined>} */
  const filters = {
    running: { status: "TOURNAMENT_STATUS_RUNNING" },
    finished: { status: "TOURNAMENT_STATUS_FINISHED" },
    mine: { playerId: me()?.id },
  };
  const request = filters[query.get("show") ?? ""] ?? { status: "TOURNAMENT_STATUS_OPEN" };
  /** @type {[string, string][]} */
  const links = [
    ["/tournaments", "Open"],
    ["/tournaments?show=running", "Running"],
    ["/tournaments?show=finished", "Finished"],
  ];
  if (isRegistered()) links.push(["/tournaments?show=mine", "Yours"]);
  return page(
    "Tournaments",
    tabs("Tournaments", links, address()),
    await paged(
      "Tournament/ListTournaments",
      request,
      (reply) => reply.tournaments,
      tournamentList,
      "None at the moment. Enter an open one, or hold your own.",
    ),
    row(linkButton("/tournaments/new", "Hold a tournament", "primary")),
  );
}

/** @type {Page} */
export function newTournament({ signal }) {
  const name = field("Name", { maxlength: 60 });
  const format = choice(
    "Format",
    [
      ["TOURNAMENT_FORMAT_SECTIONS", "Sections: groups, whose winners go on"],
      ["TOURNAMENT_FORMAT_ROUND_ROBIN", "Round robin: all meet once"],
      ["TOURNAMENT_FORMAT_DOUBLE_ROUND_ROBIN", "Double round robin: all meet twice"],
      ["TOURNAMENT_FORMAT_SWISS", "Swiss: equal scores meet"],
      ["TOURNAMENT_FORMAT_KNOCKOUT", "Knockout: matches of two games"],
    ],
    { onChange: fitToFormat },
  );
  const formatNote = format.element.appendChild(h("small"));
  const [variant, terms, range] = [variantChoice(), entrantsAndClock(clockChoice()), ratingRangeFields()];
  const [size, fewest] = [numberField("Most players", 8, 2, LARGEST), numberField("Fewest players", 2, 2, LARGEST)];
  const [rated, invitationOnly, recurring] = [
    checkbox("Rated", true),
    checkbox("By invitation only"),
    checkbox("Open another when this one starts", false, fitToStart),
  ];
  const start = optionalField("Start", {
    type: "datetime-local",
    min: localTimeIn(MINUTE),
    max: localTimeIn(365 * DAY),
    hint: "Leave it empty to start when full, or when you choose.",
  });
  const repeatDays = numberField("Days between timed editions", 7, 1, 365);
  const rounds = optionalField("Swiss rounds", { type: "number", min: 1, max: 20, placeholder: "Automatic" });
  const lateEntry = checkbox("Let players enter late", false, requireRounds);
  const breaks = breakChoice();
  const [ifSwiss, ifRepeated] = [formPart(rounds, lateEntry), formPart(repeatDays)];
  keepInOrder(fewest, size, "The fewest players cannot be more than the most.");

  function requireRounds() {
    rounds.control.setCustomValidity(lateEntry.value && !rounds.value ? "Late entry needs a number of rounds." : "");
  }
  listen(rounds.control, "input", requireRounds);

  function fitToStart() {
    ifRepeated.showIf(recurring.value && Boolean(start.value));
  }
  listen(start.control, "input", fitToStart);
  fitToStart();

  function fitToFormat() {
    ifSwiss.showIf(format.value === "TOURNAMENT_FORMAT_SWISS");
    const isRobin = isRoundRobin({ format: format.value });
    for (const { control } of [size, fewest]) control.setAttribute("max", `${isRobin ? LARGEST_ROUND_ROBIN : LARGEST}`);
    const players = Number(size.value);
    const cycles = format.value === "TOURNAMENT_FORMAT_DOUBLE_ROUND_ROBIN" ? 2 : 1;
    // An odd number takes a round more, since each rests once.
    const roundCount = cycles * (players - 1 + (players % 2));
    const length = size.control.validity.valid && ` With ${players}, it takes ${plural(roundCount, "round")}.`;
    fill(formatNote, isRobin && [`Up to ${LARGEST_ROUND_ROBIN} players.`, length]);
  }
  listen(size.control, "input", fitToFormat);
  fitToFormat();

  async function submit() {
    /** @type {Api.TournamentSettings} */
    const settings = {
      name: name.value,
      format: format.value,
      variant: variant.value,
      ...terms.value,
      maxPlayers: Number(size.value),
      minPlayers: Number(fewest.value),
      rated: rated.value,
      ratingRange: range.value,
      invitationOnly: invitationOnly.value,
      startTime: timestampOf(start.value),
      recurring: recurring.value,
      repeatEvery: recurring.value && start.value ? `${Number(repeatDays.value) * DAY}s` : undefined,
      ...(format.value === "TOURNAMENT_FORMAT_SWISS" && { rounds: Number(rounds.value), lateEntry: lateEntry.value }),
      ...breaks.value,
    };
    await send("Tournament/CreateTournament", { settings }).then(
      ifStillHere(({ tournament }) => navigate(`/tournaments/${tournament.id}`)),
    );
  }
  const more = disclosure("More options", h("div.form", range, invitationOnly, recurring, ifRepeated));
  return narrowPage(
    "Hold a tournament",
    muteNote(signal),
    form(
      [name, format, ifSwiss, variant, terms, sideBySide(size, fewest), start, breaks, rated, more],
      "Open for entries",
      submit,
    ),
  );
}
