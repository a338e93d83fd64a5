// What the tests in real editors share. They need a display, and the programs that `.ci/full editors` provides.

import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Only a test that fails waits this long, in milliseconds. */
export const PATIENCE = 120_000;
/** The checkout. npm runs scripts in the extension's folder. */
export const ROOT = resolve("../..");
/** The folder that has `cueline` and `game-demo`. */
export const PROGRAMS = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug");

export async function until(what: string, isSo: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE;
  while (!(await isSo())) {
    assert.ok(Date.now() < deadline, `never: ${what}`);
    await sleep(200);
  }
}

/** A program that a test has started, with all that it has printed. */
export class Program {
  output = "";

  constructor(readonly process: ChildProcess) {
    for (const stream of [process.stdout, process.stderr]) {
      stream?.setEncoding("utf8").on("data", (text: string) => (this.output += text));
    }
  }

  get hasEnded(): boolean {
    return this.process.exitCode !== null || this.process.signalCode !== null;
  }

  async prints(words: string): Promise<void> {
    await until(`${this.process.spawnfile} prints "${words}"`, () => this.output.includes(words) || this.hasEnded);
    assert.ok(this.output.includes(words), this.output);
  }

  /** Ends it and whatever it has started. */
  async stop(): Promise<void> {
    if (this.process.pid !== undefined && !this.hasEnded) {
      process.kill(-this.process.pid, "SIGKILL");
      await once(this.process, "exit");
    }
  }
}

/** A copy of the demo's project, with a home and a link directory of its own. */
export class Desk {
  readonly home = mkdtempSync(join(tmpdir(), "cueline-"));
  readonly story = join(this.home, "story");
  readonly env: NodeJS.ProcessEnv = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(XDG_|VSCODE_|CARGO_HOME)/.test(name))),
    HOME: this.home,
    PATH: [PROGRAMS, process.env.PATH].join(delimiter),
    CUELINE_LINK_DIR: join(this.home, "link"),
  };
  private readonly programs: Program[] = [];

  constructor() {
    cpSync(join(ROOT, "dialogue-data"), this.story, { recursive: true });
  }

  read(file: string): string {
    return readFileSync(join(this.story, file), "utf8");
  }

  start(command: string, args: string[], env: NodeJS.ProcessEnv = {}): Program {
    const program = new Program(spawn(command, args, { cwd: this.story, env: { ...this.env, ...env }, detached: true }));
    this.programs.push(program);
    return program;
  }

  /** The demo, once Maren's first line is on screen. */
  async demo(): Promise<Program> {
    const options = [this.story, "--trace", "--start", "maren", "--save", join(this.home, "slot")];
    // With no GPU and no vertical sync, it takes all the time that it is given.
    const demo = this.start("nice", ["game-demo", ...options]);
    await demo.prints("revealed");
    return demo;
  }

  async clear(): Promise<void> {
    await Promise.all(this.programs.map((program) => program.stop()));
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** How many of the display's pixels are close to a colour. */
export function pixels(rgb: number): number {
  const screen = execFileSync("import", ["-window", "root", "-depth", "8", "rgb:-"], { maxBuffer: 1 << 26 });
  const wanted = [rgb >> 16, (rgb >> 8) & 0xff, rgb & 0xff];
  let count = 0;
  for (let at = 0; at < screen.length; at += 3) {
    count += Number(wanted.every((level, channel) => Math.abs(screen.readUInt8(at + channel) - level) < 8));
  }
  return count;
}

/** Presses a key in the game's window. With no window manager, keys go where the pointer is. */
export function pressInGame(key: string): void {
  execFileSync("xdotool", ["mousemove", "480", "40", "key", key]);
}

/** Where a picture goes for a person to look at. */
export function picturePath(name: string): string {
  mkdirSync("out/pictures", { recursive: true });
  return `out/pictures/${name}.png`;
}
