// The language server, and the games that are linked to it.

import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, State } from "vscode-languageclient/node";

import { explainProblem, findProgram } from "./program";
import type { Game, Games, StoryMap } from "./protocol";

/** Scripts, and every other kind of file that a project reads. */
const DOCUMENTS = [
  { scheme: "file", language: "cueline" },
  { scheme: "file", language: "yarnspinner" },
  { scheme: "file", pattern: "**/*.{toml,json,yaml,yml,xml,dialogue.ron,yarnproject,po,csv,rhai,testplan}" },
];
const NO_GAMES: Games = { games: [], isFollowing: false };

/** A server that has started. */
export class Running {
  constructor(
    readonly program: string,
    readonly client: LanguageClient,
  ) {}

  /** The path of the project that a file is in, as the command line takes it. */
  project(uri: vscode.Uri): Promise<string | null> {
    return this.client.sendRequest("cueline/project", { uri: uri.toString() });
  }

  map(uri: vscode.Uri, isWhole: boolean): Promise<StoryMap | null> {
    return this.client.sendRequest("cueline/map", { uri: uri.toString(), isWhole });
  }

  async execute(command: string, ...args: unknown[]): Promise<void> {
    await this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: args });
  }
}

export class Server {
  readonly log = vscode.window.createOutputChannel("Cueline", { log: true });
  /** Why there is no server, if it has been looked for. */
  problem: string | undefined;
  live = NO_GAMES;
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when `problem` or `live` changes. */
  readonly onDidChange = this.changed.event;
  /** Starts and stops wait for each other here. */
  private current = Promise.resolve<Running | undefined>(undefined);

  restart(): Promise<Running | undefined> {
    this.current = this.stop().then(() => this.start());
    return this.current;
  }

  async stop(): Promise<void> {
    await (await this.current)?.client.dispose().catch((error: unknown) => this.log.warn(String(error)));
  }

  /** The server, if it runs. */
  running(): Promise<Running | undefined> {
    return this.current;
  }

  /** The server for a command. If there is none it is looked for again, which tells the writer why. */
  async required(): Promise<Running | undefined> {
    const running = await this.current;
    return running?.client.isRunning() ? running : this.restart();
  }

  /** The games whose project has this file. */
  gamesOf(uri: vscode.Uri): Game[] {
    const isInside = (root: string) => `${uri.toString()}/`.startsWith(vscode.Uri.parse(root).toString().replace(/\/?$/, "/"));
    return this.live.games.filter((game) => isInside(game.root));
  }

  private async start(): Promise<Running | undefined> {
    const untrusted = { problem: "Cueline runs no program in a folder that is not trusted." };
    const found = vscode.workspace.isTrusted ? await findProgram() : untrusted;
    this.problem = "problem" in found ? found.problem : undefined;
    this.show(NO_GAMES);
    if ("problem" in found) {
      if (found !== untrusted) {
        void explainProblem(found.problem).then((again) => (again ? this.restart() : undefined));
      }
      return undefined;
    }
    const client = new LanguageClient(
      "cueline",
      "Cueline",
      { command: found.program, args: ["lsp"] },
      { documentSelector: DOCUMENTS, outputChannel: this.log, initializationOptions: { reportGames: true } },
    );
    client.onNotification("cueline/games", (live: Games) => this.show(live));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) {
        this.show(NO_GAMES);
      }
    });
    // The client itself shows why it could not start.
    return client.start().then(
      () => new Running(found.program, client),
      () => undefined,
    );
  }

  private show(live: Games): void {
    this.live = live;
    this.changed.fire();
  }
}
