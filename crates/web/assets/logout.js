import { login } from "./api/login.js";
import { callOnce, mayPass } from "./api/transport.js";
import { backOff, pause } from "./api/wait.js";

/** Logs this device out at once. The server is told as soon as it can be, while the page lives. */
export async function logOut() {
  const { token } = login.get();
  login.set({});
  for (let failures = 0; token; failures++) {
    try {
      return await callOnce("Player/Logout", {}, token);
    } catch (error) {
      if (!mayPass(error)) return;
      await pause(backOff(failures));
    }
  }
}
