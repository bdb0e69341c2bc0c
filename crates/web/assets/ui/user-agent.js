// Browsers also claim the names of those that they descend from, so the first match counts.

/** @type {[RegExp, string][]} */
const BROWSERS = [
  [/Edg(A|iOS)?\//, "Edge"],
  [/OPR\/|OPT\//, "Opera"],
  [/SamsungBrowser\//, "Samsung Internet"],
  [/Firefox\/|FxiOS\//, "Firefox"],
  [/Chrome\/|CriOS\//, "Chrome"],
  [/Safari\//, "Safari"],
];

/** @type {[RegExp, string][]} */
const SYSTEMS = [
  [/iPhone/, "iPhone"],
  [/iPad/, "iPad"],
  [/Android/, "Android"],
  [/CrOS/, "ChromeOS"],
  [/Windows/, "Windows"],
  [/Macintosh/, "macOS"],
  [/Linux/, "Linux"],
];

/** Such as "Firefox on Windows". A program that is no browser gives its own name. */
export function deviceText(userAgent = "") {
  const [browser, system] = [BROWSERS, SYSTEMS].map((table) => table.find(([sign]) => sign.test(userAgent))?.[1]);
  const program = browser ?? (userAgent.split(" ")[0].slice(0, 40) || "An unknown program");
  return system ? `${program} on ${system}` : program;
}
