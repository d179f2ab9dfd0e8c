// Steps and plays through a numbered sequence.
import { bindButtons, bindKeys, counted, element, show } from "./dom.js";

/** After a hidden tab or a slow frame, no more than this is made up for. */
const LONGEST_FRAME_MS = 250;

export class Playback {
  /** The steps made, with the fraction of the one under way. */
  time = 0;
  isPlaying = false;
  #length = 0;
  #lastFrame = 0;
  #scrub = element("scrub", HTMLInputElement);
  #speed = element("speed", HTMLInputElement);
  #noun;
  #onChange;

  /**
   * @param {string} noun what a step is called
   * @param {number} stepsASecond a power of two
   * @param {() => void} onChange
   */
  constructor(noun, stepsASecond, onChange) {
    this.#noun = noun;
    this.#onChange = onChange;
    const first = () => this.stopAt(0);
    const back = () => this.stopAt(Math.ceil(this.time) - 1);
    const play = () => this.#toggle();
    const step = () => this.stopAt(this.step + 1);
    const last = () => this.stopAt(this.#length);
    bindButtons({ first, back, play, step, last });
    bindKeys({ home: first, arrowleft: back, " ": play, arrowright: step, end: last });
    bindKeys({ "+": () => this.#changeSpeed(1), "-": () => this.#changeSpeed(-1) });
    this.#scrub.addEventListener("input", () => this.stopAt(this.#scrub.valueAsNumber));
    this.#speed.addEventListener("input", () => this.#changeSpeed(0));
    this.#speed.valueAsNumber = Math.log2(stepsASecond);
    this.#changeSpeed(0);
    requestAnimationFrame((now) => this.#frame(now));
  }

  get step() {
    return Math.floor(this.time);
  }

  /**
   * @param {number} length
   * @param {number} time
   */
  load(length, time) {
    this.#length = length;
    this.#scrub.max = String(length);
    this.stopAt(time);
  }

  /** @param {number} time */
  stopAt(time) {
    this.isPlaying = false;
    this.#seek(time);
  }

  /** @param {number} time */
  #seek(time) {
    this.time = Math.max(0, Math.min(this.#length, time));
    this.isPlaying &&= this.time < this.#length;
    this.#scrub.value = String(this.step);
    show("play", this.isPlaying ? "Pause" : "Play");
    this.#onChange();
  }

  #toggle() {
    this.isPlaying = !this.isPlaying;
    this.#seek(this.isPlaying && this.step === this.#length ? 0 : this.step);
  }

  /** @param {number} doublings */
  #changeSpeed(doublings) {
    this.#speed.valueAsNumber += doublings;
    show("speed-text", `${counted(2 ** this.#speed.valueAsNumber, this.#noun)}/s`);
  }

  /** @param {number} now */
  #frame(now) {
    const seconds = Math.min(now - this.#lastFrame, LONGEST_FRAME_MS) / 1000;
    this.#lastFrame = now;
    if (this.isPlaying) this.#seek(this.time + seconds * 2 ** this.#speed.valueAsNumber);
    requestAnimationFrame((next) => this.#frame(next));
  }
}
