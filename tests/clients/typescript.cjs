// Does the jobs of jobs.json with the official TypeScript SDK: its first major version, or its second
// in either era. The SDK checks each reply against the protocol and the tool's output schema.
//   node typescript.cjs v1|legacy|modern URL|COMMAND...
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { jobs } = require("./jobs.json");

const [flavour, command, ...args] = process.argv.slice(2);
const modules = flavour === "v1"
  ? ["sdk/client/index.js", "sdk/client/stdio.js", "sdk/client/streamableHttp.js"]
  : ["client", "client/stdio"];
const sdk = Object.assign({}, ...modules.map((name) => require(`@modelcontextprotocol/${name}`)));

const at = (value, path) => path.split(".").reduce((inner, key) => inner[key], value);

async function perform(client, { tool, prompt, resource, file, append, arguments: given }) {
  if (prompt) return client.getPrompt({ name: prompt, arguments: given });
  if (resource) return client.readResource({ uri: resource });
  if (file) return fs.appendFileSync(`${process.env.WORKS}/${file}`, append);
  const { structuredContent: reply, isError } = await client.callTool({ name: tool, arguments: given });
  const body = reply.result ?? reply;
  assert.equal(isError, "error" in body);
  return body.data ?? body;
}

async function main() {
  const requestInit = { headers: { Authorization: `Bearer ${process.env.INKDEX_TOKEN}` } };
  const mode = flavour === "modern" ? { pin: "2026-07-28" } : "legacy";
  const client = new sdk.Client({ name: "jobs", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(command.startsWith("http:")
    ? new sdk.StreamableHTTPClientTransport(new URL(command), { requestInit })
    : new sdk.StdioClientTransport({ command, args, env: process.env }));
  const steps = Object.values(jobs).flat();
  const listed = (await client.listTools()).tools.map((tool) => tool.name);
  assert.deepEqual(new Set(steps.flatMap((step) => step.tool ?? [])), new Set(listed));

  const kept = {};
  for (const written of steps) {
    const step = JSON.parse(JSON.stringify(written).replace(/"\$(\w+)"/g, (_, name) => JSON.stringify(kept[name])));
    const reply = await perform(client, step);
    const about = `${JSON.stringify(step)}\n${JSON.stringify(reply)}`;
    for (const [path, value] of Object.entries(step.is ?? {})) assert.deepEqual(at(reply, path), value, about);
    for (const text of step.has ?? []) assert.ok(JSON.stringify(reply).includes(text), about);
    for (const text of step.lacks ?? []) assert.ok(!JSON.stringify(reply).includes(text), about);
    for (const [name, path] of Object.entries(step.keep ?? {})) kept[name] = at(reply, path);
  }
  await client.close();
}

main();
