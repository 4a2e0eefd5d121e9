// node browser.mjs FOLDER: drives the sites that tests/it/site.rs built, each under a sub-path.
// With SCREENSHOTS set to a folder, it also saves pictures there.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

const folder = process.argv[2];
const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const server = createServer((request, response) => {
  const file = join(folder, new URL(request.url, "http://127.0.0.1").pathname);
  response.writeHead(existsSync(file) ? 200 : 404, { "content-type": types[extname(file)] ?? "application/json" });
  response.end(existsSync(file) ? readFileSync(file) : "");
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
const base = `http://127.0.0.1:${server.address().port}`;

const executablePath = process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map((bin) => join(bin, "chromium")).find(existsSync);
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const problems = [];
async function open(path, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 720 }, ...options });
  page.on("dialog", () => problems.push("a script ran"));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url().startsWith(base) || problems.push(request.url()));
  await page.goto(`${base}/${path}`);
  return page;
}
const picture = (page, name, fullPage = true) => process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage });

// Paste an error, open the hit by keyboard, and follow the chain back and forth.
let page = await open("own/index.html");
await page.fill("#query", "file:///srv/app/build.mjs:4\nconst out = join(__dirname, 'dist');\nReferenceError: __dirname is not defined in ES module scope\n    at ModuleJob.run (node:internal/modules/esm/module_job:234:25)");
await page.waitForSelector("#results .strong");
await picture(page, "search", false);
await page.keyboard.press("Tab");
await Promise.all([page.waitForURL(/\/p\//), page.keyboard.press("Enter")]);
assert.match(await page.textContent("h1"), /use import\.meta\.dirname/);
await page.click(".chain a >> nth=0");
await page.waitForSelector(".banner:has-text('Superseded')");
await picture(page, "entry");
await page.click(".banner a");
await page.waitForSelector("h1:has-text('use import.meta.dirname')");

// On a phone, in the dark, without JavaScript.
const phone = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };
page = await open("corpus/index.html", { ...phone, javaScriptEnabled: false });
await page.click(".names a:has-text('shell')");
await page.click(".entries li:has(.danger) a >> nth=0");
await page.waitForSelector(".banner.danger");
page = await open(new URL(page.url()).pathname.slice(1), phone);
await picture(page, "phone");
assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

// A whole log shows the line that matched.
page = await open("own/index.html");
await page.fill("#query", `${"Compiling a crate\n".repeat(500)}deploy.sh: 4: [[: not found\nProcess completed with exit code 127.`);
await page.waitForSelector("#results .strong samp:has-text('Line 501: deploy.sh: 4: [[: not found')");

// Script in any field stays text.
page = await open("awkward/index.html");
await page.fill("#query", "E0002");
await page.click("#results a:has-text('<script>')");
await page.waitForSelector(".fix:has-text('<script>alert(1)</script>')");
assert.equal(await page.locator("main script, main img").count(), 0);



assert.deepEqual(problems, []);
await browser.close();
server.close();
