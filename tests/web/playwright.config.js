import { CHROMIUM, FIREFOX } from "./support/browsers.js";

const launchOptions = process.env.FIREFOX ? FIREFOX : CHROMIUM;
if (!process.env.TURNSTONE || !launchOptions.executablePath) throw new Error("Start these tests with tests/web/run.");

// This file imports no Playwright, since Firefox needs another version of it.
export default {
  tsconfig: process.env.FIREFOX && "firefox/tsconfig.json",
  outputDir: "results",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: process.env.FIREFOX ? 360_000 : 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    actionTimeout: 20_000,
    locale: "en-GB",
    viewport: { width: 1280, height: 800 },
    browserName: process.env.FIREFOX ? "firefox" : "chromium",
    launchOptions,
  },
};
