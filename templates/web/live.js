// Keeps a page up to date. The server makes whole pages, and the parts marked data-live are swapped in.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

/** After this many milliseconds the page says that it is waiting, and after this many it stops. */
const [SLOW, LOST] = [2500, 20000];
const WAITING = "Waiting for Galloper to answer…";

/** @type {(id: string) => HTMLElement} */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Runs jobs one at a time, in the order that they were added. One that fails does not stop the rest. */
export class JobQueue {
  /** Settles when every job so far has ended. */
  done = Promise.resolve();

  /** @param {() => unknown} job */
  add(job) {
    this.done = this.done.then(job).then(() => {}, console.error);
    return this.done;
  }
}

/** Each live part as the server last sent it. */
const known = new Map([...document.querySelectorAll("[data-live]")].map((live) => [live.id, live.outerHTML]));
/** The requests that are slow to be answered. */
const overdue = new Set();
let tag = "";
let skew = 0;
let swaps = 0;

/** @param {string} words */
const warn = (words) => Object.assign(part("link"), { textContent: words, hidden: !words });

/**
 * Gives null, and says so on the page, if Galloper cannot be reached.
 * @param {string} url
 * @param {RequestInit} [options] With a signal of null, it waits for as long as it takes, and the caller says so.
 */
export async function ask(url, options) {
  const slow = setTimeout(() => options?.signal !== null && overdue.add(slow) && warn(WAITING), SLOW);
  try {
    const answer = await fetch(url, { signal: AbortSignal.timeout(LOST), ...options });
    const text = await answer.text();
    // A phone's clock may be wrong. The header has only whole seconds, so small differences are let be.
    const ahead = Date.parse(answer.headers.get("date") ?? "") + 500 - Date.now();
    if (Math.abs(ahead - skew) > 1500) skew = ahead;
    overdue.delete(slow);
    warn(overdue.size ? WAITING : "");
    return { status: answer.status, tag: answer.headers.get("etag") ?? "", text };
  } catch {
    warn("Galloper cannot be reached. Check the Wi-Fi: what you have typed is safe.");
    return null;
  } finally {
    clearTimeout(slow);
    overdue.delete(slow);
  }
}

/** @type {(url: string, fields: Record<string, string>) => ReturnType<typeof ask>} */
export const post = (url, fields) => ask(url, { method: "POST", body: new URLSearchParams(fields) });

/** @param {string} text */
export const parsed = (text) => new DOMParser().parseFromString(text, "text/html");

/** @param {Element} form */
const fieldsOf = (form) => [.../** @type {NodeListOf<Field>} */ (form.querySelectorAll("[name]"))];

/** @param {Field} field */
function isChanged(field) {
  if (field instanceof HTMLSelectElement) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((option) => option.defaultSelected));
  if (field instanceof HTMLInputElement && ["checkbox", "radio"].includes(field.type)) return field.checked !== field.defaultChecked;
  return field.value !== field.defaultValue;
}

/**
 * Puts a new part in the place of an old, and keeps whatever was typed, opened or in focus there.
 * @param {HTMLElement} old
 * @param {Element} fresh
 */
function replace(old, fresh) {
  const focus = document.activeElement;
  old.replaceWith(fresh);
  for (const drawer of [old, ...old.querySelectorAll("details")]) {
    if (drawer.hasAttribute("open")) document.getElementById(drawer.id)?.setAttribute("open", "");
  }
  for (const form of old.querySelectorAll("form")) {
    const twins = fieldsOf(document.getElementById(form.getAttribute("id") ?? "") ?? form);
    const isBegun = fieldsOf(form).some(isChanged);
    for (const [place, field] of fieldsOf(form).entries()) {
      const twin = twins.at(place);
      if (twin?.name !== field.name) continue;
      // A form that has been written in still speaks of the game as it was, so the server refuses it once.
      if (isChanged(field) || (isBegun && field.name === "edition")) twin.value = field.value;
      if (isChanged(field) && "checked" in field && "checked" in twin) twin.checked = field.checked;
      if (field === focus) twin.focus({ preventScroll: true });
      if (field === focus && "selectionStart" in field && "setSelectionRange" in twin && field.selectionStart !== null) {
        twin.setSelectionRange(field.selectionStart, field.selectionEnd);
      }
    }
  }
}

/** @param {Document} page */
export function swap(page) {
  const changed = [...page.querySelectorAll("[data-live]")].filter((live) => known.get(live.id) !== live.outerHTML);
  for (const live of changed) {
    known.set(live.id, live.outerHTML);
    const old = document.getElementById(live.id);
    if (old) replace(old, live);
  }
  tag = "";
  swaps++;
  if (changed.length) document.dispatchEvent(new Event("swapped"));
  tick();
}

function tick() {
  for (const clock of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-ends]"))) {
    const left = Math.ceil(Number(clock.dataset.ends) - (Date.now() + skew) / 1000);
    const [days, hours, minutes] = [left / 86400, (left / 3600) % 24, (left / 60) % 60].map(Math.floor);
    const short = hours ? `${hours} h ${minutes} min` : `${minutes}:${String(left % 60).padStart(2, "0")}`;
    clock.textContent = left <= 0 ? "Time is up" : days ? `${days} d ${hours} h` : short;
    clock.classList.toggle("late", left <= 60);
  }
}

async function look() {
  const before = swaps;
  const answer = document.hidden ? null : await ask("./", { headers: { "If-None-Match": tag } });
  if (answer?.status === 404) warn("This link no longer works. Ask the umpire for a new one.");
  // A page that was asked for before the last swap may be older than what is shown.
  if (answer?.status === 200 && before === swaps) {
    swap(parsed(answer.text));
    tag = answer.tag;
  }
  if (answer) document.dispatchEvent(new Event("reached"));
  setTimeout(look, 1000);
}

setInterval(tick, 250);
setTimeout(look, 1000);
tick();
