// A server for the sites in a folder, a browser to look at them, and the checks that every page must pass.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const folder = process.argv[2];

/** The site that is served under each name, where it is another than the folder of that name. */
export const deployed = new Map();
/** The address of each request that the server got. */
export const requests = [];

const server = createServer((request, response) => {
  requests.push(request.url);
  const [, name, ...path] = new URL(request.url, "http://127.0.0.1").pathname.split("/");
  const site = join(folder, deployed.get(name) ?? name);
  const isFound = existsSync(join(site, ...path));
  const file = isFound ? join(site, ...path) : join(site, "404.html");
  response.writeHead(isFound ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "application/json" });
  response.end(existsSync(file) ? readFileSync(file) : "");
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
const base = `http://127.0.0.1:${server.address().port}`;

const executablePath = process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map((bin) => join(bin, "chromium")).find(existsSync);
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const problems = [];

/** A tab that notes errors, scripts of an entry's, and requests to anywhere else. */
export async function newTab(options) {
  const page = await browser.newPage({ baseURL: base, permissions: ["clipboard-read", "clipboard-write"], ...options });
  page.setDefaultTimeout(20_000);
  page.on("dialog", () => problems.push("a script ran"));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => {
    const isMeant = message.text().includes("404") && /\/search\/|\/gone/.test(message.location().url);
    if (message.type() === "error" && !isMeant) problems.push(message.text());
  });
  page.on("request", (request) => request.url().startsWith(base) || problems.push(request.url()));
  return page;
}

/** Checks that the page fits its window and is accessible, light and dark. With SCREENSHOTS set to a folder, saves a picture there. */
export async function inspect(page, name) {
  const { width } = page.viewportSize();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, `${name} is too wide`);
  await page.evaluate(axe.source);
  for (const [colorScheme, options] of [["dark", { runOnly: ["color-contrast", "link-in-text-block"] }], ["light", {}]]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate((chosen) => window.axe.run({ ...chosen, resultTypes: ["violations"], preload: false }), options);
    problems.push(...violations.map(({ id, nodes }) => `${name}, ${width}, ${colorScheme}: ${id} at ${nodes[0].html}`));
  }
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${width}.png`), fullPage: true });
}

/** Closes everything, and fails if any problem was noted. */
export async function finish() {
  await browser.close();
  server.close();
  assert.deepEqual(problems, []);
}
