// Turns taps on the map into orders. The server says what each tap may mean, and rewrites the box for each meaning.

import { box, isStale, openRound, write } from "./draft.js";
import { JobQueue, parsed, part, post } from "./live.js";
import { inches, nameAt, unitAt } from "./map.js";

/** @typedef {{clause: string, with: string, without: string | null}} Offer */
/** @typedef {{name: string, reach: string, offers: Offer[], objection: string | null, cleared: string | null}} Meanings */
/** @typedef {Record<string, string>} Mark */

/** How many pixels a finger, and a mouse, may be off a unit or its label. */
const [FINGER, MOUSE] = [24, 8];

let chosen = "";
/** Whether that unit has been ordered in this round. */
let hasOrders = false;
/** The box as the offers that are shown left it. */
let offered = "";
/** Each tap waits for the one before, so that it builds on what that wrote. */
const queue = new JobQueue();

/** Waits until every tap so far has been written. */
export const tapsDone = () => queue.done;

const canOrder = () => Boolean(document.querySelector("#handles .chosen.mine")) && openRound() !== "0" && !isStale();

export function markChosen() {
  for (const shown of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-unit]"))) {
    shown.classList.toggle("chosen", shown.dataset.unit === chosen);
  }
}

/** @type {(label: string, isPressed: boolean, work: () => unknown) => HTMLButtonElement} */
function button(label, isPressed, work) {
  return Object.assign(document.createElement("button"), { textContent: label, ariaPressed: String(isPressed), onclick: () => queue.add(work) });
}

/** @param {string} text */
function rewrite(text) {
  offered = text;
  write(text);
  const lines = text.split("\n");
  const line = lines.findIndex((line) => line.startsWith(`${chosen}:`));
  if (line >= 0) box.scrollTop = (box.scrollHeight * line) / lines.length;
}

/** @type {(unit: string, mark?: Mark) => Promise<Meanings | null>} */
async function meaningsOf(unit, mark) {
  const orders = box.value;
  const answer = await post("tap", { unit, orders, ...mark });
  if (answer?.status !== 200) return null;
  // What was typed meanwhile must not be lost.
  return orders === box.value ? JSON.parse(answer.text) : meaningsOf(unit, mark);
}

/** @type {(meanings: Meanings | null, advice?: string) => void} */
function describe(meanings, advice) {
  const drawn = parsed(meanings?.reach ?? "");
  part("reach").replaceChildren(...drawn.querySelectorAll("svg"));
  part("key").replaceChildren(...drawn.querySelectorAll("p"));
  const { hint, next } = part("top").dataset;
  const words = advice ?? (canOrder() ? next : "");
  part("hint").textContent = meanings ? meanings.name + (words ? `: ${words}` : "") : (hint ?? "");
}

/**
 * Chooses a unit, or none, and offers what it can do where it stands.
 * @param {string} unit
 * @param {HTMLButtonElement[]} [others] What else the tap may have meant.
 */
async function choose(unit, others = []) {
  chosen = unit;
  markChosen();
  const meanings = unit ? await meaningsOf(unit) : null;
  offered = box.value;
  hasOrders = meanings?.cleared !== null;
  describe(meanings);
  const buttons = [...others];
  if (meanings && canOrder()) {
    /** @param {string} text */
    const change = (text) => () => {
      rewrite(text);
      return choose(unit);
    };
    if (meanings.cleared !== null) buttons.push(button("Take back", false, change(meanings.cleared)));
    buttons.push(...meanings.offers.map((offer) => button(offer.clause, offer.without !== null, change(offer.without ?? offer.with))));
  }
  part("offers").replaceChildren(...buttons);
  if (others.length || !meanings) part("offers").scrollLeft = 0;
}

/**
 * Writes the likeliest order for a tap, and offers the others in its place.
 * @param {string} unit
 * @param {Mark} mark
 */
async function order(unit, mark) {
  chosen = unit;
  markChosen();
  const meanings = await meaningsOf(unit, mark);
  if (!meanings) return;
  hasOrders = true;
  const before = (offered = box.value);
  /** @param {Offer} [taken] */
  const take = (taken) => {
    if (taken) rewrite(taken.with);
    const undo = button("Undo", false, () => {
      rewrite(before);
      return choose(unit);
    });
    const buttons = meanings.offers.map((offer) => button(offer.clause, offer === taken, () => take(offer)));
    part("offers").replaceChildren(...(taken ? [undo] : []), ...buttons);
  };
  const objection = meanings.objection ?? (meanings.offers.length ? undefined : "it cannot be ordered to do that now.");
  describe(meanings, objection);
  take(objection ? undefined : meanings.offers[0]);
  part("offers").scrollLeft = 0;
}

/** @type {(near: ReturnType<typeof unitAt>, place: Mark) => Promise<void>} */
function tapped(near, place) {
  const unit = near?.handle.dataset.unit ?? "";
  if (!canOrder()) return choose(unit);
  if (!near) return order(chosen, place);
  if (near.handle.classList.contains("enemy")) return order(chosen, { ...place, on: unit });
  if (near.isOnFigures) return choose(unit === chosen ? "" : unit);
  // Just beside the unit in hand it is a short move, unless that would overwrite an order.
  if (unit === chosen && near.gap > MOUSE && !hasOrders) return order(chosen, place);
  // A tap beside a friend never writes an order, since it may be meant to choose that friend.
  const mover = chosen;
  return choose(unit, [button(unit === mover ? "Move it here" : `No: move ${mover} here`, false, () => order(mover, place))]);
}

export const chooseNone = () => queue.add(() => choose(""));

let reach = MOUSE;
part("sheets").onpointerdown = (event) => (reach = event.pointerType === "mouse" ? MOUSE : FINGER);
// A phone moves a click to whatever it takes to be the nearest button, so the place comes from the finger itself.
/** @type {MouseEvent | undefined} */
let lifted;
part("sheets").onpointerup = (event) => (lifted = event);
part("sheets").onclick = (click) => {
  const event = lifted ?? click;
  const { x, y } = inches(event);
  const label = nameAt(event);
  // A tap right on a place's name is for that place, whoever stands near it.
  const near = unitAt(event, label && canOrder() ? MOUSE : reach);
  queue.add(() => tapped(near, { label, x: String(Math.round(x * 100)), y: String(Math.round(y * 100)) }));
};

let timer = 0;
/** The offers rewrite the whole box, so they are void once anything else has changed it. */
export function renewOffers() {
  if (!chosen || box.value === offered) return;
  part("offers").replaceChildren();
  clearTimeout(timer);
  timer = setTimeout(() => queue.add(() => box.value === offered && part("offers").children.length ? null : choose(chosen)), 400);
}
