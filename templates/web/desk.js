// The umpire's pages: dragging a unit fills in a ruling, and a scenario can be read from a file.

import { part } from "./live.js";
import { inches, unitAt } from "./map.js";

if (location.search) history.replaceState(null, "", "./");

let [edition, settles] = [document.getElementById("top")?.dataset.edition, 0];

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.sure;
  if (Date.now() < settles || (question && !confirm(question))) event.preventDefault();
  else settles = Date.now() + 1000;
});

// A form that has been written in still speaks of the game as it was, so the server refuses it once, keeping its text.
document.addEventListener("swapped", () => {
  const fresh = document.getElementById("top")?.dataset.edition;
  if (fresh === edition) return;
  // A click that was meant for the last turn's button must not land on this one's.
  [edition, settles] = [fresh, Date.now() + 700];
  for (const form of document.forms) {
    const boxes = /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("textarea, input[placeholder]"));
    if (![...boxes].some((box) => box.value)) form.querySelector("[name='edition']")?.setAttribute("value", fresh ?? "");
  }
});

const file = /** @type {HTMLInputElement | null} */ (document.getElementById("file"));
if (file) {
  file.hidden = false;
  file.onchange = () => {
    // Unlike a blob's own text(), this honours the byte-order mark of a file from Notepad.
    const reader = new FileReader();
    reader.onload = () => Object.assign(part("source"), { value: reader.result });
    if (file.files?.length) reader.readAsText(file.files[0]);
  };
}

const sheets = document.getElementById("sheets");
sheets?.addEventListener("touchstart", (event) => event.target instanceof SVGPolygonElement && event.preventDefault(), { passive: false });
sheets?.addEventListener("pointerdown", (down) => {
  const [handle, from] = [unitAt(down), inches(down)];
  if (!handle) return;
  const form = /** @type {HTMLFormElement} */ (part("unit"));
  const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  for (const other of document.querySelectorAll("polygon")) {
    other.setAttribute("class", other === handle ? "chosen dragged" : "");
    other.removeAttribute("transform");
  }
  [field("unit").value, field("to").value] = [handle.dataset.unit ?? "", ""];
  sheets.setPointerCapture(down.pointerId);
  sheets.onpointermove = (move) => {
    move.preventDefault();
    if (Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) < 4) return;
    const [to, [x, y]] = [inches(move), (handle.dataset.at ?? "").split(",").map(Number)];
    handle.setAttribute("transform", `translate(${to.x - from.x} ${to.y - from.y})`);
    field("to").value = [x + to.x - from.x, y + to.y - from.y].map((length) => Math.max(0, length).toFixed(1)).join(",");
  };
  sheets.onlostpointercapture = () => {
    sheets.onpointermove = null;
    form.closest("details")?.setAttribute("open", "");
    field("reason").focus();
  };
});
