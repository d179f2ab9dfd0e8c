// The robots at any step of a plan.

class Robot {
  /** The steps that it has given to lifting and setting down, and to turning. They only add up, so a step is easily taken back. */
  lifting = 0;
  turning = 0;
  #plan;

  /**
   * @param {number} cell
   * @param {import("./plan.js").Plan} plan
   */
  constructor(cell, plan) {
    this.cell = cell;
    this.#plan = plan;
  }

  /** From the first step of lifting until the last of setting down is over. */
  get isLoaded() {
    return this.lifting % (2 * this.#plan.lift) > 0;
  }

  /** How far its pallet is raised, from 0 to 1. */
  get height() {
    return 1 - Math.abs(((this.lifting / this.#plan.lift) % 2) - 1);
  }

  /** Its quarter turns so far, with the share of one that is under way. `undefined` if it need not turn. */
  get quarters() {
    return this.#plan.turn > 0 ? this.turning / this.#plan.turn : undefined;
  }
}

export class Robots {
  /** @type {Robot[]} */
  all;
  #commands;
  /** @type {Partial<Record<string, number>>} */
  #offsets;

  /** @param {import("./plan.js").Plan} plan */
  constructor(plan) {
    const { robots, steps, cols } = plan;
    this.all = robots.map((cell) => new Robot(cell, plan));
    this.#commands = steps.commands;
    this.#offsets = { N: -cols, S: cols, W: -1, E: 1 };
  }

  /**
   * A letter for each robot, or none past the end.
   * @param {number} step the steps made before
   */
  commandsAfter(step) {
    return this.#commands.slice(step * this.all.length, (step + 1) * this.all.length);
  }

  /** @param {string | undefined} letter */
  offsetOf(letter) {
    return this.#offsets[letter ?? "-"] ?? 0;
  }

  /**
   * @param {number} step the steps made before
   * @param {1 | -1} direction whether the step is made or taken back
   */
  obey(step, direction) {
    const commands = this.commandsAfter(step);
    this.all.forEach((robot, index) => {
      robot.cell += direction * this.offsetOf(commands[index]);
      if ("UD".includes(commands[index])) robot.lifting += direction;
      if (commands[index] === "T") robot.turning += direction;
    });
  }
}
