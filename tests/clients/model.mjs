// Runs a coding agent against a mock model, and prints the requests that the model got as a JSON list.
// The model asks for one shell command, and then ends the turn.
//
// Usage: node model.mjs PORT SHELL_COMMAND HOST [ARGUMENT...]

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const [port, command, host, ...hostArguments] = process.argv.slice(2);
const PATIENCE_MS = 180_000;

/**
 * The events of one reply in the Gemini API.
 * @param {boolean} callsShell
 * @returns {object[]}
 */
function geminiReply(callsShell) {
  const part = callsShell ? { functionCall: { name: "run_shell_command", args: { command } } } : { text: "Done." };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}

/**
 * The events of one reply in OpenAI's Responses API.
 * @param {boolean} callsShell
 * @returns {object[]}
 */
function responsesReply(callsShell) {
  const item = callsShell
    ? { type: "function_call", call_id: "call-1", name: "exec_command", arguments: JSON.stringify({ cmd: command, login: false }) }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
  const response = { id: "response-1", usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } };
  return [
    { type: "response.created", response },
    { type: "response.output_item.done", item },
    { type: "response.completed", response },
  ];
}

/** @type {unknown[]} */
const requests = [];
const server = createServer(async (request, response) => {
  const body = await text(request);
  const isGemini = request.url?.includes(":streamGenerateContent");
  if (!isGemini && request.url !== "/v1/responses") {
    response.writeHead(404).end();
    return;
  }
  requests.push(JSON.parse(body));
  const reply = isGemini ? geminiReply : responsesReply;
  const events = reply(requests.length === 1).map((event) => `data: ${JSON.stringify(event)}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
});
await once(server.listen(Number(port), "127.0.0.1"), "listening");

const agent = spawn(host, hostArguments, { stdio: ["ignore", process.stderr, process.stderr], timeout: PATIENCE_MS });
const [status] = await once(agent, "exit");
server.close();
server.closeAllConnections();
console.log(JSON.stringify(requests));
process.exitCode = status ?? 1;
