// Starts the server of an unpacked MCPB bundle as a host would, for each way to fill in its settings.
//   node bundle.cjs BUNDLE FOLDER
const assert = require("node:assert/strict");
const { getMcpConfigForManifest } = require("@anthropic-ai/mcpb");
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

async function main(extensionPath, folder) {
  const manifest = require(`${extensionPath}/manifest.json`);
  for (const [userConfig, expected] of [
    [{ roots: [folder] }, ["writing_resolve"]],
    [{ wiki: folder }, ["get_note"]],
    [{ roots: [folder], wiki: folder, author: "crew" }, ["get_note", "writing_resolve"]],
  ]) {
    const launch = await getMcpConfigForManifest({ manifest, extensionPath, userConfig, pathSeparator: "/" });
    const client = new Client({ name: "bundle", version: "1" });
    await client.connect(new StdioClientTransport({ ...launch, env: { ...process.env, ...launch.env } }));
    const names = (await client.listTools()).tools.map((tool) => tool.name);
    await client.close();
    assert.deepEqual(["get_note", "writing_resolve"].filter((name) => names.includes(name)), expected);
  }
}

main(...process.argv.slice(2));
