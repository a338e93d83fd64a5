// Real VS Code with the packaged extension: code-server on the loopback address, in a browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

import { type Browser, chromium, type FrameLocator, type Locator, type Page } from "playwright-core";

import { type Desk, PATIENCE, picturePath } from "./support";

const SETTINGS = {
  // In a browser, VS Code saves by itself unless it is told not to.
  "files.autoSave": "off",
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.cursorBlinking": "solid",
  // The built-in extensions would reach for the network.
  "telemetry.telemetryLevel": "off",
  "workbench.enableExperiments": false,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "extensions.autoCheckUpdates": false,
  "git.enabled": false,
};
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export class Code {
  private constructor(
    private readonly browser: Browser,
    readonly page: Page,
  ) {}

  /** With a `window`, the browser shows on the display, from its left edge. */
  static async open(desk: Desk, settings: object, window?: { top: number; width: number; height: number }): Promise<Code> {
    const data = join(desk.home, "code");
    // Some settings count only for the user, and others only for the machine.
    for (const folder of [join(data, "User"), join(data, "Machine")]) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, "settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));
    }
    const [folders, env] = [["--user-data-dir", data, "--extensions-dir", join(data, "extensions")], { EXTENSIONS_GALLERY: "{}" }];
    execFileSync("code-server", [...folders, "--install-extension", resolve("cueline.vsix")], { env: { ...desk.env, ...env } });
    const options = "--auth none --bind-addr 127.0.0.1:0 --disable-telemetry --disable-update-check --disable-workspace-trust";
    const server = desk.start("code-server", [...folders, ...options.split(" ")], env);
    await server.prints("HTTP server listening");
    const address = /http:\/\/127\.0\.0\.1:\d+/.exec(server.output)?.[0];
    assert.ok(address, server.output);

    const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    const placed = window ? [`--window-position=0,${window.top}`, `--window-size=${window.width},${window.height}`] : [];
    const browser = await chromium.launch({ executablePath, headless: !window, args: [...QUIET, ...placed] });
    const page = await browser.newPage({ viewport: window ? null : { width: 1400, height: 800 } });
    page.setDefaultTimeout(PATIENCE);
    await page.goto(`${address}/?folder=${encodeURIComponent(desk.story)}`);
    return new Code(browser, page);
  }

  /** Types into the quick input, and takes the row that has these words. */
  private async pick(typed: string, row: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(typed);
    await this.page.locator(".quick-input-list .monaco-list-row.focused", { hasText: row }).waitFor();
    await this.page.keyboard.press("Enter");
    await this.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  }

  command(title: string): Promise<void> {
    return this.pick(`>${title}`, title);
  }

  /** Opens a file with the cursor at a line and column, from 1. */
  async goTo(file: string, line: number, column = 1): Promise<void> {
    await this.pick(`${file}:${line}:${column}`, file);
    await this.status(`Ln ${line}, Col ${column}`);
  }

  status(words: string): Promise<void> {
    return this.page.locator(".statusbar-item", { hasText: words }).first().waitFor();
  }

  notification(words: string): Promise<void> {
    return this.page.locator(".notification-toast", { hasText: words }).first().waitFor();
  }

  /** A row of a view in the side bar. */
  row(words: string | RegExp): Locator {
    return this.page.locator(".sidebar .monaco-list-row", { hasText: words }).first();
  }

  get map(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  async photograph(name: string): Promise<void> {
    await this.page.screenshot({ path: picturePath(name) });
  }

  close(): Promise<void> {
    return this.browser.close();
  }
}
