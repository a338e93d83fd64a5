// The page of the story's map.

import type { FromMap, StoryMap, ToMap } from "../protocol";
import { Camera, READABLE } from "./camera";
import { drawEdge, drawNode } from "./draw";
import { type Layout, layOut } from "./layout";

function part(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) {
    throw new Error(`the page has no #${id}`);
  }
  return found;
}

const vscode = acquireVsCodeApi<{ isWhole: boolean }>();
const tell = (message: FromMap) => vscode.postMessage(message);
const whole = part("whole") as HTMLInputElement;
const camera = new Camera(part("map"), part("world"));
const ruler = document.createElement("canvas").getContext("2d");

let layout: Layout | undefined;
let drawn: { nodes: SVGElement[]; edges: SVGElement[] } = { nodes: [], edges: [] };
/** What the camera was last fitted to: the whole story, or one script. */
let scope: string | undefined;
/** The node that the camera was last moved to. A writer who has panned away stays there. */
let followed: string | undefined;

function measure(text: string, style: "name" | "detail"): number {
  if (ruler) {
    ruler.font = `${style === "name" ? "600 13px" : "11px"} ${getComputedStyle(document.body).fontFamily}`;
  }
  return ruler?.measureText(text).width ?? 0;
}

function draw(map: StoryMap, uri: string): void {
  layout = layOut(map, uri, measure);
  drawn = { nodes: layout.nodes.map((node) => drawNode(node, tell)), edges: layout.edges.map(drawEdge) };
  part("world").replaceChildren(...drawn.edges, ...drawn.nodes);
  const advice = map.nodes.length > 0 ? "Click a node to open it. Ctrl+wheel zooms." : "This script has no nodes yet.";
  part("note").textContent = map.omitted > 0 ? `${map.omitted} more nodes are too many to draw.` : advice;
  const wanted = whole.checked ? "" : uri;
  if (scope !== wanted) {
    camera.fit(layout.bounds, READABLE);
  }
  scope = wanted;
  followed = undefined;
}

function mark(cursor: string | undefined, playing: string[]): void {
  layout?.edges.forEach(({ from }, index) => drawn.edges[index]?.classList.toggle("cursor", from === cursor));
  layout?.nodes.forEach((node, index) => {
    drawn.nodes[index]?.classList.toggle("cursor", node.id === cursor);
    drawn.nodes[index]?.classList.toggle("playing", playing.includes(node.id));
    if (node.id === cursor && cursor !== followed) {
      camera.reveal(node);
    }
  });
  followed = cursor;
}

window.addEventListener("message", ({ data }: MessageEvent<ToMap>) => {
  if (data.kind === "story") {
    draw(data.map, data.uri);
  } else {
    mark(data.cursor, data.playing);
  }
});
part("fit").addEventListener("click", () => layout && camera.fit(layout.bounds));
whole.checked = vscode.getState()?.isWhole ?? false;
whole.addEventListener("change", () => tell({ kind: "scope", ...vscode.setState({ isWhole: whole.checked }) }));
tell({ kind: "ready", isWhole: whole.checked });
