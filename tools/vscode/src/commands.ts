// The commands that run the `cueline` program, or send the game somewhere.

import { type ChildProcess, spawn } from "node:child_process";

import * as vscode from "vscode";

import { run } from "./program";
import type { Running, Server } from "./server";

export type Way = "cueline.live.play" | "cueline.live.playByRoute";

/** How long a new preview may take to open and link, in milliseconds. */
const PATIENCE = 30_000;

export class Commands implements vscode.Disposable {
  /** The previews that are open, by their project. */
  private readonly previews = new Map<string, ChildProcess>();

  constructor(private readonly server: Server) {}

  async preview(): Promise<void> {
    const found = await this.project(vscode.window.activeTextEditor?.document.uri);
    if (found && this.previews.has(found.path)) {
      void vscode.window.showInformationMessage("The preview of this project is open already.");
    } else if (found) {
      this.openPreview(found.running, found.path);
    }
  }

  async playAtCursor(way: Way): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    await this.play(way, editor?.document.uri, editor?.selection.active.line ?? 0);
  }

  /** Takes the game to a line. If none is running, a preview opens first. */
  async play(way: Way, uri: vscode.Uri | undefined, line: number): Promise<void> {
    const found = await this.project(uri);
    if (!found || !uri) {
      return;
    }
    if (this.server.gamesOf(uri).length === 0) {
      const preview = this.previews.get(found.path) ?? this.openPreview(found.running, found.path);
      const progress = { location: vscode.ProgressLocation.Window, title: "Opening a preview" };
      if (!(await vscode.window.withProgress(progress, () => this.untilLinked(uri, preview)))) {
        return;
      }
    }
    await found.running.execute(way, { uri: uri.toString(), line });
  }

  /** `cueline tag` rewrites files on disk, so the project's unsaved ones are saved first. */
  async tag(): Promise<void> {
    const found = await this.project(vscode.window.activeTextEditor?.document.uri);
    if (!found) {
      return;
    }
    for (const document of vscode.workspace.textDocuments.filter((it) => it.isDirty && it.uri.scheme === "file")) {
      if ((await found.running.project(document.uri)) === found.path && !(await document.save())) {
        return;
      }
    }
    try {
      const { stdout, stderr } = await run(found.running.program, ["tag", found.path]);
      this.server.log.append(stdout + stderr);
      void vscode.window.showInformationMessage(`Cueline: ${lastLine(stderr + stdout)}`);
    } catch (error) {
      await this.failed("Nothing was tagged", (error as { stderr?: string }).stderr ?? String(error));
    }
  }

  dispose(): void {
    this.previews.forEach((preview) => preview.kill());
  }

  private async project(uri: vscode.Uri | undefined): Promise<{ running: Running; path: string } | undefined> {
    const running = await this.server.required();
    const path = uri?.scheme === "file" ? await running?.project(uri) : undefined;
    if (running && !path) {
      void vscode.window.showWarningMessage("Open a script of a Cueline project first. A new file must be saved once.");
    }
    return running && path ? { running, path } : undefined;
  }

  private openPreview(running: Running, path: string): ChildProcess {
    const more = vscode.workspace.getConfiguration("cueline").get<string[]>("previewArguments", []);
    const preview = spawn(running.program, ["preview", path, ...more], { stdio: ["ignore", "ignore", "pipe"] });
    this.previews.set(path, preview);
    let said = "";
    preview.stderr.setEncoding("utf8").on("data", (text: string) => {
      said = text;
      this.server.log.append(text);
    });
    preview.on("error", (error) => (said = error.message));
    preview.on("close", (status) => {
      this.previews.delete(path);
      if (status) {
        void this.failed("The preview has stopped", said);
      }
    });
    return preview;
  }

  /** Whether a game of this file links before the preview closes. */
  private untilLinked(uri: vscode.Uri, preview: ChildProcess): Promise<boolean> {
    return new Promise((resolve) => {
      const finish = (isLinked: boolean) => {
        clearTimeout(timer);
        listening.dispose();
        resolve(isLinked);
      };
      // The server then says that no game is linked.
      const timer = setTimeout(() => finish(true), PATIENCE);
      const listening = this.server.onDidChange(() => {
        if (this.server.gamesOf(uri).length > 0) {
          finish(true);
        }
      });
      preview.once("close", () => finish(false));
    });
  }

  private async failed(what: string, output: string): Promise<void> {
    this.server.log.error(output);
    const cause = /^error\b.*$/m.exec(output)?.[0] ?? lastLine(output);
    if (await vscode.window.showErrorMessage(`${what}. ${cause}`, "Show the Output")) {
      this.server.log.show();
    }
  }
}

function lastLine(text: string): string {
  return text.trim().split("\n").at(-1) ?? "";
}
