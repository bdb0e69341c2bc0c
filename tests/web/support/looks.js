import { seriousFindings } from "./axe.js";
import { expect } from "./fixtures.js";

const PHONE = { width: 360, height: 740 };

export async function photograph(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: `${folder}/${name}.png`, fullPage: true });
}

/** For a state that no address leads to: it must fit a phone, and pass axe. */
export async function checkLooks(page, name) {
  const size = page.viewportSize();
  await photograph(page, `${name}-desktop`);
  await page.setViewportSize(PHONE);
  expect.soft(await seriousFindings(page), name).toEqual([]);
  expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), name).toBeLessThanOrEqual(PHONE.width);
  await photograph(page, `${name}-phone`);
  await page.setViewportSize(size);
}
