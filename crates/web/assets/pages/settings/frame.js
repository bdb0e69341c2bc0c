/** @import { Content } from "../../ui/dom.js" */
import { isRegistered, login, me } from "../../api/login.js";
import { navigate } from "../../router.js";
import { page, tabs } from "../../ui/layout.js";
// Where logging out leads, which must work offline.
import "../home.js";

/** @returns {[string, string][]} */
function sections() {
  if (!me()) return [["/settings/board", "Board"]];
  if (!isRegistered())
    return [
      ["/settings/board", "Board"],
      ["/settings/notifications", "Notifications"],
      ["/settings/account", "Account"],
    ];
  return [
    ["/settings", "Profile"],
    ["/settings/board", "Board"],
    ["/settings/vacation", "Vacation"],
    ["/settings/notifications", "Notifications"],
    ["/settings/email", "E-mail"],
    ["/settings/password", "Password"],
    ["/settings/second-factor", "Second factor"],
    ["/settings/logins", "Logins"],
    ["/settings/tokens", "API tokens"],
    ["/settings/membership", "Membership"],
    ["/settings/account", "Account"],
  ];
}

/** @param {Content[]} content */
export function settingsPage(...content) {
  const links = sections().filter(([href]) => href !== "/settings/password" || !login.get().external);
  const current = sections().find(([href]) => href === location.pathname) ?? links[0];
  return page("Settings", tabs("Settings", links, current[0]), ...content);
}

/**
 * Goes to the front page as soon as the login ends, which a stream may learn before the reply comes.
 * @param {() => Promise<unknown>} endLogin
 */
export async function leaveBy(endLogin) {
  const waiting = new AbortController();
  login.follow(({ token }) => {
    if (token) return;
    waiting.abort();
    navigate("/");
  }, waiting.signal);
  try {
    await endLogin();
  } finally {
    waiting.abort();
  }
}
