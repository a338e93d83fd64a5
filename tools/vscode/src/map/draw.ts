// Turns a layout into SVG. A writer's words only ever become text nodes.

import type { FromMap } from "../protocol";
import { type PlacedEdge, type PlacedNode, type Point, ROW } from "./layout";

function svg(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
  element.append(...children);
  return element;
}

export function drawNode(placed: PlacedNode, tell: (message: FromMap) => void): SVGElement {
  const { id, x, y, width, height, name, detail, node } = placed;
  const top = detail ? -8 : 0;
  const play = svg("text", { class: "play", x: 13 - width / 2, y: top }, "▶", svg("title", {}, "Play from here"));
  const drawn = svg(
    "g",
    { class: "node", transform: `translate(${x} ${y})`, tabindex: 0, role: "link", "aria-label": name },
    svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: node?.isEnding ? 15 : 4 }),
    svg("text", { class: "name", y: top }, name),
    svg("text", { class: "detail", y: 10 }, detail),
    ...(node ? [play] : []),
  );
  drawn.classList.toggle("start", node?.isStart === true);
  drawn.classList.toggle("elsewhere", placed.isElsewhere);
  drawn.addEventListener("click", ({ target }) => tell({ kind: target === play ? "play" : "open", id }));
  drawn.addEventListener("keydown", ({ key, shiftKey }) => {
    if (key === "Enter") {
      tell({ kind: shiftKey ? "play" : "open", id });
    }
  });
  return drawn;
}

export function drawEdge({ x, y, labels, points, isCall }: PlacedEdge): SVGElement {
  const rows = labels.map((label, row) => svg("text", { x, y: y + (row - (labels.length - 1) / 2) * ROW }, label));
  return svg("g", { class: isCall ? "edge call" : "edge" }, svg("path", { d: curve(points) }), ...rows);
}

/** A path from the first point to the last, which bends round those between. */
function curve(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) {
      return `${index === 0 ? "M" : "L"}${x} ${y}`;
    }
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return steps.join("");
}
