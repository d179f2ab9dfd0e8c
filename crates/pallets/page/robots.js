// The robots at any step of a plan.

/** @typedef {{cell: number, isLoaded: boolean}} Robot */

export class Robots {
  /** @type {Robot[]} */
  all;
  #commands;
  /** @type {Partial<Record<string, number>>} */
  #offsets;

  /** @param {import("./plan.js").Plan} plan */
  constructor({ robots, steps, cols }) {
    this.all = robots.map((cell) => ({ cell, isLoaded: false }));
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
      if ("UD".includes(commands[index])) robot.isLoaded = !robot.isLoaded;
    });
  }
}
