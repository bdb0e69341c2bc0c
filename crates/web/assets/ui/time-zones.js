/** Some browsers still list these zones by their former names. */
const RENAMED = new Map([
  ["Africa/Asmera", "Africa/Asmara"],
  ["America/Buenos_Aires", "America/Argentina/Buenos_Aires"],
  ["America/Coral_Harbour", "America/Atikokan"],
  ["America/Godthab", "America/Nuuk"],
  ["Asia/Calcutta", "Asia/Kolkata"],
  ["Asia/Katmandu", "Asia/Kathmandu"],
  ["Asia/Rangoon", "Asia/Yangon"],
  ["Asia/Saigon", "Asia/Ho_Chi_Minh"],
  ["Atlantic/Faeroe", "Atlantic/Faroe"],
  ["Europe/Kiev", "Europe/Kyiv"],
  ["Pacific/Enderbury", "Pacific/Kanton"],
  ["Pacific/Ponape", "Pacific/Pohnpei"],
  ["Pacific/Truk", "Pacific/Chuuk"],
]);

export const timeZoneName = (zone = "") => (RENAMED.get(zone) ?? zone).replaceAll("_", " ");

/**
 * @param {string} [stored] It is listed whatever the browser knows, and stands for its present name.
 * @returns {[string, string][]}
 */
export function timeZoneOptions(stored = "") {
  const known = Intl.supportedValuesOf("timeZone").map((zone) => RENAMED.get(zone) ?? zone);
  const byName = new Map(["", "UTC", ...known, stored].map((zone) => [timeZoneName(zone), zone]));
  const rank = (/** @type {string} */ name) => (name === "UTC" ? " " : name);
  return [...byName]
    .sort(([a], [b]) => (rank(a) < rank(b) ? -1 : 1))
    .map(([name, zone]) => [zone, name || "Not given"]);
}
