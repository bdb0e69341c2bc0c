// Fields that several forms share.
import { call } from "../api/call.js";
import { variantInfo, variantOptions } from "../variants.js";
import { h } from "./dom.js";
import { choice, field, optionalField, sideBySide } from "./form.js";
import { DAY, HOUR, MINUTE, timeControlText } from "./format.js";

/**
 * @param {string | null} [key]
 * @param {(variant: Api.Variant) => unknown} [onChange]
 */
export const variantChoice = (key, onChange) =>
  choice("Game", variantOptions(), { value: variantInfo(key).variant, onChange });

export const colorChoice = () =>
  choice("Your colour", [
    [undefined, "By lot"],
    ["COLOR_BLACK", "Black, who moves first"],
    ["COLOR_WHITE", "White"],
  ]);

/**
 * @param {number} seconds
 * @returns {Api.TimeControl}
 */
export const perMove = (seconds) => ({ perMove: `${Math.round(seconds)}s` });

/**
 * @param {number} initial
 * @param {number} increment
 * @returns {Api.TimeControl}
 */
const fischer = (initial, increment) => ({
  fischer: { initial: `${Math.round(initial)}s`, increment: `${increment}s` },
});

const USUAL = perMove(3 * DAY);
const PRESETS = [
  fischer(3 * MINUTE, 2),
  fischer(10 * MINUTE, 5),
  fischer(30 * MINUTE, 20),
  perMove(HOUR),
  perMove(DAY),
  USUAL,
  perMove(7 * DAY),
  perMove(14 * DAY),
];

/**
 * @param {string} label
 * @param {number} value
 * @param {number} min
 * @param {number} [max]
 */
export const numberField = (label, value, min, max) => field(label, { type: "number", value, min, max });

export function clockChoice() {
  const minutes = numberField("Minutes each", 15, 1);
  const increment = numberField("Seconds added a move", 10, 0);
  const custom = sideBySide(minutes, increment);
  custom.hidden = true;
  /** @type {[Api.TimeControl | undefined, string][]} */
  const options = PRESETS.map((control) => [control, timeControlText(control)]);
  const preset = choice("Clock", [...options, [undefined, "Another…"]], {
    value: USUAL,
    onChange(control) {
      custom.hidden = Boolean(control);
    },
  });
  return {
    element: h("div.form", preset, custom),
    get value() {
      return preset.value ?? fischer(Number(minutes.value) * MINUTE, Number(increment.value));
    },
  };
}

export function ratingRangeFields() {
  const [min, max] = ["Lowest rating", "Highest rating"].map((label) =>
    optionalField(label, { type: "number", min: 0, placeholder: "Any" }),
  );
  return {
    element: sideBySide(min, max),
    get value() {
      return min.value || max.value ? { min: Number(min.value), max: Number(max.value) } : undefined;
    },
  };
}

/**
 * A player's name, which `find` looks up.
 * @param {string} label
 * @param {Parameters<typeof field>[1]} [options]
 */
export function playerField(label, options) {
  const name = field(label, { autocomplete: "off", autocapitalize: "none", ...options });
  return Object.assign(name, { find: async () => (await call("Player/GetPlayer", { name: name.value })).player });
}

/** @param {string} value Of a date or datetime-local input. */
export const timestampOf = (value) => (value ? new Date(value).toISOString() : undefined);
