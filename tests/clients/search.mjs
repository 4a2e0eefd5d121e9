// node search.mjs SITE QUERIES: prints the hits that a built site's search gives for each query in a JSON array.
import { readFile, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [site, queries] = process.argv.slice(2);
// Node's own `fetch` reads no files, and takes the site's scripts for modules only if told.
globalThis.fetch = async (url) => new Response(await readFile(new URL(url)));
await writeFile(join(site, "package.json"), '{"type": "module"}');
const versionedFolder = async (parent) => {
  const children = await readdir(join(site, parent), { withFileTypes: true });
  return join(site, parent, children.find((child) => child.isDirectory()).name);
};
const { search, useData } = await import(pathToFileURL(join(await versionedFolder("assets"), "search.js")));
useData(pathToFileURL(await versionedFolder("search")));

const answers = [];
for (const query of JSON.parse(await readFile(queries, "utf8"))) {
  const { hits } = await search(query, 5);
  answers.push(hits.map(({ entry, strong, line }) => ({ id: entry.id, strong_line: strong ? line.number : null })));
}
console.log(JSON.stringify(answers));
