// `tell.ts node|chromium SETTING` runs the story there, and prints what it saw.
import { build } from "esbuild";
import { type Setting, story } from "./story.js";

async function inChromium(setting: Setting) {
  const { chromium } = await import("playwright-core");
  const bundle = await build({ entryPoints: ["story.ts"], bundle: true, globalName: "bundled", write: false });
  const args = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
  ];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
  try {
    const page = await browser.newPage();
    await page.goto(setting.controlUrl); // Its origin is not the server's.
    await page.addScriptTag({ content: bundle.outputFiles[0]?.text });
    return await page.evaluate(`bundled.story(${JSON.stringify(setting)})`);
  } finally {
    await browser.close();
  }
}

const [place, setting = ""] = process.argv.slice(2);
console.log(JSON.stringify(await (place === "chromium" ? inChromium : story)(JSON.parse(setting))));
