// Shows the running game: its line in the text, its state in a view, and its name in the status bar.

import { basename } from "node:path";

import * as vscode from "vscode";

import type { Game, Place } from "./protocol";
import type { Server } from "./server";

/** Whether a URI from the server is this file, however it is escaped. */
export function isFile(uri: string, file: vscode.Uri): boolean {
  return vscode.Uri.parse(uri).toString() === file.toString();
}

export function markLineOnScreen(server: Server, extension: vscode.Uri): vscode.Disposable {
  const mark = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("cueline.lineOnScreen"),
    overviewRulerColor: new vscode.ThemeColor("charts.green"),
    overviewRulerLane: vscode.OverviewRulerLane.Full,
  });
  // With the whole line, each row of one that wraps would get an arrow.
  const arrow = vscode.window.createTextEditorDecorationType({
    gutterIconPath: vscode.Uri.joinPath(extension, "media", "on-screen.svg"),
    gutterIconSize: "contain",
  });
  const paint = () => {
    const places = server.live.games.flatMap((game) => game.place ?? []);
    for (const editor of vscode.window.visibleTextEditors) {
      const here = places.filter((place) => isFile(place.uri, editor.document.uri));
      [mark, arrow].forEach((style) => editor.setDecorations(style, here.map(lineOf)));
    }
  };
  return vscode.Disposable.from(mark, arrow, server.onDidChange(paint), vscode.window.onDidChangeVisibleTextEditors(paint));
}

export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("cueline.status", vscode.StatusBarAlignment.Left);
  item.name = "Cueline";
  const say = (text: string, tooltip: string, command: string) => {
    Object.assign(item, { text, tooltip, command }).show();
  };
  const listening = server.onDidChange(() => {
    const { games, isFollowing } = server.live;
    const names = games.map((game) => game.name).join(", ");
    const waiting = games.flatMap((game) => game.waiting).map(fileName)[0];
    if (server.problem) {
      say("$(warning) Cueline is off", server.problem, "cueline.restart");
    } else if (games.length === 0) {
      say("$(debug-disconnect) No game", "No game of this project is running. Click to open a preview.", "cueline.preview");
    } else if (waiting) {
      const why = `The game keeps its last words until ${waiting} has no mistake, and has the line on screen.`;
      say(`$(debug-pause) ${names} waits for ${waiting}`, why, "workbench.actions.view.problems");
    } else {
      const tooltip = `The game shows what you type. Click to ${isFollowing ? "stop following" : "follow"} its line.`;
      say(isFollowing ? `$(eye) Following ${names}` : `$(broadcast) Live in ${names}`, tooltip, "cueline.toggleFollow");
    }
  });
  return vscode.Disposable.from(item, listening);
}

interface Row extends Pick<vscode.TreeItem, "id" | "description" | "tooltip" | "iconPath" | "command" | "collapsibleState"> {
  label: string;
  children?: Row[];
}

export function showState(server: Server): vscode.Disposable {
  const view = vscode.window.createTreeView<Row>("cueline.game", {
    treeDataProvider: {
      onDidChangeTreeData: server.onDidChange,
      getTreeItem: (row) => Object.assign(new vscode.TreeItem(row.label), row),
      getChildren: (row) => {
        const games = server.live.games.map((game, index) => group(`${index}`, game.name, rowsOf(game, `${index}`)));
        return row?.children ?? (games.length === 1 ? games[0]?.children : games);
      },
    },
  });
  const listening = server.onDidChange(() => {
    void vscode.commands.executeCommand("setContext", "cueline.isLinked", server.live.games.length > 0);
  });
  return vscode.Disposable.from(view, listening);
}

function rowsOf({ place, options, variables }: Game, id: string): Row[] {
  const line: Row = place
    ? { label: `${fileName(place.uri)}:${place.line + 1}`, description: "on screen", command: opening(place) }
    : { label: "No conversation is playing" };
  const closed = options.map((option) => ({
    label: option.label,
    description: option.why,
    tooltip: `${option.isHidden ? "Hidden" : "Disabled"}: ${option.why}`,
    iconPath: new vscode.ThemeIcon(option.isHidden ? "eye-closed" : "circle-slash"),
    command: opening(option.place),
  }));
  const values = Object.entries(variables).map(([label, description]) => ({ label, description }));
  return [
    { ...line, iconPath: new vscode.ThemeIcon("play") },
    ...(closed.length > 0 ? [group(`${id}/options`, "Closed options", closed)] : []),
    group(`${id}/variables`, "Variables", values),
  ];
}

function group(id: string, label: string, children: Row[]): Row {
  return { id, label, children, collapsibleState: vscode.TreeItemCollapsibleState.Expanded };
}

function opening(place: Place): vscode.Command {
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(place.uri), { selection: lineOf(place) }] };
}

export function lineOf({ line }: Place): vscode.Range {
  return new vscode.Range(line, 0, line, 0);
}

function fileName(uri: string): string {
  return basename(vscode.Uri.parse(uri).fsPath);
}
