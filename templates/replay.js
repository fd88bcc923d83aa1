// Steps through the frames of a replay. Galloper has drawn every picture and escaped every word.
export {};

/** @typedef {{turn: number, title: string, ground: number, eyes: number[][]}} Frame */
/** @type {(id: string) => HTMLElement} */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const bytes = Uint8Array.from(atob(part("data").textContent ?? ""), (letter) => letter.charCodeAt(0));
/** @type {{frames: Frame[], texts: (string | [number, number])[][], marks: number[]}} */
const { frames, texts, marks } = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();

// src/report/replay/packing.rs says how the texts are packed.
/** @type {string[]} */
const fragments = [];
const starts = [0];
for (const pieces of texts) {
  for (const piece of pieces) {
    if (typeof piece === "string") fragments.push(piece);
    else for (let left = piece[1]; left > 0; left--) fragments.push(fragments[fragments.length - piece[0]]);
  }
  starts.push(fragments.length);
}
/** @param {number} number */
const text = (number) => fragments.slice(starts[number], starts[number + 1]).join("");

const slider = /** @type {HTMLInputElement} */ (part("slider"));
/** @type {NodeListOf<HTMLElement>} */
const eyes = document.querySelectorAll("[data-eye]");
let [at, eye, ground, timer] = [0, 0, -1, 0];

/** @param {number} step */
const show = (step) => {
  at = Math.max(0, Math.min(frames.length - 1, step));
  const frame = frames[at];
  if (frame.ground !== ground) part("ground").innerHTML = text((ground = frame.ground));
  const [troops, words, score] = frame.eyes[eye].map(text);
  part("troops").innerHTML = troops;
  part("score").innerHTML = score;
  part("words").innerHTML = words.trim() || "<p class='quiet'>Nothing was seen.</p>";
  part("title").textContent = frame.title;
  part("mark").setAttribute("transform", `translate(${marks[frame.turn]})`);
  slider.value = String(at);
};

/** @param {boolean} isOn */
const play = (isOn) => {
  clearInterval(timer);
  timer = isOn ? setInterval(() => (at + 1 < frames.length ? show(at + 1) : play(false)), 1400) : 0;
  part("play").textContent = isOn ? "Pause" : "Play";
};

/** @param {number} turn */
const startOf = (turn) => {
  const first = frames.findIndex((frame) => frame.turn >= turn);
  return first < 0 ? frames.length : first;
};

/** @type {Record<string, () => number>} */
const moves = {
  back: () => at - 1,
  on: () => at + 1,
  "turn-back": () => startOf(frames[Math.max(0, at - 1)].turn),
  "turn-on": () => startOf(frames[at].turn + 1),
};
for (const [id, move] of Object.entries(moves)) part(id).onclick = () => show(move());
part("play").onclick = () => play(!timer);
slider.oninput = () => show(Number(slider.value));
for (const button of eyes) {
  button.onclick = () => {
    eye = Number(button.dataset.eye);
    eyes.forEach((other) => other.setAttribute("aria-pressed", String(other === button)));
    show(at);
  };
}
document.onkeydown = (event) => {
  const move = { ArrowLeft: moves.back, ArrowRight: moves.on }[event.key];
  if (move && event.target !== slider) show(move());
};
show(0);
