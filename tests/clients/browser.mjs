// node browser.mjs FOLDER: drives the sites that tests/it/site/browser.rs built, each under a sub-path, wide and narrow.
import assert from "node:assert/strict";
import { deployed, finish, inspect, newTab, requests } from "./browser-support.mjs";

const KNOWN = "file:///srv/app/build.mjs:4\nconst out = join(__dirname, 'dist');\nReferenceError: __dirname is not defined in ES module scope\n    at ModuleJob.run (node:internal/modules/esm/module_job:234:25)";
const UNKNOWN = "FrobnicatorError: the module quux refused its file";
const NOISE = `Compiling a crate ${"of some length ".repeat(6)}\n`;

/** Pastes a text into the search of a site. */
async function paste(page, site, text) {
  await page.goto(`/${site}/index.html`);
  await page.locator("#query").evaluate((field, value) => {
    field.value = value;
    field.dispatchEvent(new Event("input"));
  }, text);
  await page.waitForURL(/#q=/);
}

async function copyByKeyboard(page, selector) {
  await page.focus(selector);
  await page.keyboard.press("Enter");
  await page.waitForSelector(`${selector}:text-is('Copied')`);
  return page.evaluate(() => navigator.clipboard.readText());
}

async function aSearchSurvivesReloadAndBack(page) {
  await paste(page, "own", KNOWN);
  await page.reload();
  await page.waitForSelector("#results .strong samp:has-text('Line 3: ReferenceError')");
  assert.equal(await page.locator("#report .primary:visible, #guesses:visible").count(), 0);
  assert.equal(await page.textContent("#report-start"), "Not your problem? Report this");
  await inspect(page, "search");
  await page.focus("#query");
  await page.keyboard.press("Tab");
  await Promise.all([page.waitForURL(/\/p\//), page.keyboard.press("Enter")]);
  assert.match(await page.textContent("h1"), /use import\.meta\.dirname/);
  await inspect(page, "entry");
  await page.goBack();
  const { y } = await page.locator("#results .strong").first().boundingBox();
  assert.ok(y >= 0 && y < page.viewportSize().height, `the hit is out of sight, at ${y}`);
  assert.equal(await page.inputValue("#query"), KNOWN);
  assert.ok(!requests.some((address) => address.includes("dirname")));
}

async function aWholeLogIsReadAndShared(page) {
  const log = `${NOISE.repeat(2500)}deploy.sh: 4: [[: not found\nProcess completed with exit code 127.`;
  await paste(page, "own", log);
  await page.reload();
  await page.waitForSelector("#results .strong samp:has-text('Line 2501: deploy.sh: 4: [[: not found')");
  const shared = page.url();
  assert.ok(log.length > 262_144 && shared.length < 3100);
  await page.goto("about:blank");
  await page.goto(shared);
  await page.waitForSelector("#results .strong samp:has-text('[[: not found')");
}

async function anUnknownErrorIsReportedAfterAPreview(page) {
  const secrets = `in /home/carol/app and C:\\Users\\Carol Doe\\app\nDB_PASSWORD=hunter2 ghp_${"a1".repeat(18)} https://me:hunter2@example.com`;
  await paste(page, "own", `${NOISE.repeat(100)}${secrets}\n${UNKNOWN}`);
  assert.equal(await page.textContent("#verdict"), "Nothing known matches.");
  assert.equal(await page.isVisible("#guesses a"), false);
  assert.equal(await page.getAttribute("#report-send", "href"), null);
  await page.click("text=Report this");
  const shown = await page.inputValue("#report-text");
  assert.ok(shown.includes(UNKNOWN) && shown.includes("in ~/app and ~\\app"), shown);
  assert.doesNotMatch(shown + page.url(), /carol|hunter2|ghp_/i);
  await inspect(page, "report");

  const sent = async () => Object.fromEntries(new URL(await page.getAttribute("#report-send", "href")).searchParams);
  assert.deepEqual(await sent(), { template: "pitfall-error.yml", title: UNKNOWN, error: shown });
  await page.fill("#report-text", "Edited & short");
  assert.equal((await sent()).error, "Edited & short");
  await page.fill("#report-text", "é".repeat(2000));
  assert.equal(await page.getAttribute("#report-send", "href"), null);
  assert.match(await page.textContent("#report-problem"), /too long/);
}

async function aReportThatIsCutHoldsNoHomeOrPartOfAKey(page) {
  const key = `${"q7Zr2LmX9vKd4TbW".repeat(4)}\n`.repeat(3) + "Hs3F9gJ=\n-----END " + "PRIVATE KEY-----";
  const error = `error: cannot frobnicate /home/carol/app ${"because of this and that ".repeat(20)}`;
  await paste(page, "own", `${NOISE.repeat(100)}${key}\n${error}`);
  await page.click("text=Report this");
  const shown = await page.inputValue("#report-text");
  assert.match(shown, /\[masked\]\nerror: cannot frobnicate ~\/app/);
  assert.doesNotMatch(shown + await page.getAttribute("#report-send", "href"), /carol|q7Zr|Hs3F/);
}

async function aRepositoryWithoutTheFormGetsAPlainIssue(page) {
  await paste(page, "markdown", UNKNOWN);
  await page.click("text=Report this");
  const body = new URL(await page.getAttribute("#report-send", "href")).searchParams.get("body");
  assert.equal(body, `### The error, as it was printed\n\n\`\`\`text\n${UNKNOWN}\n\`\`\``);
}

async function partOfAWordGivesGuesses(page) {
  await paste(page, "own", "__dirn");
  assert.match(await page.innerText("#guesses li"), /^Guess: .*dirname/);
  assert.equal(await page.locator("#results li").count(), 0);
  await inspect(page, "guesses");
}

async function anEntryShowsItsEvidenceAndCanBeCopied(page) {
  await paste(page, "markdown", "E0001");
  await page.click("main a[href^='p/'] >> visible=true");
  await page.waitForSelector(".evidence:has-text('Confirmed by hubot, octocat'):has-text('in a sandbox')");
  await page.waitForSelector(".fix > .copy");
  assert.deepEqual(await page.locator(".feedback a").allTextContents(), ["This worked", "This is wrong", "Edit"]);
  assert.deepEqual(await page.locator("figcaption b").allTextContents(), ["Setup", "Fails", "Works"]);
  await inspect(page, "markdown");
  assert.equal(await copyByKeyboard(page, ".fix > .copy"), "Run git fetch --unshallow first.");
  assert.equal(await copyByKeyboard(page, ".typed .copy"), "git fetch --unshallow");
  assert.equal(await copyByKeyboard(page, "figure:has-text('Works') .copy"), "cat a");
  await page.click("a:text-is('below')");
  assert.equal(await page.getAttribute(":target", "id"), "user-content-try-it-1");
}

async function aRedeployIsNoticed(page) {
  await page.goto("/markdown/index.html");
  deployed.set("markdown", "own");
  await page.fill("#query", KNOWN);
  await page.waitForSelector("#verdict:has-text('The site has changed')");
  await page.click("#reload");
  await page.waitForSelector("#results .strong:has-text('dirname')");
  deployed.clear();
}

async function tagsAreFilteredAndWrongAddressesLeadHome(page) {
  await page.goto("/own/p/gone.html");
  await inspect(page, "404");
  assert.ok((await page.locator("header a:text('Tags')").boundingBox()).height >= 44);
  await page.click("header a:text('Tags')");
  await page.fill("#filter input", "PYTH");
  const names = await page.locator(".names li:visible").allTextContents();
  assert.ok(names.length > 0 && names.every((name) => name.includes("pyth")), String(names));
  await inspect(page, "tags");
}

async function scriptInAnyFieldStaysText(page) {
  await paste(page, "awkward", "E0002");
  await page.click("main a:has-text('<script>') >> visible=true");
  await page.waitForSelector(".fix:has-text('<script>alert(1)</script>')");
  assert.equal(await page.locator("main script, main img").count(), 0);
  await page.click(".chain a >> nth=0");
  await page.waitForSelector(".banner:has-text('Superseded')");
  await page.waitForSelector(".unseen", { state: "attached" });
  assert.equal(await page.textContent(".fix h2"), "Former fix, no longer advised");
  assert.equal(await page.locator(".fix .copy").count(), 0);
  await inspect(page, "superseded");
}

async function aLongLineWithoutSpacesKeepsItsStart(page) {
  await paste(page, "own", `错误：${"找不到文件".repeat(400)}`);
  await page.click("text=Report this");
  assert.match(await page.inputValue("#report-text"), /^错误：找不到文件找/);
}

async function backLeavesTheGuessesOpen(page) {
  await paste(page, "own", UNKNOWN);
  await page.click("#guesses summary");
  await Promise.all([page.waitForURL(/\/p\//), page.click("#guesses a >> nth=0")]);
  await page.goBack();
  await page.waitForSelector("#guesses a");
}

for (const width of [1100, 360]) {
  const page = await newTab({ viewport: { width, height: 720 } });
  await aSearchSurvivesReloadAndBack(page);
  await aWholeLogIsReadAndShared(page);
  await anUnknownErrorIsReportedAfterAPreview(page);
  await aReportThatIsCutHoldsNoHomeOrPartOfAKey(page);
  await aRepositoryWithoutTheFormGetsAPlainIssue(page);
  await partOfAWordGivesGuesses(page);
  await aLongLineWithoutSpacesKeepsItsStart(page);
  await backLeavesTheGuessesOpen(page);
  await anEntryShowsItsEvidenceAndCanBeCopied(page);
  await aRedeployIsNoticed(page);
  await tagsAreFilteredAndWrongAddressesLeadHome(page);
  await scriptInAnyFieldStaysText(page);
  await page.close();
}

// Without JavaScript, and without a repository.
const page = await newTab({ viewport: { width: 360, height: 720 }, javaScriptEnabled: false });
await page.goto("/corpus/index.html");
await page.click(".names a:has-text('shell')");
await page.click(".entries li:has(.danger) a >> nth=0");
await page.waitForSelector(".banner.danger");
assert.equal(await page.locator(".feedback").count(), 0);

await finish();
