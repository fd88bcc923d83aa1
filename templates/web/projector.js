// Plays each new round on the wall a step at a time, and then shows the table as it stands.

import { part } from "./live.js";

/** The time to look at the map, and then for each word: 170 a minute, read from across a room. */
const [MS_A_PAGE, MS_A_WORD] = [2500, 350];

/** @type {(kind: string) => string[]} */
const all = (kind) => [...part("film").querySelectorAll(`template.${kind}`)].map((template) => template.innerHTML);
const filmNow = () => all("told").join() + part("film").dataset.round;
const told = part("told");
let at = Infinity;
let timer = 0;
let film = filmNow();

/** While a step is shown, nothing of the present is: its title and score would give the ending away. */
function hideThePresent() {
  const isPast = at < all("step").length;
  for (const id of ["now", "top", "present"]) part(id).hidden = isPast;
  for (const id of ["then", "heading", "told"]) part(id).hidden = !isPast;
  // Nobody can scroll a wall, so long news is made smaller.
  const present = part("present");
  present.style.fontSize = "";
  for (let percent = 95; percent >= 60 && present.scrollHeight > present.clientHeight; percent -= 5) present.style.fontSize = `${percent}%`;
  return isPast;
}

/** A long step is turned a page at a time. Says whether there was another. */
function turnPage() {
  if (told.scrollTop + told.clientHeight >= told.scrollHeight - 4) return false;
  told.scrollTop += told.clientHeight * 0.85;
  return true;
}

function waitForReaders() {
  const words = (told.innerText.split(/\s+/).length * told.clientHeight) / Math.max(1, told.scrollHeight);
  timer = setTimeout(() => (turnPage() ? waitForReaders() : show(at + 1, true)), MS_A_PAGE + MS_A_WORD * words);
}

/**
 * Past the last step comes the present.
 * @param {number} step
 * @param {boolean} goesOn
 */
function show(step, goesOn) {
  clearTimeout(timer);
  const steps = all("step");
  at = Math.max(0, Math.min(step, steps.length));
  part("again").toggleAttribute("disabled", !steps.length);
  if (!hideThePresent()) return;
  part("field").innerHTML = all("field")[0];
  part("step").innerHTML = steps[at];
  part("heading").innerHTML = all("heading")[at];
  told.innerHTML = all("told")[at];
  told.scrollTop = 0;
  if (goesOn) waitForReaders();
}

/** @param {number} steps */
function by(steps) {
  clearTimeout(timer);
  if (steps < 0 || !turnPage()) show(at + steps, false);
}

part("back").onclick = () => by(-1);
part("on").onclick = () => by(1);
part("again").onclick = () => show(0, true);
document.onkeydown = (event) => {
  const steps = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key];
  if (steps) by(steps);
};
document.addEventListener("swapped", () => {
  if (filmNow() !== film) show(0, true);
  else hideThePresent();
  film = filmNow();
});
show(at, false);
