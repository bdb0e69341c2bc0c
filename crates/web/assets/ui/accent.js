// Any colour can be a site's accent: it is darkened or lightened until text in it can be read.

/** `--wash` in base.css: of the backgrounds, the one that contrasts least. */
const WASH = { light: "#eee6d4", dark: "#283332" };
/** WCAG asks for 4.5. */
const CONTRAST = 4.6;

/** @param {string} color Such as "#1f6f54". */
const channelsOf = (color) => [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));

/** @param {number[]} channels */
function luminance(channels) {
  const [red, green, blue] = channels
    .map((channel) => channel / 255)
    .map((share) => (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/**
 * @param {string} color
 * @param {string} background
 * @param {0 | 255} goal Black or white, of which as little is mixed in as will do.
 */
function readableOn(color, background, goal) {
  const behind = luminance(channelsOf(background)) + 0.05;
  for (let percent = 0; ; percent++) {
    const mixed = channelsOf(color).map((channel) => Math.round(channel + ((goal - channel) * percent) / 100));
    const ratio = (luminance(mixed) + 0.05) / behind;
    if (percent === 100 || (goal ? ratio : 1 / ratio) >= CONTRAST) return `rgb(${mixed.join(" ")})`;
  }
}

/**
 * @param {HTMLElement} element
 * @param {string | undefined} color None means the usual one.
 */
export function setAccent(element, color) {
  const shades = color && `light-dark(${readableOn(color, WASH.light, 0)}, ${readableOn(color, WASH.dark, 255)})`;
  element.style.setProperty("--accent", shades || "var(--usual-accent)");
}
