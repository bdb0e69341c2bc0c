import axe from "axe-core";

/** What axe-core holds against the page as it stands. */
export async function seriousFindings(page, options = {}) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(
    (settings) => window.axe.run({ resultTypes: ["violations"], ...settings }),
    options,
  );
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
