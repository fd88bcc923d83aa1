// The umpire's pages: sends a form without leaving the page, reads a file into a box, and lets a unit be dragged.

import { ask, parsed, part, swap } from "./live.js";
import { inches, unitAt } from "./map.js";

/** How many pixels a pointer may be off the unit that it drags. */
const REACH = 10;

if (location.search) history.replaceState(null, "", "./");

/** @type {<K extends keyof HTMLElementTagNameMap>(name: K, more: object) => HTMLElementTagNameMap[K]} */
const made = (name, more) => Object.assign(document.createElement(name), more);

/** Says at the top of the window what a form did. @param {Element | null} [words] */
function tell(words) {
  const close = made("button", { textContent: "×", ariaLabel: "Close", onclick: () => tell() });
  part("news").replaceChildren(...(words ? [words, close] : []));
}

/** @type {(question: string) => Promise<boolean>} */
function isSure(question) {
  const form = made("form", { method: "dialog", className: "row" });
  form.append(made("button", { textContent: "No", autofocus: true }), made("button", { id: "yes", textContent: "Yes", value: "yes", className: "main" }));
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.append(made("p", { textContent: question }), form);
  dialog.showModal();
  return new Promise((answer) => {
    dialog.onclose = () => {
      dialog.remove();
      answer(dialog.returnValue === "yes");
    };
  });
}

/** @type {(id: string, action: string, fields: FormData) => Promise<void>} */
async function send(id, action, fields) {
  tell(made("p", { className: "warning", textContent: "Working on it…" }));
  const hasFile = [...fields.values()].some((value) => value instanceof File);
  const body = hasFile ? fields : new URLSearchParams([...fields].map(([name, value]) => [name, String(value)]));
  const answer = await ask(action, { method: "POST", body, signal: null });
  if (!answer) return tell(made("p", { className: "fault", textContent: "No answer came. See whether it was done before you send it again." }));
  const page = parsed(answer.text);
  const question = page.querySelector("#question p")?.textContent;
  if (question) {
    tell();
    fields.set("sure", "yes");
    return (await isSure(question)) ? send(id, action, fields) : undefined;
  }
  const form = /** @type {HTMLFormElement | null} */ (document.getElementById(id));
  tell(page.querySelector("#news p, main .fault"));
  if (answer.status === 200) {
    form?.reset();
    form?.closest("details")?.removeAttribute("open");
    swap(page);
  } else {
    // The umpire has now been told if the game has changed, so the form may be sent again as it is.
    const edition = page.querySelector("[name='edition']")?.getAttribute("value");
    if (edition) form?.querySelector("[name='edition']")?.setAttribute("value", edition);
  }
}

/** The forms that are on their way. */
const sending = new Set();
/** Until then, a press on the turn's button is taken to have been meant for the button that was there before. */
let settles = 0;
let turn = document.getElementById("turn")?.innerHTML;

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.getAttribute("method") !== "post") return;
  if ("leaves" in form.dataset) {
    // A double click must not start two games.
    if (Date.now() < settles) event.preventDefault();
    settles = Date.now() + 2000;
    return;
  }
  event.preventDefault();
  const id = form.getAttribute("id") ?? "";
  if (sending.has(id) || (form.closest("#turn") && Date.now() < settles)) return;
  sending.add(id);
  event.submitter?.setAttribute("disabled", "");
  await send(id, form.getAttribute("action") ?? "", new FormData(form));
  event.submitter?.removeAttribute("disabled");
  sending.delete(id);
});

function showFilePickers() {
  for (const picker of /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("[data-into]"))) {
    picker.hidden = false;
    picker.onchange = () => {
      // Unlike a blob's own text(), this honours the byte-order mark of a file from Notepad.
      const reader = new FileReader();
      reader.onload = () => Object.assign(part(picker.dataset.into ?? ""), { value: reader.result });
      if (picker.files?.length) reader.readAsText(picker.files[0]);
    };
  }
}

document.addEventListener("swapped", () => {
  showFilePickers();
  const fresh = document.getElementById("turn")?.innerHTML;
  if (fresh !== turn) settles = Date.now() + 700;
  turn = fresh;
});
showFilePickers();
tell(part("news").firstElementChild);

/** @type {(name: string) => HTMLInputElement} */
const moveField = (name) => /** @type {HTMLInputElement} */ (document.querySelector(`#move [name='${name}']`));

const sheets = document.getElementById("sheets");
let isDragging = false;
sheets?.addEventListener("touchstart", (event) => isDragging && event.preventDefault(), { passive: false });
sheets?.addEventListener("pointerdown", (down) => {
  const [handle, from] = [unitAt(down, REACH)?.handle, inches(down)];
  if (!handle || !down.isPrimary || !moveField("unit")) return;
  isDragging = true;
  for (const other of document.querySelectorAll("#handles polygon")) {
    other.setAttribute("class", other === handle ? "chosen dragged" : "");
    other.removeAttribute("transform");
  }
  moveField("unit").value = handle.dataset.unit ?? "";
  moveField("to").value = "";
  sheets.setPointerCapture(down.pointerId);
  sheets.onpointermove = (move) => {
    move.preventDefault();
    if (Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) < 4) return;
    const [to, [x, y]] = [inches(move), (handle.dataset.at ?? "").split(",").map(Number)];
    handle.setAttribute("transform", `translate(${to.x - from.x} ${to.y - from.y})`);
    moveField("to").value = [x + to.x - from.x, y + to.y - from.y].map((length) => Math.max(0, length).toFixed(1)).join(",");
  };
  sheets.onlostpointercapture = () => {
    sheets.onpointermove = null;
    isDragging = false;
    part("move-drawer").setAttribute("open", "");
    moveField("reason").focus();
  };
});
