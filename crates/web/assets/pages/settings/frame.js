/** @import { Content } from "../../ui/dom.js" */
import { isRegistered, me } from "../../api/login.js";
import { navigate } from "../../router.js";
import { logOut } from "../../session.js";
import { page, tabs } from "../../ui/layout.js";

/** @returns {[string, string][]} */
function sections() {
  if (!me()) return [["/settings/board", "Board"]];
  if (!isRegistered())
    return [
      ["/settings/board", "Board"],
      ["/settings/account", "Account"],
    ];
  return [
    ["/settings", "Profile"],
    ["/settings/board", "Board"],
    ["/settings/vacation", "Vacation"],
    ["/settings/email", "E-mail"],
    ["/settings/password", "Password"],
    ["/settings/tokens", "API tokens"],
    ["/settings/membership", "Membership"],
    ["/settings/account", "Account"],
  ];
}

/** @param {Content[]} content */
export function settingsPage(...content) {
  const links = sections();
  const current = links.find(([href]) => href === location.pathname) ?? links[0];
  return page("Settings", tabs("Settings", links, current[0]), ...content);
}

export async function leave() {
  await logOut();
  await navigate("/");
}
