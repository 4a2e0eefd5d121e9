// node emulator.mjs PORT: an independent GitHub on loopback, with one repository.
import { createEmulator } from "emulate";

const port = Number(process.argv[2]);
await createEmulator({
  service: "github",
  port,
  hostname: "127.0.0.1",
  baseUrl: `http://127.0.0.1:${port}`,
  seed: {
    tokens: { "maintainer-token": { login: "maintainer", scopes: ["repo", "user"] } },
    github: { users: [{ login: "maintainer" }], repos: [{ owner: "maintainer", name: "registry", auto_init: true }] },
  },
});
