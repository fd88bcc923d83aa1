// The order box: keeps the draft, reads it back as it is typed, and writes a line for each tap on the map.

import { ask, parsed, part, swap } from "./live.js";
import { inches, unitAt } from "./map.js";

/** @typedef {{clause: string, line: string, kind: string}} Offer */

const box = /** @type {HTMLTextAreaElement} */ (part("orders"));
const round = /** @type {HTMLInputElement} */ (part("round"));
const open = () => part("top").dataset.round ?? "0";

/** For each unit and kind of order, the line that a tap last wrote. @type {Map<string, string>} */
const tapped = new Map();
let [chosen, shown, timer, checks, taps, settles, isSending] = ["", open(), 0, 0, 0, 0, false];

/** A draft keeps the round that it was written for, so the server refuses it if that has closed. */
function keep() {
  if (!box.value.trim()) round.value = open();
  part("stale").hidden = round.value === open() || open() === "0";
  part("form").hidden = open() === "0" && !box.value.trim() && !document.getElementById("stored");
  box.rows = Math.min(12, Math.max(4, box.value.split("\n").length + 1));
  try {
    localStorage.setItem(location.pathname, JSON.stringify([round.value, box.value]));
  } catch {
    // A browser that stores nothing still has the draft in the box.
  }
}

/** @param {Document} page */
function showAnswer(page) {
  const answer = page.getElementById("answer");
  const refusal = page.querySelector("main .fault");
  part("answer").replaceChildren(...(answer?.childNodes ?? (refusal ? [refusal] : [])));
  part("plans").innerHTML = part("answer").querySelector("template")?.innerHTML ?? "";
}

async function check() {
  const mine = ++checks;
  const body = new URLSearchParams({ orders: box.value });
  const answer = box.value.trim() && open() !== "0" ? await ask("check", { method: "POST", body }) : { text: "" };
  if (answer && mine === checks) showAnswer(parsed(answer.text));
}

function changed() {
  keep();
  clearTimeout(timer);
  timer = setTimeout(check, 200);
}

/** @param {SubmitEvent} event */
async function send(event) {
  event.preventDefault();
  // The second half of a double tap must not pass the next turn unseen.
  if (isSending || (!box.value.trim() && Date.now() < settles)) return;
  clearTimeout(timer);
  const [orders, act] = [box.value, /** @type {HTMLButtonElement} */ (event.submitter).value];
  [isSending, checks] = [true, checks + 1];
  const answer = await ask("./", { method: "POST", body: new URLSearchParams({ orders, act, round: round.value }) });
  isSending = false;
  if (!answer) {
    part("answer").innerHTML = "<p class='fault'>No answer came, so this may NOT have been sent. Send it again.</p>";
    return;
  }
  const page = parsed(answer.text);
  const left = /** @type {HTMLTextAreaElement | null} */ (page.getElementById("orders"));
  // Whatever was typed while it was on its way is kept.
  if (left && box.value === orders) box.value = left.value;
  if (left) swap(page);
  if (left && act !== "suggest") round.value = open();
  clearTimeout(timer);
  showAnswer(page);
  keep();
  part("answer").firstElementChild?.scrollIntoView({ block: "nearest" });
  choose("");
}

/** @param {Offer} offer */
function write(offer) {
  const key = `${chosen} ${offer.kind}`;
  const lines = box.value.trim() ? box.value.trimEnd().split("\n") : [];
  const place = lines.indexOf(tapped.get(key) ?? offer.line);
  lines.splice(place < 0 ? lines.length : place, 1, offer.line);
  tapped.set(key, offer.line);
  box.value = lines.join("\n") + "\n";
  changed();
}

/** Takes back the line that a tap wrote. @param {Offer} offer */
function unwrite(offer) {
  box.value = box.value.split("\n").filter((line) => line !== offer.line).join("\n");
}

/**
 * Chooses a unit, or none. With a mark, it also writes the likeliest order, and offers the others in its place.
 * @param {string} unit
 * @param {Record<string, string>} [mark]
 */
async function choose(unit, mark) {
  const mine = ++taps;
  chosen = unit;
  for (const handle of document.querySelectorAll("polygon")) handle.classList.toggle("chosen", handle.dataset.unit === unit);
  const answer = unit ? await ask(`tap?${new URLSearchParams({ unit, ...mark })}`) : null;
  if (mine !== taps) return;
  /** @type {{name: string, reach: string, offers: Offer[], objection?: string}} */
  const { name, reach, offers, objection } = answer?.status === 200 ? JSON.parse(answer.text) : { name: "", reach: "", offers: [] };
  const drawn = parsed(reach);
  part("reach").replaceChildren(...drawn.querySelectorAll("svg"));
  part("key").replaceChildren(...drawn.querySelectorAll("p"));
  const { hint, next } = part("top").dataset;
  const advice = objection ?? (mark && !offers.length ? "it cannot be ordered to do that now." : next);
  part("hint").textContent = !name ? (hint ?? "") : document.querySelector(".chosen.mine") && advice ? `${name}: ${advice}` : name;
  /** @type {Offer | undefined} */
  let written;
  const buttons = offers.map((offer) => {
    const button = Object.assign(document.createElement("button"), { textContent: offer.clause });
    button.onclick = () => {
      if (mark && written && written.kind !== offer.kind) unwrite(written);
      write((written = offer));
      buttons.forEach((other) => other.setAttribute("aria-pressed", String(other === button)));
    };
    return button;
  });
  part("offers").replaceChildren(...buttons);
  if (mark && !objection) buttons.at(0)?.click();
}

part("sheets").onclick = (event) => {
  const isOrdering = Boolean(document.querySelector(".chosen.mine")) && open() !== "0";
  const [near, { x, y }] = [unitAt(event), inches(event)];
  // The ground beside a friend, or under its label, must still be a place to go to.
  const handle = isOrdering && near?.classList.contains("mine") && !near.isPointInFill(inches(event)) ? undefined : near;
  const unit = handle?.dataset.unit ?? "";
  if (unit === chosen || !isOrdering || handle?.classList.contains("mine")) choose(unit === chosen ? "" : unit);
  else choose(chosen, unit ? { on: unit } : { x: String(Math.round(x * 100)), y: String(Math.round(y * 100)) });
};
part("keep").onclick = () => {
  round.value = open();
  changed();
};
part("clear").onclick = () => {
  box.value = "";
  changed();
};
part("form").onsubmit = send;
part("check").hidden = true;
box.oninput = changed;
document.addEventListener("swapped", () => {
  if (shown === open() && document.querySelector("polygon.chosen") === null === !chosen) return;
  if (shown !== open()) {
    settles = Date.now() + 2000;
    changed();
  }
  shown = open();
  choose("");
});

try {
  const [written, text] = JSON.parse(localStorage.getItem(location.pathname) ?? "[]");
  if (text && !box.value) [round.value, box.value] = [written, text];
} catch {
  // There is no draft to bring back.
}
if (box.value) changed();
choose("");
