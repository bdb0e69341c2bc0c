// The studio's own users and sessions. Turnstone knows nothing of these.
/** @import { User } from "./store.js" */
import { createHash, randomBytes, randomUUID, scrypt, timingSafeEqual } from "node:crypto";
import { promisify } from "node:util";
import { Refusal } from "./http.js";
import { STUDIO_URL } from "./settings.js";
import { change, data } from "./store.js";

const SESSION_SECONDS = 7 * 24 * 60 * 60;
const COOKIE_RULES = `Path=/; HttpOnly; SameSite=Lax${STUDIO_URL.startsWith("https:") ? "; Secure" : ""}`;

/** @type {(password: string, salt: string, length: number) => Promise<Buffer>} */
const stretch = promisify(scrypt);
/** @param {string} text */
export const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/** @param {string | undefined} id */
export const userById = (id) => data.users.find((user) => user.id === id);
/** @param {string} name */
export const userByName = (name) => data.users.find((user) => user.name.toLowerCase() === name.toLowerCase());

/**
 * @param {string} name
 * @param {string} password
 */
export async function register(name, password) {
  if (!name || name.length > 40 || /\p{Cc}/u.test(name)) throw new Refusal(400, "A name has 1 to 40 characters.");
  if (password.length < 8) throw new Refusal(400, "A password has at least 8 characters.");
  const salt = randomBytes(16).toString("hex");
  const user = { id: randomUUID(), name, salt, passwordHash: (await stretch(password, salt, 32)).toString("hex") };
  if (userByName(name)) throw new Refusal(409, "That name is taken.");
  change(({ users }) => users.push(user));
  return user;
}

/**
 * @param {string} name
 * @param {string} password
 */
export async function logIn(name, password) {
  const user = userByName(name);
  const hash = await stretch(password, user?.salt ?? "", 32);
  if (user && timingSafeEqual(hash, Buffer.from(user.passwordHash, "hex"))) return user;
  throw new Refusal(401, "The name or the password is wrong.");
}

/**
 * Gives the cookie to set.
 * @param {User} user
 */
export function startSession(user) {
  const secret = randomBytes(32).toString("hex");
  const session = { secretHash: sha256(secret), userId: user.id, expiresAt: Date.now() + SESSION_SECONDS * 1000 };
  change((draft) => {
    draft.sessions = [...draft.sessions.filter(({ expiresAt }) => expiresAt > Date.now()), session];
  });
  return `studio=${secret}; Max-Age=${SESSION_SECONDS}; ${COOKIE_RULES}`;
}

/** @param {string | undefined} cookies */
function sessionOf(cookies) {
  const hash = sha256(cookies?.match(/(?:^|; )studio=(\w+)/)?.[1] ?? "");
  return data.sessions.find(({ secretHash, expiresAt }) => secretHash === hash && expiresAt > Date.now());
}

/** @param {string | undefined} cookies */
export const userOf = (cookies) => userById(sessionOf(cookies)?.userId);

/**
 * Gives the cookie to set.
 * @param {string | undefined} cookies
 */
export function endSession(cookies) {
  const ended = sessionOf(cookies);
  change((draft) => {
    draft.sessions = draft.sessions.filter(({ secretHash }) => secretHash !== ended?.secretHash);
  });
  return `studio=; Max-Age=0; ${COOKIE_RULES}`;
}
