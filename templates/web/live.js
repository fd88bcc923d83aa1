// Keeps a page up to date. The server makes whole pages, and the parts marked data-live are swapped in.

/** @type {(id: string) => HTMLElement} */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Each live part as the server last sent it. */
const known = new Map([...document.querySelectorAll("[data-live]")].map((live) => [live.id, live.outerHTML]));
let [tag, skew, swaps] = ["", 0, 0];

/** @param {string} words */
const warn = (words) => Object.assign(part("link"), { textContent: words, hidden: !words });

/**
 * Gives null, and says so on the page, if Galloper cannot be reached.
 * @param {string} url
 * @param {RequestInit} [options]
 */
export async function ask(url, options) {
  try {
    const answer = await fetch(url, { ...options, signal: AbortSignal.timeout?.(30000) });
    const text = await answer.text();
    // A phone's clock may be wrong. The header has only whole seconds, so small differences are let be.
    const ahead = Date.parse(answer.headers.get("date") ?? "") + 500 - Date.now();
    if (Math.abs(ahead - skew) > 1500) skew = ahead;
    warn("");
    return { status: answer.status, tag: answer.headers.get("etag") ?? "", text };
  } catch {
    warn("Galloper cannot be reached. Check the Wi-Fi: what you have typed is safe.");
    return null;
  }
}

/** @param {string} text */
export const parsed = (text) => new DOMParser().parseFromString(text, "text/html");

/** @param {Document} page */
export function swap(page) {
  const changed = [...page.querySelectorAll("[data-live]")].filter((live) => known.get(live.id) !== live.outerHTML);
  for (const live of changed) {
    known.set(live.id, live.outerHTML);
    const old = document.getElementById(live.id);
    const chosen = old instanceof HTMLSelectElement ? old.value : null;
    old?.replaceWith(live);
    if (chosen && live instanceof HTMLSelectElement) live.value = chosen;
  }
  [tag, swaps] = ["", swaps + 1];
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
  setTimeout(look, 1000);
}

setInterval(tick, 250);
setTimeout(look, 1000);
tick();
