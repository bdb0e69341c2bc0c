import { seriousFindings } from "./support/axe.js";
import { expect, expectFailedRequests, test } from "./support/fixtures.js";
import { photograph } from "./support/looks.js";
import { populate } from "./support/site.js";

const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 360, height: 740 };
/** The only pages of the tour that should refuse. */
const REFUSALS = { "visitor /nowhere": "Not found", "visitor /messages": "This page needs an account" };

for (const group of ["visitor", "play", "account", "admin"]) {
  test(`every ${group} page loads by its address, fits a phone, and passes axe in light and dark`, async ({
    open,
    server,
  }) => {
    const { admin, pages } = await populate(server);
    const page = await open("/", group === "visitor" ? undefined : admin);
    for (const [name, path] of Object.entries(pages[group])) {
      await page.setViewportSize(DESKTOP);
      await page.emulateMedia({ colorScheme: "light" });
      // The last of its tour, and answered with a 404.
      if (path === "/nowhere") expectFailedRequests(page);
      await page.goto(path);
      const heading = await page.locator("main h1").first().textContent();
      expect
        .soft(heading.match(/Not found|This page .*|For admins only/)?.[0], path)
        .toBe(REFUSALS[`${group} ${path}`]);
      await expect(page.locator(".loading")).toHaveCount(0);
      expect.soft(await seriousFindings(page, {}), path).toEqual([]);
      await photograph(page, `${group}-${name}-desktop`);

      await page.setViewportSize(PHONE);
      await page.emulateMedia({ colorScheme: "dark" });
      expect
        .soft(await seriousFindings(page, { runOnly: ["color-contrast", "link-in-text-block"] }), `${path}, dark`)
        .toEqual([]);
      expect
        .soft(await page.evaluate(() => document.documentElement.scrollWidth), `${path}, width`)
        .toBeLessThanOrEqual(PHONE.width);
      await photograph(page, `${group}-${name}-phone`);
    }
  });
}

test("the first page is under 150 KB, all from this server, under a strict policy", async ({ open, server }) => {
  const page = await open("/");
  const { variants } = await server.call("Rules/ListVariants", {});
  await expect(page.locator(".showcase .board")).toHaveCount(variants.length);
  const loads = await page.evaluate(() =>
    ["navigation", "resource"]
      .flatMap((type) => performance.getEntriesByType(type))
      .map(({ name, transferSize }) => ({ name, transferSize })),
  );
  const bytes = loads.reduce((sum, { transferSize }) => sum + transferSize, 0);
  console.log(`The first page: ${bytes} bytes in ${loads.length} requests`);
  expect(bytes).toBeGreaterThan(10_000);
  expect(bytes).toBeLessThan(150_000);
  expect(loads.filter(({ name }) => !name.startsWith(server.url))).toEqual([]);
  expect((await fetch(server.url)).headers.get("content-security-policy")).toContain(
    "default-src 'none'; script-src 'self';",
  );
});
