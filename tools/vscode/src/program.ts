// Finds the `cueline` program, and says what to do when it is not there.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

import * as vscode from "vscode";

export const run = promisify(execFile);

const INSTALL = "cargo install --path tools/cli";

/** The places to try, in order. An editor that is started from a desktop may lack Cargo's `PATH`. */
function candidates(): string[] {
  const chosen = vscode.workspace.getConfiguration("cueline").get("path", "").trim();
  if (chosen === "") {
    return ["cueline", join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "bin", "cueline")];
  }
  const base = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  return [/[\\/]/.test(chosen) ? resolve(base, chosen.replace(/^~(?=[\\/])/, homedir())) : chosen];
}

/** The program, or a sentence that says why there is none. */
export async function findProgram(): Promise<{ program: string } | { problem: string }> {
  const tried = candidates();
  for (const program of tried) {
    try {
      await run(program, ["lsp", "--help"]);
      return { program };
    } catch (error) {
      const { code } = error as { code?: string | number };
      if (typeof code === "number") {
        return { problem: `${program} has no language server, so it is too old.` };
      } else if (code !== "ENOENT") {
        return { problem: `${program} cannot be run (${code ?? String(error)}).` };
      }
    }
  }
  return { problem: `The cueline program is not installed. It was looked for as ${tried.join(" and as ")}.` };
}

/** Shows the problem with the ways out. Returns whether the writer wants another try. */
export async function explainProblem(problem: string): Promise<boolean> {
  const [retry, choose] = ["Try Again", "Set Its Path"];
  const advice = `Without it, scripts have only colours and snippets. To install it, run "${INSTALL}" in Cueline's source.`;
  const answer = await vscode.window.showErrorMessage(`${problem} ${advice}`, retry, choose);
  if (answer === choose) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "cueline.path");
  }
  return answer === retry;
}
