// Uses reports in headless Chromium: by keyboard at a desktop's size, and by touch at a phone's.
// Usage: INKDEX=<binary> CHROMIUM=<browser> node report.cjs <scratch folder> [works...]
// With no work named, it takes invented ones.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const DESKTOP = { viewport: { width: 1280, height: 800 } };
const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };
/** The least width and height of what a finger must hit, as in WCAG 2.2. */
const LEAST_TARGET = 24;
const LONG_NAME = "Wilhelmina Featherstonehaugh-Cholmondeley";
const LONG_HOOK = "Who has been ringing the drowned chapel's bell at every spring tide since the wreck";

/** Writes `files` into a new folder, and returns it. */
function folder(name, files) {
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(name, file)), { recursive: true });
    fs.writeFileSync(path.join(name, file), text);
  }
  return name;
}

/** 140 chapters, so that columns are merged. Jonas Reed is away from chapter 41 to 100. */
function longNovel(root) {
  const chapter = (number) => {
    const reply = number > 40 && number <= 100 ? "Nobody answered." : `"It is," said Jonas Reed.`;
    return `# Chapter ${number}\n\n"Day ${number} is wet," said ${LONG_NAME}.\n\n${reply}\n\n`;
  };
  return folder(path.join(root, "novel"), {
    "book.md": Array.from({ length: 140 }, (_, index) => chapter(index + 1)).join(""),
    "characters.md": `# Characters\n\n## ${LONG_NAME}\n\nThe keeper.\n\n## Jonas Reed\n\nThe pilot.\n`,
    "hooks.md": `| Hook | Planted | Status |\n|---|---|---|\n| ${LONG_HOOK} | 3 | open |\n`,
  });
}

function vault(root) {
  return folder(path.join(root, "vault"), {
    "port.md": `---\ntitle: ${LONG_HOOK}\n---\n\n[[tide#Neaps]] and [[Old Pier]]\n`,
    "tide.md": "# Tide\n\n## Springs\n\n[[port]]\n",
  });
}

/** Runs in the page: the text of each label that is cut off or lies outside the page. */
function cutLabels() {
  const labels = [...document.querySelectorAll(".name, .node span")].filter((it) => it.checkVisibility());
  const isCut = (label) => {
    const { left, right } = label.getBoundingClientRect();
    return label.scrollWidth > label.clientWidth + 1 || left < 0 || right > innerWidth;
  };
  return labels.filter(isCut).map((label) => label.textContent);
}

/** Runs in the page: the buttons that are smaller than `least` either way. */
function smallTargets(least) {
  const isSmall = (button) => {
    const { width, height } = button.getBoundingClientRect();
    return button.checkVisibility() && Math.min(width, height) < least;
  };
  return [...document.querySelectorAll("button")].filter(isSmall).map((it) => it.outerHTML).slice(0, 3);
}

const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);
/** Whether the element is what shows at its own centre. */
const isOnTop = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

async function byKeyboard(page) {
  const panel = page.locator("aside:popover-open");
  for (const skip of await page.locator(".skip").all()) {
    const chart = skip.locator("xpath=following-sibling::*[1]");
    const mark = chart.locator("button:not([tabindex])").first();
    await skip.focus();
    assert.ok(await isOnTop(skip), "the link that skips a chart shows when it has the focus");
    await page.keyboard.press("Tab");
    assert.ok(await hasFocus(mark), "the chart's first mark follows the link");
    await page.keyboard.press("Enter");
    await page.keyboard.press("Tab");
    assert.ok(await hasFocus(panel.locator(".close")), "Tab leads into the open panel");
    await page.keyboard.press("Escape");
    assert.equal(await panel.count(), 0, "Esc closes the panel");
    assert.ok(await hasFocus(mark), "the focus returns to the mark");

    await skip.press("Enter");
    await page.keyboard.press("Tab");
    const isPast = (chart) => chart.compareDocumentPosition(document.activeElement) === Node.DOCUMENT_POSITION_FOLLOWING;
    assert.ok(await chart.evaluate(isPast), "the link skips the chart");
  }
}

async function byTouch(page) {
  assert.deepEqual(await page.evaluate(smallTargets, LEAST_TARGET), []);
  const panel = page.locator("aside:popover-open");
  const row = page.locator(".heat .row").nth(1);
  const hasHeatMap = (await row.count()) > 0;
  await (hasHeatMap ? row.locator(".plot button") : page.locator("td button:visible")).last().tap();
  assert.ok(await panel.locator("cite").isVisible(), "a tap opens the evidence");
  if (hasHeatMap) assert.ok(await panel.locator("mark").first().isVisible(), "the name is highlighted");
  await panel.locator(".close").tap();
  assert.equal(await panel.count(), 0);
  if (hasHeatMap) assert.ok(await isOnTop(row.locator(".name button")), "the name stays in view");
}

async function checkLongNovel(page) {
  const text = await page.locator("main").innerText();
  for (const part of ["A column covers 2 chapters", "Longest absence: chapters 41–100", LONG_HOOK]) {
    assert.ok(text.includes(part), part);
  }
  const rowOf = (name) => page.locator(".heat .row", { hasText: name }).locator(".plot button");
  assert.deepEqual([await rowOf(LONG_NAME).count(), await rowOf("Jonas Reed").count()], [70, 40]);
  await rowOf("Jonas Reed").nth(20).click();
  assert.equal(await page.locator(":popover-open mark").first().innerText(), "Jonas Reed");
  assert.match(await page.locator(":popover-open cite").innerText(), /Chapter 101$/);
  await page.keyboard.press("Escape");
}

async function checkVault(page) {
  const problems = await page.locator(".problems li").allInnerTexts();
  assert.equal(problems.length, 2);
  assert.match(problems[0], /^port\.md:5\n.*Neaps.*\n.*Springs/);
  assert.match(problems[1], /^port\.md:5\n.*Old Pier.*\nWrite that note/);
  assert.equal(await page.locator(".node", { hasText: LONG_HOOK }).count(), 1);
}

async function main(root, ...named) {
  const fixtures = ["saltmarsh", "wugang"].map((name) => path.join(__dirname, "../../fixtures/story", name));
  const works = (named.length ? named : fixtures).map((work) => [work]);
  if (!named.length) works.push([longNovel(root), checkLongNovel], [vault(root), checkVault]);
  const file = path.join(root, "report.html");
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
  try {
    for (const [work, check] of works) {
      execFileSync(process.env.INKDEX, ["report", work, "-o", file]);
      for (const [device, use] of [[DESKTOP, byKeyboard], [PHONE, byTouch]]) {
        console.log(`${path.basename(work)}, ${device.viewport.width} pixels wide`);
        const page = await browser.newPage(device);
        // The page's policy refuses every request and logs the refusal, so silence means none was tried.
        const messages = [];
        page.on("console", (message) => messages.push(message.text()));
        await page.goto(pathToFileURL(file).href);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), device.viewport.width);
        assert.deepEqual(await page.evaluate(cutLabels), []);
        await check?.(page);
        await use(page);
        assert.deepEqual(messages, []);
        await page.close();
      }
    }
    console.log("Chromium and the reports: passed");
  } finally {
    await browser.close();
  }
}

main(...process.argv.slice(2));
