// Pans and zooms the map.

import type { Box } from "./layout";

/** The smallest scale at which words can be read. */
export const READABLE = 0.75;

export class Camera {
  /** The point of the map that is in the middle of the view. */
  private centre = { x: 0, y: 0 };
  private scale = 1;

  constructor(
    private readonly view: Element,
    private readonly world: Element,
  ) {
    view.addEventListener("pointermove", (event) => {
      const { buttons, movementX, movementY } = event as PointerEvent;
      if (buttons !== 0) {
        this.pan(-movementX, -movementY);
      }
    });
    view.addEventListener("wheel", (event) => this.turn(event as WheelEvent), { passive: false });
    new ResizeObserver(() => this.apply()).observe(view);
  }

  /** Shows all of a box, unless that takes a scale below `least`. */
  fit(box: Box, least = 0): void {
    const { width, height } = this.view.getBoundingClientRect();
    this.centre = { x: box.x, y: box.y };
    this.scale = Math.max(least, 0.02, Math.min(1, width / box.width, height / box.height) || 1);
    this.apply();
  }

  /** Moves to a box, unless it is in view. */
  reveal(box: Box): void {
    const { width, height } = this.view.getBoundingClientRect();
    const isOut = (from: number, to: number, size: number, room: number) => (Math.abs(to - from) + size / 2) * this.scale > room / 2;
    if (isOut(this.centre.x, box.x, box.width, width) || isOut(this.centre.y, box.y, box.height, height)) {
      this.centre = { x: box.x, y: box.y };
      this.apply();
    }
  }

  /** The wheel pans, and with Ctrl zooms round the pointer. A pinch comes as the latter. */
  private turn(event: WheelEvent): void {
    event.preventDefault();
    if (!event.ctrlKey && !event.metaKey) {
      this.pan(event.deltaX, event.deltaY);
      return;
    }
    const { x, y, width, height } = this.view.getBoundingClientRect();
    const [across, down] = [event.clientX - x - width / 2, event.clientY - y - height / 2];
    this.pan(across, down);
    this.scale = Math.min(3, Math.max(0.02, this.scale * Math.exp(-event.deltaY / 400)));
    this.pan(-across, -down);
  }

  /** The distances are in the view's pixels. */
  private pan(across: number, down: number): void {
    this.centre = { x: this.centre.x + across / this.scale, y: this.centre.y + down / this.scale };
    this.apply();
  }

  private apply(): void {
    const { width, height } = this.view.getBoundingClientRect();
    const transform = `translate(${width / 2} ${height / 2}) scale(${this.scale}) translate(${-this.centre.x} ${-this.centre.y})`;
    this.world.setAttribute("transform", transform);
  }
}
