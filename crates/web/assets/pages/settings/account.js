/** @import { Page } from "../../router.js" */

import { call } from "../../api/call.js";
import { isRegistered, login } from "../../api/login.js";
import { stream } from "../../api/transport.js";
import { logOutButton } from "../../logout.js";
import { isExternal } from "../../session.js";
import { isShutOut } from "../../site.js";
import { button, confirmed, download, row } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { form, passwordField } from "../../ui/form.js";
import { section } from "../../ui/layout.js";
import { leaveBy, settingsPage } from "./frame.js";

async function exportGames() {
  const texts = [];
  for await (const { text = "" } of stream("Record/ExportGames", {})) texts.push(text);
  download("turnstone-games.pgn", texts);
}

async function exportAccount() {
  const lines = [];
  for await (const { json } of stream("Account/ExportAccount", {})) lines.push(`${json}\n`);
  download("turnstone-account.jsonl", lines);
}

/** @type {Page} */
export async function account() {
  const proof = isRegistered() && !(await isExternal()) ? passwordField() : undefined;
  async function close() {
    if (!(await confirmed("This cannot be undone.", "Close for good"))) return;
    await leaveBy(() => call("Account/CloseAccount", { password: proof?.value }).then(() => login.set({})));
  }
  return settingsPage(
    !isShutOut() &&
      section(
        "Your data",
        isRegistered() &&
          h(
            "p",
            "“Export account” gives everything in one file, as lines of JSON: your profile, settings, lists, messages, games, notes, chat, ratings, ladders and tournaments.",
          ),
        h("p", "“Export games” gives only the games, as records that the analysis board can load."),
        row(isRegistered() && button("Export account", exportAccount), button("Export games", exportGames)),
      ),
    section("This device", row(logOutButton(leaveBy))),
    section(
      "Close your account",
      h(
        "p",
        "Your name, profile, address, lists and messages are erased, and your running games are resigned. Opponents keep their games. Export first whatever you want to keep.",
      ),
      form(proof, "Close account", close),
    ),
  );
}
