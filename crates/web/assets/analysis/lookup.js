// Asks the server about each position that the board comes to.
/** @import { Explorer } from "../board/explorer.js" */
import { mayPass } from "../api/transport.js";
import { backOff, pause } from "../api/wait.js";
import { createStore } from "../store.js";

/** A position that is only stepped over is not worth a call. */
const SETTLE_MS = 120;

/**
 * It makes one call at a time, and then goes on to the newest position. Its store is empty until the position on show
 * has a reply or an error. After an error that may pass, it tries again.
 * @template Reply
 * @param {Explorer} explorer
 * @param {ReturnType<typeof createStore<boolean>>} isOn
 * @param {(moves: string[]) => Promise<Reply>} ask
 * @param {AbortSignal} signal
 */
export function createLookup({ line, played }, isOn, ask, signal) {
  const answer = createStore(/** @type {{ reply?: Reply, error?: unknown }} */ ({}));
  /** @type {Map<string, Reply>} */
  const replies = new Map();
  const keyOnShow = () => played().join(" ");
  const isWanted = () => isOn.get() && !signal.aborted && !line.get().view.outcome && !replies.has(keyOnShow());
  let isAsking = false;

  async function catchUp() {
    for (let failures = 0; isWanted(); ) {
      const key = keyOnShow();
      await pause(SETTLE_MS, signal);
      if (key !== keyOnShow() || !isWanted()) continue;
      try {
        replies.set(key, await ask(played()));
        if (key === keyOnShow()) answer.set({ reply: replies.get(key) });
      } catch (error) {
        if (key === keyOnShow()) answer.set({ error });
        if (mayPass(error)) await pause(backOff(++failures), signal);
        else if (key === keyOnShow()) return;
      }
    }
  }

  async function update() {
    answer.set({ reply: replies.get(keyOnShow()) });
    if (isAsking) return;
    isAsking = true;
    await catchUp();
    isAsking = false;
  }
  line.follow(update, signal);
  isOn.follow(update, signal);
  return answer;
}
