// Pans and zooms the map, and says what was tapped. Panning by touch is the browser's own scrolling.

const [pane, sheets, tools] = ["window", "sheets", "tools"].map((id) => document.getElementById(id));

/**
 * Where a pointer is on the table, in inches.
 * @param {MouseEvent} event
 */
export function inches(event) {
  const matrix = /** @type {SVGSVGElement | null} */ (document.querySelector("#handles"))?.getScreenCTM();
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix?.inverse());
}

/**
 * The unit, or the unit's label, under a pointer. Handles are wider than their units, so of several it is the nearest.
 * @param {MouseEvent} event
 */
export function unitAt(event) {
  const at = inches(event);
  const shapes = document.elementsFromPoint(event.clientX, event.clientY);
  const label = shapes.find((shape) => shape.matches("text[font-weight]"))?.textContent?.split(" ")[0];
  const handles = shapes.filter((shape) => shape instanceof SVGPolygonElement);
  /** @param {SVGPolygonElement} handle */
  const gap = (handle) => {
    const { x, y, width, height } = handle.getBBox();
    return Math.hypot(Math.max(x - at.x, 0, at.x - x - width), Math.max(y - at.y, 0, at.y - y - height));
  };
  const nearest = handles.sort((one, other) => gap(one) - gap(other)).at(0);
  const labelled = [...document.querySelectorAll("polygon")].find((handle) => handle.dataset.unit === label);
  return nearest && gap(nearest) === 0 ? nearest : (labelled ?? nearest);
}

if (pane && sheets && tools) {
  let [zoom, spread, travelled] = [1, 0, 0];

  /** Zooms about a point of the screen. @type {(by: number, x?: number, y?: number) => void} */
  const scale = (by, x, y) => {
    const [frame, before] = [pane.getBoundingClientRect(), sheets.getBoundingClientRect()];
    [x, y] = [x ?? frame.x + frame.width / 2, y ?? frame.y + frame.height / 2];
    const whole = Math.min(1, (frame.height * before.width) / (before.height * frame.width));
    zoom = Math.min(10, Math.max(whole, zoom * by));
    sheets.style.width = `${zoom * 100}%`;
    const after = sheets.getBoundingClientRect();
    pane.scrollBy(after.x + ((x - before.x) * after.width) / before.width - x, after.y + ((y - before.y) * after.height) / before.height - y);
  };

  tools.hidden = false;
  document.getElementById("in")?.addEventListener("click", () => scale(1.5));
  document.getElementById("out")?.addEventListener("click", () => scale(1 / 1.5));
  pane.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    scale(Math.exp(-event.deltaY / 200), event.clientX, event.clientY);
  }, { passive: false });
  pane.addEventListener("touchstart", () => (spread = 0));
  pane.addEventListener("touchmove", (event) => {
    if (event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const [one, other] = event.touches;
    const now = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
    if (spread) scale(now / spread, (one.clientX + other.clientX) / 2, (one.clientY + other.clientY) / 2);
    spread = now;
  }, { passive: false });
  pane.addEventListener("pointerdown", () => (travelled = 0));
  pane.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse" || event.buttons !== 1 || event.defaultPrevented) return;
    travelled += Math.hypot(event.movementX, event.movementY);
    pane.scrollBy(-event.movementX, -event.movementY);
  });
  // The end of a drag is not a tap.
  pane.addEventListener("click", (event) => travelled > 6 && event.stopPropagation(), { capture: true });
  scale(0);
}
