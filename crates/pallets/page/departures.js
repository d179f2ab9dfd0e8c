// The table of departures, which can be searched and sorted.
import { counted, create, element, show } from "../../grid/page/dom.js";

const MOST_ROWS = 200;

/** @typedef {Record<string, number | null>} Row */

export class DepartureTable {
  #table = element("departures", HTMLTableElement);
  #search = element("search", HTMLInputElement);
  #order = { column: "no.", direction: 1 };
  #marked = 0;
  /** @type {Row[]} */
  #rows;
  #columns;
  #choose;

  /**
   * @param {import("./store.js").Plan} plan
   * @param {string} noun what a step is called
   * @param {(number: number) => void} choose called with the departure of a row that the reader picks
   */
  constructor(plan, noun, choose) {
    this.#choose = choose;
    this.#columns = ["no.", "pallet", noun, "door", "wait"];
    this.#rows = plan.requests.map(({ pallet, arrival, step, door }, rank) => {
      return { "no.": rank + 1, pallet, [noun]: step, door, wait: step === null ? null : step - arrival };
    });
    this.#table.tHead?.append(create("tr", "", ...this.#columns.map((column) => this.#heading(column))));
    this.#search.placeholder = `A pallet, or: door 12, ${noun} 30`;
    this.#search.addEventListener("input", () => this.#fill());
    this.#fill();
  }

  /** @param {number} number */
  mark(number) {
    this.#marked = number;
    for (const row of this.#table.tBodies[0].rows) row.setAttribute("aria-current", String(row.cells[0].textContent === String(number)));
  }

  /** @param {string} column */
  #heading(column) {
    const button = create("button", "", column);
    button.addEventListener("click", () => {
      this.#order = { column, direction: column === this.#order.column ? -this.#order.direction : 1 };
      this.#fill();
    });
    return create("th", "", button);
  }

  /** A number alone is a pallet. While no pallet has just that number, it is the start of one. */
  #found() {
    const [, word, digits] = this.#search.value.trim().toLowerCase().match(/^([a-z.]*)[\s:]*0*(\d*)$/) ?? [];
    const column = word === "" ? "pallet" : this.#columns.find((name) => name.startsWith(word));
    if (column === undefined) return [];
    const equal = this.#rows.filter((row) => String(row[column]) === digits);
    const mayBeStart = digits === "" || (column === "pallet" && equal.length === 0);
    return mayBeStart ? this.#rows.filter((row) => String(row[column]).startsWith(digits)) : equal;
  }

  #fill() {
    const { column, direction } = this.#order;
    const found = this.#found().sort((one, other) => direction * ((one[column] ?? Number.MAX_VALUE) - (other[column] ?? Number.MAX_VALUE)));
    this.#table.tBodies[0].replaceChildren(...found.slice(0, MOST_ROWS).map((row) => this.#line(row)));
    const sort = direction > 0 ? "ascending" : "descending";
    this.#table.querySelectorAll("th").forEach((heading, at) => heading.setAttribute("aria-sort", this.#columns[at] === column ? sort : "none"));
    const count = found.length > MOST_ROWS ? `The first ${MOST_ROWS} of ${found.length}; search or sort for the others` : counted(found.length, "request");
    show("found", found.length > 0 ? `${count}. A row goes to its moment.` : "No request matches.");
    this.mark(this.#marked);
  }

  /** @param {Row} row */
  #line(row) {
    const line = create("tr", "", ...this.#columns.map((column) => create("td", "", String(row[column] ?? "–"))));
    const choose = () => this.#choose(row["no."] ?? 0);
    line.tabIndex = 0;
    line.addEventListener("click", choose);
    line.addEventListener("keydown", ({ key }) => key === "Enter" && choose());
    return line;
  }
}
