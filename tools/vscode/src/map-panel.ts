// The panel with the map of the story. The page in it is `map/main.ts`.

import * as vscode from "vscode";

import type { Commands } from "./commands";
import { isFile, lineOf } from "./live";
import type { FromMap, MapNode, ToMap } from "./protocol";
import type { Server } from "./server";

/** How long typing must pause before the map is drawn again, in milliseconds. */
const PAUSE = 250;

export class MapPanel {
  private static open: MapPanel | undefined;
  private readonly panel: vscode.WebviewPanel;
  /** The editor of the script that is mapped. It stays while the panel has the focus. */
  private editor: vscode.TextEditor | undefined;
  private nodes: MapNode[] = [];
  private isWhole = false;
  private timer: NodeJS.Timeout | undefined;
  /** Counts requests, so that a late answer is dropped. */
  private asked = 0;

  static async show(server: Server, commands: Commands, extension: vscode.Uri): Promise<void> {
    if (await server.required()) {
      MapPanel.open ??= new MapPanel(server, commands, extension);
      MapPanel.open.panel.reveal(undefined, true);
    }
  }

  private constructor(
    private readonly server: Server,
    private readonly commands: Commands,
    extension: vscode.Uri,
  ) {
    this.editor = vscode.window.activeTextEditor;
    const column = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    this.panel = vscode.window.createWebviewPanel("cueline.map", "Story map", column, { enableScripts: true });
    const { webview } = this.panel;
    webview.html = page(webview, extension);
    const listening = vscode.Disposable.from(
      webview.onDidReceiveMessage((message: FromMap) => this.hear(message)),
      vscode.window.onDidChangeActiveTextEditor((editor) => editor && this.load(editor)),
      vscode.window.onDidChangeTextEditorSelection(() => this.mark()),
      server.onDidChange(() => this.mark()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme === "file") {
          clearTimeout(this.timer);
          this.timer = setTimeout(() => void this.load(this.editor), PAUSE);
        }
      }),
    );
    this.panel.onDidDispose(() => {
      clearTimeout(this.timer);
      listening.dispose();
      this.asked += 1;
      MapPanel.open = undefined;
    });
  }

  /** Maps an editor's script. For a file that is no script, the map stays as it is. */
  private async load(editor: vscode.TextEditor | undefined): Promise<void> {
    if (editor?.document.uri.scheme !== "file") {
      return;
    }
    const [asked, { uri }] = [++this.asked, editor.document];
    const map = await (await this.server.running())?.map(uri, this.isWhole);
    if (map && asked === this.asked) {
      this.editor = editor;
      this.nodes = map.nodes;
      this.tell({ kind: "story", map, uri: map.nodes.find((node) => isFile(node.place.uri, uri))?.place.uri ?? "" });
      this.mark();
    }
  }

  private mark(): void {
    const cursor = this.editor && this.nodeAt(this.editor.document.uri, this.editor.selection.active.line);
    const places = this.server.live.games.flatMap((game) => game.place ?? []);
    const playing = places.flatMap(({ uri, line }) => this.nodeAt(vscode.Uri.parse(uri), line) ?? []);
    this.tell({ kind: "marks", cursor, playing });
  }

  /** The id of the node that a line is in. Of another script, the map may have only some nodes. */
  private nodeAt(file: vscode.Uri, line: number): string | undefined {
    return this.nodes.find((node) => node.place.line <= line && line < node.endLine && isFile(node.place.uri, file))?.id;
  }

  private async hear(message: FromMap): Promise<void> {
    if ("isWhole" in message) {
      this.isWhole = message.isWhole;
      return this.load(this.editor);
    }
    const place = this.nodes.find((node) => node.id === message.id)?.place;
    if (place && message.kind === "play") {
      await this.commands.play("cueline.live.play", vscode.Uri.parse(place.uri), place.line);
    } else if (place) {
      const viewColumn = this.editor?.viewColumn ?? vscode.ViewColumn.One;
      await vscode.window.showTextDocument(vscode.Uri.parse(place.uri), { viewColumn, selection: lineOf(place) });
    }
  }

  private tell(message: ToMap): void {
    void this.panel.webview.postMessage(message);
  }
}

function page(webview: vscode.Webview, extension: vscode.Uri): string {
  const url = (path: string) => webview.asWebviewUri(vscode.Uri.joinPath(extension, path)).toString();
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}">
  <link rel="stylesheet" href="${url("media/map.css")}">
</head>
<body>
  <header>
    <label><input type="checkbox" id="whole"> Whole story</label>
    <button id="fit">Fit</button>
    <span id="note"></span>
  </header>
  <svg id="map" aria-label="The map of the story">
    <defs>
      <marker id="arrow" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L10 5L0 10z"/></marker>
    </defs>
    <g id="world"></g>
  </svg>
  <script src="${url("out/map.js")}"></script>
</body>
</html>`;
}
