// Turns a mouse, fingers and keys into a place for the camera.

export class Orbit {
  /** @param {HTMLElement} surface */
  constructor(surface) {
    this.yaw = 0;
    this.pitch = 0;
    this.zoom = 1;
    this.reset();
    /** @type {Map<number, PointerEvent>} the latest event of each pointer that is down */
    this.pointers = new Map();

    surface.addEventListener("pointerdown", (event) => {
      surface.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, event);
    });
    surface.addEventListener("lostpointercapture", (event) => this.pointers.delete(event.pointerId));
    surface.addEventListener("pointerup", (event) => this.pointers.delete(event.pointerId));
    surface.addEventListener("pointermove", (event) => this.drag(event));
    surface.addEventListener("dblclick", () => this.reset());
    surface.addEventListener("keydown", (event) => this.press(event));
    surface.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.move(0, 0, Math.exp(event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 0.001 : 0.03)));
    }, { passive: false });
  }

  reset() {
    this.yaw = 0.3;
    this.pitch = 0.2;
    this.zoom = 1;
  }

  /**
   * @param {number} yaw radians, as is the next
   * @param {number} pitch
   * @param {number} zoom times the distance
   */
  move(yaw, pitch, zoom) {
    this.yaw += yaw;
    this.pitch = Math.min(Math.max(this.pitch + pitch, -0.3), 1.5);
    this.zoom = Math.min(Math.max(this.zoom * zoom, 0.15), 4);
  }

  /** @param {PointerEvent} event */
  drag(event) {
    const last = this.pointers.get(event.pointerId);
    if (!last) return;
    this.pointers.set(event.pointerId, event);
    const other = [...this.pointers.values()].find((each) => each !== event);
    if (other) {
      /** @type {(from: PointerEvent) => number} */
      const gap = (from) => Math.max(Math.hypot(from.x - other.x, from.y - other.y), 1);
      this.move(0, 0, gap(last) / gap(event));
    } else {
      this.move(0.007 * (last.x - event.x), 0.007 * (event.y - last.y), 1);
    }
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    /** @type {Record<string, [number, number, number] | undefined>} */
    const moves = {
      ArrowLeft: [-0.1, 0, 1], ArrowRight: [0.1, 0, 1], ArrowUp: [0, 0.1, 1], ArrowDown: [0, -0.1, 1],
      "+": [0, 0, 0.9], "=": [0, 0, 0.9], "-": [0, 0, 1.1],
    };
    const move = moves[event.key];
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.move(...move);
  }
}
