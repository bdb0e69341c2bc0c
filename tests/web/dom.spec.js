import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures.js";

test("after a patch, only the new content's listeners run", async ({ open }) => {
  const page = await open("/");
  const outcome = await page.evaluate(async () => {
    const { h, listen, patch } = await import("/assets/ui/dom.js");
    const { button } = await import("/assets/ui/controls.js");
    const ran = [];
    function withListener(name) {
      const element = h("button", "Go");
      listen(element, "click", () => ran.push(name));
      return element;
    }
    const box = h("div");
    const kept = [];
    for (const content of [
      button("Go", () => ran.push("first"), "quiet"),
      button("Go", () => ran.push("second"), "quiet"),
      h("button.quiet", { type: "button" }, "Go"),
      withListener("third"),
      withListener("fourth"),
      h("button", "Go"),
    ]) {
      const before = box.querySelector("button");
      patch(box, h("p", content));
      kept.push(box.querySelector("button") === before);
      box.querySelector("button").click();
      await new Promise((resolve) => setTimeout(resolve));
    }
    return { ran, kept };
  });
  expect(outcome).toEqual({
    ran: ["first", "second", "third", "fourth"],
    kept: [false, true, true, false, false, false],
  });
});

test("no element gets a listener that patch does not know of", () => {
  const assets = new URL("../../crates/web/assets/", import.meta.url);
  const notElements = ["signal", "changes", "tabs", "animation", "NARROW", "worker"];
  const scripts = readdirSync(assets, { recursive: true }).filter(
    (name) => name.endsWith(".js") && name !== "ui/dom.js",
  );
  expect(scripts.length).toBeGreaterThan(50);
  const found = scripts.flatMap((name) =>
    [...readFileSync(new URL(name, assets), "utf8").matchAll(/(\w*)[)\]?]*\.(?:addEventListener\(|on[a-z]+ = )/g)]
      .filter(([, target]) => !notElements.includes(target))
      .map(([code]) => `${name}: ${code}`),
  );
  expect(found).toEqual([]);
});
