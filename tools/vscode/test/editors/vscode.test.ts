import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Code } from "./code";
import { Desk, picturePath, pixels, pressInGame, PROGRAMS, until } from "./support";

const MAGENTA = 0xff00ff;
const SCRIPT = "scripts/maren.dlg";

void test("VS Code, with the packaged extension", async (t) => {
  const desk = new Desk();
  t.after(() => desk.clear());
  const installed = join(desk.home, "cueline");
  const code = await Code.open(desk, { "cueline.path": installed });
  t.after(() => code.close());
  const { keyboard } = code.page;
  const saved = desk.read(SCRIPT);
  const lineOf = (words: string) => saved.slice(0, saved.indexOf(words)).split("\n").length;
  /** Each step needs those before it, so the first that fails ends the test. */
  const step = async (name: string, act: () => Promise<void>) => {
    try {
      await act();
      t.diagnostic(name);
    } catch (cause) {
      await code.photograph("failure");
      execFileSync("import", ["-window", "root", picturePath("failure-game")]);
      throw new Error(`${name}: ${String(cause)}`, { cause });
    }
  };

  await step("says when cueline is not installed, and starts once it is", async () => {
    await code.notification("The cueline program is not installed");
    await code.photograph("not-installed");
    symlinkSync(join(PROGRAMS, "cueline"), installed);
    await code.page.getByRole("button", { name: "Try Again" }).click();
    await code.status("No game");
  });

  await code.goTo("maren.dlg", lineOf("The lamp is out"), "    maren worried: ".length + 1);
  const demo = await desk.demo();

  await step("changes the demo's pixels as a line is typed, with nothing saved", async () => {
    await code.status("Live in game-demo");
    assert.equal(pixels(MAGENTA), 0);
    await keyboard.type("[color=#ff00ff]██████", { delay: 30 });
    await until("the words are magenta", () => pixels(MAGENTA) > 500);
    await keyboard.type("[/col", { delay: 30 });
    await code.status("waits for maren.dlg");
    assert.ok(pixels(MAGENTA) > 500);
    await keyboard.type("or] ", { delay: 30 });
    await code.status("Live in game-demo");
    await demo.prints("changed Maren: ██████ The lamp is out");
    execFileSync("import", ["-window", "root", picturePath("game")]);
    assert.equal(desk.read(SCRIPT), saved);
    assert.doesNotMatch(demo.output, /^(problem|menu)/m);
  });

  await step("goes back to the saved words when the file is reverted", async () => {
    await code.command("File: Revert File");
    await until("the magenta is gone", () => pixels(MAGENTA) === 0);
  });

  await step("shows the variables, and why an option is closed", async () => {
    pressInGame("space");
    await code.page.locator(".view-line", { hasText: /disabled:\snext_step\(\)\sis/ }).waitFor();
    await code.page.locator(".pane-header", { hasText: "Running Game" }).click();
    await code.page.locator(".pane-header").first().click();
    await code.row(/^coins4$/).waitFor();
  });

  await step("opens the game's line", async () => {
    pressInGame("F2");
    await code.status(`Ln ${lineOf("What do you have")}, Col 1`);
  });

  await step("has a map that follows the cursor, and opens a node", async () => {
    await code.command("Cueline: Show the Map of the Story");
    await code.map.locator(".node.cursor.playing[aria-label=ask]").waitFor();
    await code.goTo("maren.dlg", lineOf("Back again"));
    await code.map.locator(".node.cursor[aria-label=greet]").waitFor();
    await code.photograph("vscode");
    await code.map.locator(".node[aria-label='endings/lamp']").click();
    await code.map.locator(".node.cursor[aria-label=lamp]").waitFor();
    await code.map.locator("#whole").check();
    await code.map.locator(".node[aria-label='opening/dusk']").waitFor({ state: "attached" });
    await code.photograph("whole-map");
    await code.map.locator("#whole").uncheck();
    await code.page.locator(".tab", { hasText: "maren.dlg" }).click();
  });

  await step("plays from the cursor, directly and by a route", async () => {
    await code.goTo("maren.dlg", lineOf("Sank, mostly"));
    await keyboard.press("F5");
    await demo.prints("line Maren: Sank, mostly.");
    await code.goTo("maren.dlg", lineOf("You fetched it"));
    await keyboard.press("Shift+F5");
    await demo.prints("line Maren: No. You fetched it");
    await code.notification("Playing a route of 2 moves");
    await code.photograph("route");
  });

  await step("opens a preview when no game is running", async () => {
    await demo.stop();
    await code.status("No game");
    await code.goTo("maren.dlg", lineOf("Then walk faster"));
    await keyboard.press("F5");
    await code.status("Live in preview");
    await code.row(`maren.dlg:${lineOf("Then walk faster")}`).waitFor();
  });

  await step("tags a new line", async () => {
    await code.goTo("maren.dlg", lineOf("You fetched it"));
    await keyboard.type("The wind drops.\n", { delay: 30 });
    await code.command("Cueline: Tag Lines with Lasting Ids");
    await until("the line has an id", () => /^The wind drops\. #line:\w+$/m.test(desk.read(SCRIPT)));
  });
});
