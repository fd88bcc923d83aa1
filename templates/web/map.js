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

/** @typedef {{x: number, y: number}} Spot */

/**
 * How many pixels a spot is from a side of a shape.
 * @type {(spot: Spot, from: Spot, to: Spot) => number}
 */
function gapToSide(spot, from, to) {
  const [across, down] = [to.x - from.x, to.y - from.y];
  const along = ((spot.x - from.x) * across + (spot.y - from.y) * down) / (across * across + down * down || 1);
  const share = Math.max(0, Math.min(1, along));
  return Math.hypot(from.x + share * across - spot.x, from.y + share * down - spot.y);
}

/** @type {(event: MouseEvent, handle: SVGPolygonElement) => number} */
function gapToUnit(event, handle) {
  if (handle.isPointInFill(inches(event))) return 0;
  const matrix = handle.getScreenCTM() ?? undefined;
  const corners = [...handle.points].map(({ x, y }) => new DOMPoint(x, y).matrixTransform(matrix));
  const spot = { x: event.clientX, y: event.clientY };
  return Math.min(...corners.map((corner, place) => gapToSide(spot, corner, corners[(place + 1) % corners.length])));
}

/** @type {(event: MouseEvent, label: Element) => number} */
function gapToLabel({ clientX: x, clientY: y }, label) {
  const { left, right, top, bottom } = label.getBoundingClientRect();
  return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
}

const lettering = () => [...((document.querySelector("#plans svg") ?? document.querySelector("#troops svg"))?.querySelectorAll("text") ?? [])];

/**
 * The name of a place that is under a pointer, or nothing.
 * @param {MouseEvent} event
 */
export const nameAt = (event) => lettering().find((label) => label.matches("rect + text:not([font-weight])") && gapToLabel(event, label) <= 4)?.textContent ?? "";

/**
 * The unit that a pointer is meant for: the nearest, counting its label as part of it, if that is within reach.
 * @param {MouseEvent} event
 * @param {number} reach In pixels.
 */
export function unitAt(event, reach) {
  const badges = lettering().filter((label) => label.hasAttribute("font-weight"));
  const labels = new Map(badges.map((label) => [label.textContent?.split(" ")[0], label]));
  /** @type {{handle: SVGPolygonElement, gap: number, isOnFigures: boolean} | undefined} */
  let nearest;
  for (const handle of /** @type {NodeListOf<SVGPolygonElement>} */ (document.querySelectorAll("#handles polygon"))) {
    const label = labels.get(handle.dataset.unit ?? "");
    const toFigures = gapToUnit(event, handle);
    const gap = Math.min(toFigures, label ? gapToLabel(event, label) : Infinity);
    if (gap <= reach && gap < (nearest?.gap ?? Infinity)) nearest = { handle, gap, isOnFigures: toFigures === 0 };
  }
  return nearest;
}

if (pane && sheets && tools) {
  let [zoom, spread, travelled] = [1, 0, 0];
  let isZoomed = false;

  /** Zooms about a point of the screen. @type {(by: number, x?: number, y?: number) => void} */
  const scale = (by, x, y) => {
    const [frame, before] = [pane.getBoundingClientRect(), sheets.getBoundingClientRect()];
    [x, y] = [x ?? frame.x + frame.width / 2, y ?? frame.y + frame.height / 2];
    const whole = Math.min(1, (frame.height * before.width) / (before.height * frame.width));
    zoom = Math.min(10, Math.max(whole, zoom * by));
    isZoomed = zoom > whole;
    sheets.style.width = `${zoom * 100}%`;
    const after = sheets.getBoundingClientRect();
    pane.scrollBy(after.x + ((x - before.x) * after.width) / before.width - x, after.y + ((y - before.y) * after.height) / before.height - y);
  };

  tools.hidden = false;
  document.getElementById("in")?.addEventListener("click", () => {
    scale(1.5);
    const [unit, frame] = [document.querySelector("#handles .chosen")?.getBoundingClientRect(), pane.getBoundingClientRect()];
    if (unit) pane.scrollBy(unit.x + unit.width / 2 - frame.x - frame.width / 2, unit.y + unit.height / 2 - frame.y - frame.height / 2);
  });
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
  // The whole table stays in view as its window changes size, unless the reader has zoomed in.
  new ResizeObserver(() => pane.clientHeight && scale(isZoomed ? 1 : 0)).observe(pane, { box: "border-box" });
}
