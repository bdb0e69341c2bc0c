// Runs in the browser. It hands the frame the user's token, and a fresh one whenever that has expired.
const RETRY_MS = 2000;

const frame = /** @type {HTMLIFrameElement} */ (document.querySelector("iframe"));
const note = /** @type {HTMLElement} */ (document.querySelector("[role=status]"));
const address = new URL(frame.dataset.src ?? "");

async function sendToken() {
  const response = await fetch("/token", { method: "POST" }).catch(() => undefined);
  if (!response || response.status >= 500) return void setTimeout(sendToken, RETRY_MS);
  const token = response.ok ? (await response.json()).token : null;
  if (!token) note.textContent = "You are not signed in, so you can only watch.";
  // With the origin named, no other page that the frame might come to show can get the token.
  frame.contentWindow?.postMessage({ type: "turnstone.token", token }, address.origin);
}

addEventListener("message", ({ source, origin, data }) => {
  if (source !== frame.contentWindow || origin !== address.origin) return;
  if (data.type === "turnstone.ready" || data.type === "turnstone.token-expired") sendToken();
  if (data.type === "turnstone.token-refused") note.textContent = data.message;
  // Only for show. The server takes results from the webhook, never from a browser.
  if (data.type === "turnstone.ended") note.textContent = "The game is over.";
});

// Only now, so that the frame's first message finds a listener.
frame.src = address.href;
