// What `cueline lsp` offers beyond the standard protocol. Lines count from 0, as they do there.

export interface Place {
  uri: string;
  line: number;
}

/** A running game that is linked to the server. */
export interface Game {
  name: string;
  /** The folder of its project, or its one script. */
  root: string;
  /** The line or menu on screen. */
  place: Place | null;
  /** Each variable's value, as an expression would write it. */
  variables: Record<string, string>;
  /** The options of the open menu that cannot be chosen. */
  options: { place: Place; label: string; isHidden: boolean; why: string }[];
  /** The files whose latest text the game holds back as half-typed. */
  waiting: string[];
}

/** The parameters of the notification `cueline/games`. */
export interface Games {
  games: Game[];
  isFollowing: boolean;
}

export interface MapNode {
  /** It stays the same while the node keeps its name. */
  id: string;
  name: string;
  script: string;
  /** The start of its first line, or nothing. */
  words: string;
  place: Place;
  /** The line after its last. */
  endLine: number;
  isStart: boolean;
  /** Whether it leads to no other node. */
  isEnding: boolean;
}

export interface MapEdge {
  from: string;
  /** `null` for a target that is computed in play. */
  to: string | null;
  /** The option or condition that takes it. */
  label: string;
  isCall: boolean;
}

/** The result of the request `cueline/map`. */
export interface StoryMap {
  nodes: MapNode[];
  edges: MapEdge[];
  /** How many nodes were left out, because there are too many to draw. */
  omitted: number;
}

/** What the extension tells the map's page. */
export type ToMap =
  | { kind: "story"; map: StoryMap; uri: string }
  | { kind: "marks"; cursor: string | undefined; playing: string[] };

/** What the map's page tells the extension. */
export type FromMap = { kind: "ready" | "scope"; isWhole: boolean } | { kind: "open" | "play"; id: string };
