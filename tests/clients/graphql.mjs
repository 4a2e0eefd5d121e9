// node graphql.mjs QUERY…: fails unless each is valid in GitHub's schema.
import assert from "node:assert/strict";
import { validate } from "@octokit/graphql-schema";

assert.notDeepEqual(validate("query { viewer { nothing } }"), []);
for (const query of process.argv.slice(2)) assert.deepEqual(validate(query), []);
