// Works the review page as an inspector would, applies what it saves, and prints the report.
// The tests of a suite share one page, and each goes on from the one before.
const assert = require("node:assert/strict");
const { execFileSync, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, describe, it } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const MARKUP = `</script><img src=x onerror="document.title='run'"> <!-- data --> %1 $& &amp;`;
const [ROWS, COLS, PIXEL_MM] = [120, 160, 0.8];

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "thermolua-"));
const pictures = process.env.PICTURES || folder;
const problems = [];
let browser, context, page;

const run = (program, ...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8" });
const stored = (name) => JSON.parse(fs.readFileSync(path.join(folder, name), "utf8"));
const textOf = (selector) => page.locator(selector).textContent();
const shows = (selector, words) => page.locator(selector, { hasText: words }).waitFor();
const shoot = (name) => page.screenshot({ path: path.join(pictures, name) });

async function open(name) {
  page = await context.newPage();
  page.setDefaultTimeout(15000);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (line) => line.type() === "error" && problems.push(line.text()));
  page.on("request", (sent) => /^(file|data|blob):/.test(sent.url()) || problems.push(sent.url()));
  await page.goto(pathToFileURL(path.join(folder, name)).href);
}

async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function clickPixel(x, y) {
  const box = await page.locator("#picture").boundingBox();
  const scale = Math.min(box.width / COLS, box.height / ROWS);
  await page.mouse.click(
    box.x + box.width / 2 + (x - (COLS + 1) / 2) * scale,
    box.y + box.height / 2 + (y - (ROWS + 1) / 2) * scale,
  );
}

async function giveReason(reason) {
  await page.locator("#reason").fill(reason);
  await press("Enter");
}

/** Checks the value at the cursor against what an expression of Lua gives. */
async function assertShown(expression, unit, tolerance) {
  await shows("#cursor", new RegExp(`: \\S+ ${unit}$`));
  const shown = Number((await textOf("#cursor")).match(/: (\S+)/)[1]);
  const expected = Number(run("lua5.4", "-l", "tl=thermolua", "-e", `print(${expression})`));
  assert.ok(Math.abs(shown - expected) < tolerance, `${shown} for ${expected}`);
}

async function picture() {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  return page.locator("#picture").evaluate((canvas) => canvas.toDataURL());
}

describe("an inspection in the browser", () => {
  let automatic;

  before(async () => {
    fs.mkdirSync(pictures, { recursive: true });
    run("thermolua", "simulate", "--preset", "stringer", "--out", "panel.tif");
    const flags = "panel.tif --material cfrp --max-length-mm 25 --datum-x 1 --datum-y 1 --out out";
    run("thermolua", "inspect", ...flags.split(" "), "--part", MARKUP, "--serial", "0042");
    automatic = stored("out/result.json");
    browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
    context = await browser.newContext({ viewport: { width: 1366, height: 800 } });
    await open("out/review.html");
    await shows("#cursor", "°C");
  });

  after(async () => {
    await browser?.close();
    fs.rmSync(folder, { recursive: true });
  });

  it("opens on the strongest indication, and shows markup in a name as text", async () => {
    const { x_mm, y_mm } = automatic.defects[0];
    assert.equal(automatic.verdict, "reject");
    assert.equal(await textOf("h1"), `Review ${MARKUP}, serial 0042`);
    assert.equal(await page.title(), `Review of ${MARKUP}, serial 0042`);
    await shows("#indication-1[aria-current]", `at ${x_mm.toFixed(1)}, ${y_mm.toFixed(1)} mm`);
    await shoot("review-opened.png");
  });

  it("scrubs and plays, and reads the recording's own values", async () => {
    const earlier = await picture();
    await page.locator("#frame").fill("19");
    await shows("#name", "frame 20");
    assert.notEqual(await picture(), earlier);
    await clickPixel(30, 25);
    await shows("#cursor", /at 23\.\d, 19\.\d mm/);
    await assertShown(`tl.read("panel.tif"):prepare().frames[20][25][30]`, "°C", 0.03);
    await press(".");
    await shows("#name", "frame 21");
    await press(" ");
    await shows("#name", /frame [3-9]\d/);
    await press(" ");
    await shows("#play", "Play");
  });

  it("switches between all the views, and sets the contrast", async () => {
    const names = await page.locator("#views button").allTextContents();
    assert.deepEqual(names, [
      "Recording",
      "TSR 1st",
      "TSR 2nd",
      "Phase",
      "PCT",
      "Thickness",
      "Map",
    ]);
    const seen = new Set();
    for (const [place, name] of [/frame/, / s/, / s/, /Hz/, /PC1/, /thickness/, /map/].entries()) {
      const before = await textOf("#low");
      await press(`${place + 1}`);
      await shows("#name", name);
      if (place > 0 && place < 6)
        await page.getByText(before, { exact: true }).waitFor({ state: "detached" });
      seen.add(await picture());
    }
    const top = await textOf("#high");
    await press("]");
    await page.getByText(top, { exact: true }).waitFor({ state: "detached" });
    assert.equal(seen.add(await picture()).size, 8);
    await press("6");
    await assertShown(`tl.load("out/thickness_mm.tif"):flatten()[24 * ${COLS} + 30]`, "mm", 0.01);
  });

  it("measures with the mouse, and by keyboard", async () => {
    await page.locator("#measure").click();
    await clickPixel(20, 20);
    await clickPixel(80, 100);
    const measured = Number((await textOf("#hint")).match(/Distance: (\S+) mm/)[1]);
    assert.ok(Math.abs(measured - 100 * PIXEL_MM) < 0.4, `${measured}`);
    await press("Enter", "Shift+ArrowUp", "Shift+ArrowUp", "Enter");
    await shows("#hint", "Distance: 16.0 mm");
    await press("Escape");
  });

  it("takes no decision without a reason", async () => {
    await page.locator("#indication-1").click();
    await page.locator("#dismiss").click();
    await giveReason("  ");
    assert.ok(await page.locator("#asking").isVisible());
    await press("Escape");
    await shows("#progress", "0 of 2 decided");
  });

  it("dismisses, confirms, undoes, redraws and adds", async () => {
    await press("d");
    await giveReason(MARKUP);
    await press("n", "c");
    await giveReason("seen in the phase");
    await shows("#indication-2", "confirmed");
    await press("u");
    await shows("#progress", "1 of 2 decided");
    await press("r", "Enter", "Shift+ArrowRight", "Enter", "Shift+ArrowDown", "Enter", "f");
    await giveReason("only its core is disbonded");
    await page.locator("#add").click();
    for (const corner of [
      [20.5, 20.5],
      [32.5, 20.5],
      [32.5, 30.5],
      [20.5, 30.5],
      [20.5, 20.5],
    ]) {
      await clickPixel(...corner);
    }
    await giveReason("a faint patch in the phase");
    await shows("#indication-3", "added");
    assert.equal(await textOf("#indication-1 small"), MARKUP);
    await press("4");
    await shows("#name", "Hz");
    await shoot("review-decided.png");
  });

  it("loses no decision on a reload", async () => {
    const list = await textOf("#list");
    await page.reload();
    await shows("#state", "not yet saved");
    assert.equal(await textOf("#list"), list);
  });

  it("saves a file that thermolua review applies, once it has the reviewer's name", async () => {
    await press("Control+s");
    await shows("#state", "name first");
    await page.keyboard.type("Level 2 <b>");
    const [download] = await Promise.all([page.waitForEvent("download"), press("Control+s")]);
    await download.saveAs(path.join(folder, download.suggestedFilename()));
    assert.match(run("thermolua", "review", "out", "review.json"), /verdict: accept/);
    const { defects, review, automatic: kept } = stored("out/result.json");
    assert.deepEqual(
      defects.map(({ id, review }) => `${id} ${review}`),
      ["2 redrawn", "3 added"],
    );
    assert.deepEqual([defects[1].area_px, defects[1].x, defects[1].y], [120, 26.5, 25.5]);
    assert.deepEqual([review.reviewer, review.decisions[0].reason], ["Level 2 <b>", MARKUP]);
    assert.deepEqual(kept.defects, automatic.defects);
  });

  it("shows the applied decisions in another browser, and refuses another recording's", async () => {
    context = await browser.newContext({ viewport: { width: 1000, height: 1300 } });
    await open("out/review.html");
    await shows("#indication-3", "added");
    const foreign = stored("review.json");
    foreign.fingerprints.recording = "0".repeat(64);
    fs.writeFileSync(path.join(folder, "foreign.json"), JSON.stringify(foreign));
    await page.locator("#file").setInputFiles(path.join(folder, "foreign.json"));
    await shows("#state", "for another recording");
    const refused = spawnSync("thermolua", ["review", "out", "foreign.json"], { cwd: folder });
    assert.deepEqual([refused.status, /another recording/.test(refused.stderr)], [1, true]);
    await page.locator("#file").setInputFiles(path.join(folder, "review.json"));
    await shows("#state", "Opened review.json");
  });

  it("has a report that is whole, runs nothing, and keeps the automatic result", async () => {
    await open("out/report.html");
    const broken = () => [...document.images].filter((image) => !image.naturalWidth).length;
    assert.deepEqual([await page.evaluate(broken), await page.locator("script").count()], [0, 0]);
    assert.equal(await page.title(), `Inspection of ${MARKUP}, serial 0042`);
    assert.equal(await textOf(".stamp"), "accept");
    assert.match(await textOf(".changes tbody tr:first-child"), /dismissed.*reject/);
    assert.equal(await textOf(".changes tbody tr:first-child td:last-child"), MARKUP);
    await shoot("report.png");
  });

  for (const format of ["A4", "Letter"]) {
    it(`prints on ${format} with the verdict first, and the part on every sheet`, async () => {
      const file = path.join(pictures, `report-${format}.pdf`);
      await page.pdf({ path: file, format });
      const sheets = run("pdftotext", "-layout", file, "-").split("\f");
      assert.match(sheets[0], /A ?C ?C ?E ?P ?T[^]*Verdict/);
      for (const sheet of sheets.slice(0, -1)) assert.match(sheet, /Inspection of <.script>/);
      assert.match(
        sheets.find((sheet) => sheet.includes("Signatures")),
        /approved by/,
      );
    });
  }

  it("has met no error, and asked for nothing from a network", () => {
    assert.deepEqual(problems, []);
  });
});
