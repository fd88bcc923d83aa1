// Steps through the frames of a replay. Galloper has drawn every picture and escaped every word.
"use strict";
{
  /** @typedef {{turn: number, title: string, ground: number, eyes: [number, number][]}} Frame */
  /** @type {(id: string) => HTMLElement} */
  const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @type {{frames: Frame[], parts: string[], marks: number[]}} */
  const { frames, parts, marks } = JSON.parse(part("data").textContent ?? "");
  const slider = /** @type {HTMLInputElement} */ (part("slider"));
  /** @type {NodeListOf<HTMLElement>} */
  const eyes = document.querySelectorAll("[data-eye]");
  let [at, eye, ground, timer] = [0, 0, -1, 0];

  /** @param {number} step */
  const show = (step) => {
    at = Math.max(0, Math.min(frames.length - 1, step));
    const frame = frames[at];
    if (frame.ground !== ground) part("ground").innerHTML = parts[(ground = frame.ground)];
    part("troops").innerHTML = parts[frame.eyes[eye][0]];
    part("words").innerHTML = parts[frame.eyes[eye][1]].trim() || "<p class='quiet'>Nothing was seen.</p>";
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
}
