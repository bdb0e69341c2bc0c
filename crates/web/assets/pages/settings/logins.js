/** @import { Page } from "../../router.js" */
/** @import { Content } from "../../ui/dom.js" */
import { call } from "../../api/call.js";
import { button, guardedButton, row } from "../../ui/controls.js";
import { h, link } from "../../ui/dom.js";
import { date, dateTime } from "../../ui/format.js";
import { facts, lead } from "../../ui/layout.js";
import { paged } from "../../ui/paging.js";
import { deviceText } from "../../ui/user-agent.js";
import { settingsPage } from "./frame.js";

/** @type {Page} */
export async function logins() {
  /** @type {(request: Api.EndLoginRequest) => () => Promise<void>} */
  const end = (request) => () => call("Login/EndLogin", request).then(list.reload);

  /** @param {Api.Login} login */
  const item = ({ id, userAgent, createTime, lastUseTime, current }) =>
    h(
      "li",
      h(
        "div",
        h("b", { title: userAgent }, h("bdi", deviceText(userAgent))),
        h("small", facts(["Logged in ", dateTime(createTime)], lastUseTime && ["last used ", date(lastUseTime)])),
      ),
      current ? h("span.tag", "This login") : button("End", end({ loginId: id })),
    );

  /** @type {(logins: Api.Login[]) => Content} */
  const draw = (all) => [
    h("ul.items", all.map(item)),
    all.length > 1 && row(guardedButton("End all others", "Log out everywhere but here?", end({ allOthers: true }))),
  ];
  const list = await paged("Login/ListLogins", {}, (reply) => reply.logins, draw, "You have no logins.");
  return settingsPage(
    lead("Where you are logged in. End any login that you do not know."),
    list,
    h("p.muted", "Scripts have ", link("/settings/tokens", "tokens of their own"), ", which this does not end."),
  );
}
