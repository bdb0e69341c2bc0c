// Fields that several forms share.
import { call } from "../api/call.js";
import { variantInfo, variantOptions } from "../variants.js";
import { h, listen } from "./dom.js";
import { checkbox, choice, field, keepInOrder, optionalField, sideBySide } from "./form.js";
import { DAY, HOUR, isSlow, MINUTE, timeControlText } from "./format.js";

/**
 * @param {string | null} [key]
 * @param {(variant: Api.Variant) => unknown} [onChange]
 */
export function variantChoice(key, onChange) {
  const { variant } = variantInfo(key);
  return choice("Game", variantOptions(variant), { value: variant, onChange });
}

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
  fischer: { initial: `${initial}s`, increment: `${increment}s` },
});

const LONGEST_CLOCK = 30 * DAY;
const HIGHEST_RATING = 10_000;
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
const BOT_PRESETS = [
  fischer(10, 0.1),
  fischer(30, 0.3),
  fischer(MINUTE, 0.6),
  fischer(3 * MINUTE, 2),
  perMove(5),
  perMove(HOUR),
  perMove(DAY),
];

/**
 * @param {string} label
 * @param {number} value
 * @param {number} min
 * @param {number} [max]
 */
export const numberField = (label, value, min, max) => field(label, { type: "number", value, min, max });

/**
 * @param {Api.TimeControl[]} presets
 * @param {Api.TimeControl} usual
 * @param {HTMLElement} customFields For any other clock.
 * @param {() => Api.TimeControl} readCustom
 */
function presetClockChoice(presets, usual, customFields, readCustom) {
  /** @type {[Api.TimeControl | undefined, string][]} */
  const options = presets.map((control) => [control, timeControlText(control)]);
  const element = h("div.form");
  const preset = choice("Clock", [...options, [undefined, "Another…"]], {
    value: usual,
    // Not just hidden, or a bad value in them would stop the form without a word.
    onChange: (control) => (control ? customFields.remove() : element.append(customFields)),
  });
  element.append(preset.element);
  return {
    element,
    get value() {
      return preset.value ?? readCustom();
    },
  };
}

/**
 * Adds the choice of a pause on weekends, for as long as the clock is a slow one.
 * @param {{ element: HTMLElement, value: Api.TimeControl }} clock
 */
export function withWeekendChoice(clock) {
  const weekends = checkbox("Weekends off: the clocks stop on Saturday and Sunday (UTC)");
  function fitToClock() {
    weekends.element.hidden = !isSlow(clock.value);
  }
  listen(clock.element, "input", fitToClock);
  fitToClock();
  return {
    element: h("div.form", clock, weekends),
    /** @returns {Api.TimeControl} */
    get value() {
      return weekends.value && isSlow(clock.value) ? { ...clock.value, pauseOnWeekends: true } : clock.value;
    },
  };
}

export function clockChoice() {
  const minutes = numberField("Minutes each", 15, 1, LONGEST_CLOCK / MINUTE);
  const increment = numberField("Seconds added a move", 10, 0, LONGEST_CLOCK);
  const readCustom = () => fischer(Number(minutes.value) * MINUTE, Number(increment.value));
  return withWeekendChoice(presetClockChoice(PRESETS, USUAL, sideBySide(minutes, increment), readCustom));
}

/** In tenths of a second, which only games between bots may have. */
export function botClockChoice() {
  const seconds = field("Seconds each", { type: "number", value: 20, min: 5, max: LONGEST_CLOCK, step: 0.1 });
  const increment = field("Seconds added a move", {
    type: "number",
    value: 0.2,
    min: 0,
    max: LONGEST_CLOCK,
    step: 0.1,
  });
  return presetClockChoice(BOT_PRESETS, BOT_PRESETS[0], sideBySide(seconds, increment), () =>
    fischer(Number(seconds.value), Number(increment.value)),
  );
}

export function ratingRangeFields() {
  const [min, max] = ["Lowest rating", "Highest rating"].map((label) =>
    optionalField(label, { type: "number", min: 0, max: HIGHEST_RATING, placeholder: "Any" }),
  );
  keepInOrder(min, max, "The lowest rating cannot be above the highest.");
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
  return Object.assign(name, {
    find: async () => (await call("Player/GetPlayer", { name: name.value.trim() })).player,
  });
}

/** @param {string} value Of a date or datetime-local input. */
export const timestampOf = (value) => (value ? new Date(value).toISOString() : undefined);
