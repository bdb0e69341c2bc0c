/** @import { Page } from "../../router.js" */
import { call } from "../../api/call.js";
import { isRegistered } from "../../api/login.js";
import { stream } from "../../api/transport.js";
import { button, confirmed, download, guardedButton, row } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { form, passwordField } from "../../ui/form.js";
import { section } from "../../ui/layout.js";
import { leaveBy, logOut, settingsPage } from "./frame.js";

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
export function account() {
  const proof = isRegistered() ? passwordField() : undefined;
  async function close() {
    if (!(await confirmed("This cannot be undone.", "Close for good"))) return;
    await leaveBy(call("Account/CloseAccount", { password: proof?.value }));
  }
  return settingsPage(
    section(
      "Your data",
      row(button("Export games", exportGames), isRegistered() && button("Export account", exportAccount)),
    ),
    section(
      "This device",
      row(
        isRegistered()
          ? button("Log out", logOut)
          : guardedButton("Log out", "A guest cannot log in again, so you will lose your games.", logOut),
      ),
    ),
    section(
      "Close your account",
      h(
        "p",
        "Your name, profile, address, lists and messages are erased, and your running games are resigned. Opponents keep their games.",
      ),
      form(proof, "Close account", close),
    ),
  );
}
