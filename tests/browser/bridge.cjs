// Drives the host bridge from headless Chromium, as a writing app would.
// Usage: INKDEX=<binary> CHROMIUM=<browser> node bridge.cjs <scratch folder>

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const readline = require("node:readline");
const { chromium } = require("playwright-core");

/** Serves an empty page on loopback, and returns its origin. */
async function serveApp() {
  const server = http.createServer((_, response) => response.end("<!doctype html><title>App</title>"));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

/** Runs in the page: the whole job of a writing app. */
async function useBridge({ url, code, chapters }) {
  let token;
  const send = async (method, route, body) => {
    const headers = { "Content-Type": "application/json" };
    if (token) headers.Authorization = `Bearer ${token}`;
    const response = await fetch(url + route, { method, headers, body: JSON.stringify(body) });
    const reply = await response.json();
    if (!reply.ok) throw new Error(JSON.stringify(reply));
    return reply.data;
  };
  const sha256 = async (text) => {
    const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
    return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
  };
  const project = "/v1/projects/novel:1";
  const tool = (name, args) => send("POST", `${project}/${name}`, { protocolVersion: 1, arguments: args });

  ({ token } = await send("POST", "/v1/pair", { pairingCode: code }));
  const documents = [];
  for (const [relativePath, content] of chapters) {
    documents.push({ relativePath, category: "chapter", sha256: await sha256(content), content });
  }
  const hashed = documents.map(({ content, ...entry }) => entry);
  const uploaded = await send("POST", `${project}/snapshot`, {
    protocolVersion: 1,
    pluginId: "storyforge",
    hostProjectId: "novel:1",
    documents: documents.map((entry) => ({ ...entry, mediaType: "text/markdown" })),
    chapters: chapters.map((_, index) => ({ chapterKey: `n:${index + 1}`, ordinal: index + 1 })),
    claimedSnapshotHash: await sha256(JSON.stringify({ protocolVersion: 1, documents: hashed })),
  });
  const explored = await tool("explore", { operation: "quote", query: "rye bread" });
  const packet = await tool("context", { query: "Who stole the ledger?", budgetTokens: 600 });
  const deleted = await send("DELETE", `${project}/derived-data`);
  return { uploaded, explored, packet, deleted };
}

async function main(root) {
  const [allowed, other] = [await serveApp(), await serveApp()];
  const args = ["bridge", "--root", root, "--port", "0", "--host-origin", allowed];
  // The bridge stops when this process ends, since its input closes.
  const bridge = spawn(process.env.INKDEX, args, { stdio: ["pipe", "inherit", "pipe"] });
  const log = readline.createInterface(bridge.stderr)[Symbol.asyncIterator]();
  const [url] = (await log.next()).value.match(/http:\S+/);
  const [, code] = (await log.next()).value.match(/pairing code: (\S+)/);
  const book = path.join(__dirname, "../../fixtures/tide-ledger");
  const names = fs.readdirSync(book).filter((name) => name.endsWith(".md")).sort();
  const chapters = names.map((name) => [`正文/${name}`, fs.readFileSync(path.join(book, name), "utf8")]);

  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
  try {
    const page = await browser.newPage();
    await page.goto(other);
    await assert.rejects(page.evaluate(useBridge, { url, code, chapters }), /Failed to fetch/);

    // The code still works, so the refused page got nowhere with it.
    await page.goto(allowed);
    const { uploaded, explored, packet, deleted } = await page.evaluate(useBridge, { url, code, chapters });
    assert.equal(uploaded.outcome, "activated");
    assert.equal(explored.data.results[0].evidence.relativePath, "source/正文/02-the-inspector.md");
    assert.ok(packet.data.blocks.some((block) => block.evidence.excerpt.includes("I stole")));
    assert.ok(packet.data.usedTokens <= 600);
    assert.equal(deleted.bindingState, "empty");
    assert.deepEqual(fs.readdirSync(path.join(root, "projects")), []);
    console.log("Chromium and the bridge: passed");
  } finally {
    await browser.close();
    bridge.stdin.end();
  }
}

main(process.argv[2]);
