import { createHmac } from "node:crypto";
import { PASSWORD } from "./server.js";

const BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

/** What an authenticator app shows now, by RFC 6238. */
export function appCode(secret) {
  const bits = [...secret].map((letter) => BASE32.indexOf(letter).toString(2).padStart(5, "0")).join("");
  const key = Buffer.from(bits.match(/.{8}/g).map((byte) => Number.parseInt(byte, 2)));
  const step = Buffer.alloc(8);
  step.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 30_000)));
  const digest = createHmac("sha1", key).update(step).digest();
  return `${(digest.readUInt32BE(digest.at(-1) & 15) & 0x7fffffff) % 1_000_000}`.padStart(6, "0");
}

/** Through the API. Gives the recovery codes. */
export async function turnOnSecondFactor({ call }, password = PASSWORD) {
  const { secret } = await call("Login/StartSecondFactor", { password });
  return (await call("Login/ConfirmSecondFactor", { code: appCode(secret) })).recoveryCodes;
}
