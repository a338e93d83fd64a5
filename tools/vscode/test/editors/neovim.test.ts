import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";

import { Desk, ROOT, until } from "./support";

void test("Neovim, set up as the manual says, completes, renames and drives the demo", async (t) => {
  const desk = new Desk();
  t.after(() => desk.clear());
  const setup = /```lua\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/text-editors.md"), "utf8"))?.[1];
  assert.ok(setup);
  writeFileSync(join(desk.home, "init.lua"), setup);
  const demo = await desk.demo();

  const script = resolve("test/editors/neovim.lua");
  const neovim = desk.start("nvim", ["--headless", "-n", "-u", join(desk.home, "init.lua"), "scripts/maren.dlg", "-S", script]);
  await neovim.prints("passed");
  await until("Neovim quits", () => neovim.hasEnded);

  assert.match(demo.output, /changed Maren: .*seventeen boats/);
  assert.match(demo.output, /line Maren: No\. You fetched it/);
  const saved = desk.read("scripts/maren.dlg");
  assert.equal(saved.match(/(->|::) kindle/g)?.length, 3);
  assert.doesNotMatch(saved, /(->|::) light/);
  assert.match(desk.read("cueline.toml"), /maren\/kindle/);
});
