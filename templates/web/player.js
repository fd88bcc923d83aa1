// The order box: reads it back as it is typed, sends it, and finds out what became of a sending that had no answer.

import { box, draft, isStale, load, openRound, save, write } from "./draft.js";
import { JobQueue, parsed, part, post, swap } from "./live.js";
import { chooseNone, markChosen, renewOffers, tapsDone } from "./taps.js";

/** @typedef {import("./draft.js").Sending} Sending */

let shownRound = openRound();
/** The text whose read-back is shown, and the text whose warnings the player has been stopped to read. */
let [checked, warned] = ["", ""];
let timer = 0;
let checks = 0;
/** Whether a round has only just opened, so that a press on an empty box may be the second half of a double tap. */
let isSettling = false;
/** How many sendings and inquiries are under way or waiting. They go one at a time. */
let jobs = 0;
let isPressed = false;
const queue = new JobQueue();

/** Shows the parts of the form that apply. */
function layOut() {
  const isOpen = openRound() !== "0";
  const isEmpty = !box.value.trim();
  if (isEmpty && draft.round !== openRound()) Object.assign(draft, { round: openRound(), isPartStored: false });
  part("form").hidden = !isOpen && isEmpty;
  part("buttons").hidden = part("keep").hidden = !isOpen;
  for (const button of part("buttons").querySelectorAll("button")) button.disabled = isPressed || (isSettling && isEmpty && button.id !== "suggest");
  part("stale").hidden = !isStale() || draft.unanswered !== null || jobs > 0;
  const fate = draft.isPartStored ? "Only what you had sent of it was stored." : "It was not sent.";
  part("why").textContent = `This was written for a round that has closed. ${fate} Use it or clear it, to go on.`;
}

/** Shows the notices that have not been put away. */
function showNotices() {
  const notices = [...part("notices").querySelectorAll("p")];
  for (const notice of notices) notice.hidden = draft.seen.includes(notice.textContent ?? "");
  draft.seen = notices.filter((notice) => notice.hidden).map((notice) => notice.textContent ?? "");
  part("notices").hidden = notices.every((notice) => notice.hidden);
  const seen = document.getElementById("seen");
  if (!seen) return;
  if (seen.hidden && !part("notices").hidden) part("notices").scrollIntoView({ block: "nearest" });
  seen.hidden = false;
  // Only those that fit in the box are put away, so that none goes unseen.
  const frame = /** @type {Element} */ (part("notices").firstElementChild);
  const unseen = notices.filter((notice) => !notice.hidden);
  const inView = unseen.filter((notice, place) => place === 0 || notice.getBoundingClientRect().bottom + frame.scrollTop <= frame.getBoundingClientRect().bottom + 2);
  seen.textContent = inView.length < unseen.length ? `${unseen.length - inView.length} more` : "OK";
  seen.onclick = () => {
    draft.seen.push(...inView.map((notice) => notice.textContent ?? ""));
    frame.scrollTop = 0;
    save();
    showNotices();
  };
}

/** @param {boolean} isLarge */
function enlarge(isLarge) {
  part("screen").classList.toggle("is-reading", isLarge);
  part("enlarge").textContent = isLarge ? "Map" : "More";
}

/** @param {Document} page */
function showAnswer(page) {
  const answer = page.getElementById("answer")?.children ?? page.querySelectorAll("main .fault");
  part("answer").replaceChildren(...answer);
  part("answer").scrollTop = 0;
  part("plans").innerHTML = part("answer").querySelector("template")?.innerHTML ?? "";
  if (!part("answer").querySelector("p")) enlarge(false);
  markChosen();
}

/** Puts some words above the read-back. @type {(kind: string, words: string) => void} */
function say(kind, words) {
  if (document.getElementById("said")?.textContent === words) return;
  document.getElementById("said")?.remove();
  part("answer").prepend(Object.assign(document.createElement("p"), { id: "said", className: kind, textContent: words }));
  part("answer").scrollTop = 0;
}

/** Says whether the read-back came. */
async function check() {
  clearTimeout(timer);
  const [mine, orders] = [++checks, box.value];
  const answer = orders.trim() && openRound() !== "0" && !isStale() ? await post("check", { orders }) : { text: "" };
  if (!answer || mine !== checks) return false;
  showAnswer(parsed(answer.text));
  checked = orders;
  return true;
}

/** Puts an offered reading in the box, in place of the words that were in doubt. @type {(reading: string) => Promise<void>} */
async function takeReading(reading) {
  const orders = box.value;
  const answer = await post("./", { orders, reading });
  const mended = answer?.status === 200 ? parsed(answer.text).querySelector("textarea") : null;
  if (mended && box.value === orders) write(mended.value);
  else if (!mended) say("fault", "No answer came. Press again.");
}

function changed() {
  layOut();
  renewOffers();
  clearTimeout(timer);
  timer = setTimeout(check, 200);
}

/** "Send, ready" and "Sleep" may play the turn at once, so they wait until every warning has been in view. */
async function haveWarningsBeenSeen() {
  const wasShown = checked === box.value;
  if (!wasShown && !(await check())) {
    say("fault", "Nothing was sent, since the orders could not be read back. Press again.");
    return false;
  }
  const frame = part("answer").getBoundingClientRect();
  const alerts = [...part("answer").querySelectorAll(".alert")].map((alert) => alert.getBoundingClientRect());
  const areInView = alerts.every(({ top, bottom }) => top >= Math.max(0, frame.top - 1) && bottom <= frame.bottom + 1);
  if (!alerts.length || warned === box.value || (wasShown && areInView)) return true;
  warned = box.value;
  say("fault", "Not sent yet. Read this, and then press again.");
  enlarge(true);
  return false;
}

/** Takes in the answer to a form. @type {(sending: Sending, text: string) => void} */
function settle(sending, text) {
  const page = parsed(text);
  const left = /** @type {HTMLTextAreaElement | null} */ (page.getElementById("orders"));
  draft.unanswered = null;
  if (page.getElementById("stored")) draft.isPartStored = true;
  // Whatever was typed while it was on its way is kept.
  if (left && box.value === sending.orders) box.value = left.value;
  if (!box.value.trim()) draft.isPartStored = false;
  if (left) swap(page);
  clearTimeout(timer);
  checks++;
  enlarge(false);
  showAnswer(page);
  const isEdited = left && box.value !== left.value;
  checked = isEdited ? "" : box.value;
  if (isEdited) say("warning", "What you have changed since has NOT been sent.");
  layOut();
  save();
  chooseNone();
}

/** Asks whether the form that had no answer arrived. Gives "stored", "lost", or null if that is not known. */
async function trace() {
  const [sending, wasOpen] = [draft.unanswered, draft.unanswered?.round === openRound()];
  const answer = sending && (await post("sent", sending));
  if (!sending || !answer || draft.unanswered !== sending) return null;
  if (answer.status === 200) {
    settle(sending, answer.text);
    return "stored";
  }
  if (answer.status !== 204) return null;
  // While its round is open, it may yet arrive.
  if (wasOpen) {
    say("fault", "Your orders have NOT arrived. Send them again.");
  } else {
    draft.unanswered = null;
    say("fault", "Your orders did not arrive before the round closed.");
    save();
  }
  return "lost";
}

/**
 * @param {string} act
 * @param {{text: string, round: string}} pressed The box and its round when the button was pressed.
 */
async function send(act, pressed) {
  await tapsDone();
  const earlier = draft.unanswered;
  // An inquiry that went first may have found that these very orders had arrived.
  if (pressed.text.trim() && !box.value.trim()) return;
  if (pressed.round !== draft.round) return;
  if (earlier && (await trace()) !== "lost") return;
  if (isStale() || ((act === "ready" || act === "sleep") && !(await haveWarningsBeenSeen()))) return;
  const ticket = earlier?.ticket ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  const sending = { orders: box.value, act, round: draft.round, ticket, after: part("after").getAttribute("value") ?? "" };
  if (act !== "suggest") draft.unanswered = sending;
  clearTimeout(timer);
  checks++;
  save();
  say("warning", act === "suggest" ? "The deputy is thinking…" : "Sending…");
  const answer = await post("./", sending);
  // A proxy that has lost touch with Galloper answers in its place.
  if (answer && answer.status < 500) settle(sending, answer.text);
  else if (act === "suggest") say("fault", "No answer came. Press again.");
  else say("fault", "No answer came, so it is not known yet whether this arrived. It is safe to send it again.");
}

/**
 * Queues a request, and lays the page out again when the last one has ended.
 * @param {() => Promise<unknown>} work
 */
function queueRequest(work) {
  jobs++;
  queue.add(work).then(() => {
    if (--jobs > 0) return;
    isPressed = false;
    layOut();
  });
}

part("form").onsubmit = (event) => {
  event.preventDefault();
  const { name, value: act } = /** @type {HTMLButtonElement} */ (event.submitter);
  if (name === "reading") return void takeReading(act);
  isPressed = true;
  layOut();
  const pressed = { text: box.value, round: draft.round };
  queueRequest(() => send(act, pressed));
};
part("keep").onclick = () => {
  Object.assign(draft, { round: openRound(), isPartStored: false });
  write(box.value);
};
part("clear").onclick = () => write("");
part("enlarge").onclick = () => enlarge(!part("screen").classList.contains("is-reading"));
box.oninput = () => {
  changed();
  save();
};
window.addEventListener("storage", (event) => {
  if (event.key !== location.pathname) return;
  load();
  showNotices();
  changed();
});
document.addEventListener("reached", () => draft.unanswered && jobs === 0 && queueRequest(trace));
document.addEventListener("swapped", () => {
  showNotices();
  markChosen();
  // A ruling may have changed what the orders come to.
  if (box.value.trim() || shownRound !== openRound()) changed();
  if (shownRound === openRound()) return;
  shownRound = openRound();
  isSettling = true;
  layOut();
  setTimeout(() => {
    isSettling = false;
    layOut();
  }, 1500);
  chooseNone();
});

part("check").hidden = true;
part("enlarge").hidden = false;
if (!box.value) load();
showNotices();
layOut();
if (box.value) check();
chooseNone();
