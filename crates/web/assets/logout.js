import { isRegistered, login } from "./api/login.js";
import { callOnce, mayPass } from "./api/transport.js";
import { backOff, pause } from "./api/wait.js";
import { wayToKeep } from "./guest-loss.js";
import { silenceDevice } from "./push/device.js";
import { button, guardedButton } from "./ui/controls.js";

/** Logs this device out at once. The server is told as soon as it can be, while the page lives. */
async function logOut() {
  const { token } = login.get();
  login.set({});
  silenceDevice();
  for (let failures = 0; token; failures++) {
    try {
      return await callOnce("Player/Logout", {}, { token });
    } catch (error) {
      if (!mayPass(error)) return;
      await pause(backOff(failures));
    }
  }
}

/** @param {(logOut: () => Promise<unknown>) => unknown} [run] For a page that does more than log out. */
export function logOutButton(run = logOut) {
  const action = () => run(logOut);
  return isRegistered()
    ? button("Log out", action)
    : guardedButton("Log out", `A guest cannot log in again, so you will lose your games. ${wayToKeep()}`, action);
}
