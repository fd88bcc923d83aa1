// The text in the order box, kept in the browser through a reload, and the same in every tab.

import { part } from "./live.js";

/** @typedef {{orders: string, act: string, round: string, ticket: string, after: string}} Sending */

export const box = /** @type {HTMLTextAreaElement} */ (part("orders"));

/** The round that orders can be sent for, or "0". */
export const openRound = () => part("top").dataset.round ?? "0";

export const draft = {
  /** The round that the text was written for. */
  round: openRound(),
  /** The form that was sent, while it is not known whether it arrived. @type {Sending | null} */
  unanswered: null,
  /** Whether some of the text has been stored. */
  isPartStored: false,
  /** The notices that the player has put away. @type {string[]} */
  seen: [],
};

/** Only what the player does is saved. A tab that merely watches must not wipe out what another has. */
export function save() {
  try {
    localStorage.setItem(location.pathname, JSON.stringify({ ...draft, text: box.value }));
  } catch {
    // A browser that stores nothing still has the draft in the box.
  }
}

export function load() {
  try {
    const { text, ...rest } = JSON.parse(localStorage.getItem(location.pathname) ?? "{}");
    if (typeof text !== "string") return;
    Object.assign(draft, rest);
    box.value = text;
  } catch {
    // There is no draft to bring back.
  }
}

/** Changes the text as typing does. @param {string} text */
export function write(text) {
  box.value = text;
  box.dispatchEvent(new Event("input"));
}

/** Whether the text was written for a round that has closed. */
export const isStale = () => box.value.trim() !== "" && draft.round !== openRound();
