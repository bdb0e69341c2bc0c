/**
 * Resolves after the time, or as soon as the signal aborts.
 * @param {number} milliseconds
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const timer = setTimeout(finish, milliseconds);
    signal?.addEventListener("abort", finish);
    function finish() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", finish);
      resolve();
    }
  });
}

/**
 * The wait before another try. It is random so that a restarted server does not meet everyone at once.
 * @param {number} failures
 */
export const backOff = (failures) => Math.min(250 * 2 ** failures, 3000) * (0.5 + Math.random() / 2);

/**
 * Runs the task again and again until the signal aborts.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 * @param {() => unknown} task
 */
export async function every(milliseconds, signal, task) {
  for (await pause(milliseconds, signal); !signal.aborted; await pause(milliseconds, signal)) await task();
}
