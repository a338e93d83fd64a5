// Records docs/pictures/live-link.gif: the real demo above, and real VS Code below, in real time.
// It needs what `.ci/full editors` does, and ffmpeg and gifsicle.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { Code } from "./code";
import { Desk, type Program, PROGRAMS, ROOT } from "./support";

const GIF = join(ROOT, "docs/pictures/live-link.gif");
const SCRIPT = "scripts/maren.dlg";
const GAME = { width: 960, height: 540 };
const BROWSER = { top: GAME.height, width: GAME.width, height: 400 };
const SETTINGS = {
  "cueline.path": join(PROGRAMS, "cueline"),
  "breadcrumbs.enabled": false,
  "workbench.activityBar.location": "hidden",
  "editor.fontSize": 15,
  "editor.autoClosingBrackets": "never",
  "editor.stickyScroll.enabled": false,
  "editor.lightbulb.enabled": "off",
};

async function perform({ page: { keyboard } }: Code, demo: Program): Promise<void> {
  const type = (words: string) => keyboard.type(words, { delay: 110 });
  const complete = async (start: string) => {
    await type(start);
    await sleep(900);
    await keyboard.press("Tab");
  };
  await sleep(1200);
  await type("Hurry! ");
  await demo.prints("changed Maren: Hurry! The lamp");
  await sleep(1000);

  // A new line above `-> ask`. The first line takes two rows.
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Control+Shift+Enter", "Shift+Tab"]) {
    await keyboard.press(key, { delay: 110 });
  }
  await complete("tob");
  await type("Oil?");
  await keyboard.press("F5");
  await demo.prints("line Tobbin: Oil?");
  await sleep(1000);
  await complete(" For {co");
  await complete("} coins, it is [rai");
  await type("]all yours[/rainbow].");
  await demo.prints("it is all yours.");
  await sleep(3000);
}

/** An ffmpeg filter that puts the page under the game, without the browser's own bars or VS Code's title. */
async function framing({ page }: Code): Promise<string> {
  const [top, height] = await page.evaluate<[number, number]>("[screenY + outerHeight - innerHeight, innerHeight]");
  const title = (await page.locator(".part.titlebar").boundingBox())?.height ?? 0;
  return [
    "split[a][b]",
    `[a]crop=${GAME.width}:${GAME.height}:0:0[game]`,
    `[b]crop=${GAME.width}:${height - title}:0:${top + title}[code]`,
    // What hardly changes, such as fog, is held still. That is most of the file's size.
    "[game][code]vstack,scale=800:-1:flags=lanczos,hqdn3d=0.1:0.1:20:20,split[c][d]",
    "[c]palettegen[palette]",
    "[d][palette]paletteuse=dither=none",
  ].join(";");
}

async function record(desk: Desk, code: Code): Promise<void> {
  const saved = desk.read(SCRIPT);
  await code.status("No game");
  await code.goTo("maren.dlg", 5, "    maren worried: ".length + 1);
  await code.command("View: Toggle Primary Side Bar Visibility");
  const demo = await desk.demo();
  await code.status("Live in game-demo");
  await sleep(3000);

  const film = join(desk.home, "film.mkv");
  const grab = ["-f", "x11grab", "-draw_mouse", "0", "-framerate", "8", "-i", process.env.DISPLAY ?? ""];
  const camera = desk.start("ffmpeg", [...grab, "-c:v", "utvideo", film]);
  await camera.prints("Output #0");
  await perform(code, demo);
  camera.process.stdin?.end("q");
  await once(camera.process, "exit");
  assert.equal(desk.read(SCRIPT), saved);

  const filter = await framing(code);
  await demo.stop();
  execFileSync("ffmpeg", ["-y", "-loglevel", "error", "-i", film, "-filter_complex", filter, GIF]);
  execFileSync("gifsicle", ["--batch", "-O3", "--lossy=30", GIF]);
}

async function main(): Promise<void> {
  const desk = new Desk();
  let code: Code | undefined;
  try {
    code = await Code.open(desk, SETTINGS, BROWSER);
    await record(desk, code);
  } finally {
    await code?.close();
    await desk.clear();
  }
}

void main();
