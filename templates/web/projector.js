// Plays each new round on the wall a step at a time, and then shows the table as it stands.

import { part } from "./live.js";

/** @type {(kind: string) => string[]} */
const all = (kind) => [...part("film").querySelectorAll(`template.${kind}`)].map((template) => template.innerHTML);
let [at, timer, film] = [Infinity, 0, all("told").join() + part("film").dataset.round];

/**
 * Past the last step comes the present.
 * @param {number} step
 * @param {boolean} goesOn
 */
function show(step, goesOn) {
  clearTimeout(timer);
  const [steps, words] = [all("step"), all("told")];
  at = Math.max(0, Math.min(step, steps.length));
  const isPast = at < steps.length;
  part("now").hidden = part("news").hidden = isPast;
  part("then").hidden = part("told").hidden = !isPast;
  part("again").toggleAttribute("disabled", !steps.length);
  if (!isPast) return;
  [part("field").innerHTML, part("step").innerHTML, part("told").innerHTML] = [all("field")[0], steps[at], words[at]];
  const told = part("told");
  told.scrollTop = 0;
  // A long step is turned a page at a time.
  const turn = () => {
    if (told.scrollTop + told.clientHeight >= told.scrollHeight - 4) return show(at + 1, true);
    told.scrollTop += told.clientHeight * 0.85;
    timer = setTimeout(turn, 6000);
  };
  if (goesOn) timer = setTimeout(turn, Math.min(8000, 3000 + 8 * told.innerText.length));
}

/** @param {number} steps */
function by(steps) {
  const told = part("told");
  clearTimeout(timer);
  if (steps > 0 && told.scrollTop + told.clientHeight < told.scrollHeight - 4) told.scrollTop += told.clientHeight * 0.85;
  else show(Math.min(at, all("step").length) + steps, false);
}
part("back").onclick = () => by(-1);
part("on").onclick = () => by(1);
part("again").onclick = () => show(0, true);
document.onkeydown = (event) => {
  const steps = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key];
  if (steps) by(steps);
};
document.addEventListener("swapped", () => {
  const fresh = all("told").join() + part("film").dataset.round;
  if (fresh !== film) show(0, true);
  else part("now").hidden = part("news").hidden = !part("then").hidden;
  film = fresh;
});
show(at, false);
