// The site's settings that need more than a plain field.
import { call } from "../../api/call.js";
import { setAccent } from "../../ui/accent.js";
import { button, row } from "../../ui/controls.js";
import { fill, h, listen } from "../../ui/dom.js";
import { clockChoice } from "../../ui/fields.js";
import { checkbox, checkboxes, field } from "../../ui/form.js";
import { timeControlText } from "../../ui/format.js";
import { variants } from "../../variants.js";

/** The light shade of `--usual-accent` in base.css. */
const USUAL_ACCENT = "#1d6158";
const MOST_CLOCKS = 12;

/** @param {string | undefined} stored */
export function accentField(stored) {
  let color = stored ?? "";
  const picker = field("Accent colour", {
    type: "color",
    value: color || USUAL_ACCENT,
    hint: "For links and buttons. It is made darker or lighter where it would be hard to read.",
  });
  const samples = h(
    "div.accent-samples",
    { "aria-hidden": "true" },
    ["light", "dark"].map((scheme) =>
      h("div", { "data-scheme": scheme }, h("u", "A link"), h("span.button.primary", "A button")),
    ),
  );
  /** @param {string} chosen */
  function choose(chosen) {
    color = chosen;
    picker.value = chosen || USUAL_ACCENT;
    reset.hidden = !chosen;
    setAccent(samples, chosen);
  }
  const reset = button("Use the usual colour", () => choose(""));
  listen(picker.control, "input", () => choose(picker.value));
  choose(color);
  return {
    element: h("div.form", picker, samples, row(reset)),
    get value() {
      return color;
    },
  };
}

/** @param {Api.Variant[] | undefined} stored None means all. */
export function gamesField(stored) {
  const some = checkboxes(
    "Games offered",
    variants.map(({ variant, name }) => [variant, name]),
    stored ?? variants.map(({ variant }) => variant),
  );
  const all = checkbox("Offer every game, including those of later releases", !stored, (checked) => {
    some.element.hidden = checked;
  });
  some.element.hidden = all.value;
  return {
    element: h("div.form", all, some, h("small", "Running games go on, and old ones can still be seen.")),
    get value() {
      if (all.value) return [];
      if (!some.value.length) throw new Error("Offer at least one game.");
      return some.value;
    },
  };
}

/** The clocks that auto-match has now, which the settings need not name if they are the usual ones. */
async function clocksInUse() {
  const { pools = [] } = await call("Matchmaking/ListPools", {});
  return [...new Map(pools.map(({ timeControl = {} }) => [timeControlText(timeControl), timeControl])).values()];
}

/** @param {Api.TimeControl[] | undefined} stored */
export async function clocksField(stored) {
  let clocks = stored ?? (await clocksInUse());
  const list = h("div", { "aria-live": "polite" });
  const another = clockChoice();
  const adder = h("div.form", another, row(button("Add this clock", add)));

  /** @param {Api.TimeControl[]} next */
  function show(next) {
    clocks = next;
    adder.hidden = clocks.length >= MOST_CLOCKS;
    const items = clocks.map((clock) =>
      h(
        "li",
        h("span", timeControlText(clock)),
        button(["Remove", h("span.unseen", ` ${timeControlText(clock)}`)], () =>
          show(clocks.filter((each) => each !== clock)),
        ),
      ),
    );
    fill(list, items.length ? h("ul.items.compact", items) : h("p.muted", "With none, auto-match has its usual five."));
  }
  function add() {
    if (![...adder.querySelectorAll("input")].every((input) => input.reportValidity())) return;
    const clock = another.value;
    if (!clocks.some((each) => timeControlText(each) === timeControlText(clock))) show([...clocks, clock]);
  }
  show(clocks);
  return {
    element: h("div.form", h("fieldset", h("legend", `Auto-match’s clocks, up to ${MOST_CLOCKS}`), list), adder),
    get value() {
      return clocks;
    },
  };
}
