// The extension's entry point: it starts the language server, and puts the commands and views on it.

import * as vscode from "vscode";

import { Commands } from "./commands";
import { fadeLineIds } from "./line-ids";
import { markLineOnScreen, showState, showStatus } from "./live";
import { MapPanel } from "./map-panel";
import { Server } from "./server";

let started: Server | undefined;

export function activate({ subscriptions, extensionUri }: vscode.ExtensionContext): void {
  const server = (started = new Server());
  const commands = new Commands(server);
  const handlers = {
    "cueline.preview": () => commands.preview(),
    "cueline.tag": () => commands.tag(),
    "cueline.playFromHere": () => commands.playAtCursor("cueline.live.play"),
    "cueline.playByRoute": () => commands.playAtCursor("cueline.live.playByRoute"),
    "cueline.showLineOnScreen": async () => (await server.required())?.execute("cueline.live.show"),
    "cueline.toggleFollow": async () => (await server.required())?.execute("cueline.live.follow"),
    "cueline.showMap": () => MapPanel.show(server, commands, extensionUri),
    "cueline.restart": () => server.restart().then(() => undefined),
  };
  subscriptions.push(
    ...Object.entries(handlers).map(([name, handler]) => vscode.commands.registerCommand(name, handler)),
    commands,
    fadeLineIds(),
    markLineOnScreen(server, extensionUri),
    showStatus(server),
    showState(server),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("cueline.path") && server.restart()),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await started?.stop();
}
