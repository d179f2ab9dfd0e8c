// The table of departures, which can be searched and sorted.
import { counted, create, element, show } from "../../grid/page/dom.js";
import { HOUR, dayOf, minutesOf, readTime, timeAt, timeOfDay } from "./clock.js";
import { dayStep, nameOf } from "./plan.js";

const MOST_ROWS = 200;
const byName = new Intl.Collator("en", { numeric: true });

/** @typedef {Record<string, number | string | null>} Row */

/**
 * What is not known comes last.
 * @param {Row[string]} one
 * @param {Row[string]} other
 */
function compare(one, other) {
  if (typeof one === "string" && typeof other === "string") return byName.compare(one, other);
  return Number(one ?? Number.MAX_VALUE) - Number(other ?? Number.MAX_VALUE);
}

export class DepartureTable {
  #table = element("departures", HTMLTableElement);
  #search = element("search", HTMLInputElement);
  #order = { column: "no.", direction: 1 };
  #marked = 0;
  /** @type {Row[]} all of them, and those that the search has found, in their order */
  #rows = [];
  /** @type {Row[]} */
  #found = [];
  /** @type {string[]} */
  #columns = [];
  #hint = "";
  /** @type {import("./clock.js").Clock | null} with one, the rows have times in place of steps */
  #clock = null;
  #noun;
  #choose;

  /**
   * @param {string} noun what a step is called
   * @param {(number: number) => void} choose called with the departure of a row that the reader picks
   */
  constructor(noun, choose) {
    this.#noun = noun;
    this.#choose = choose;
    this.#search.addEventListener("input", () => this.#arrange());
  }

  /** @param {import("./plan.js").Plan} plan */
  load(plan) {
    const kinds = plan.isLive && plan.requests.some(({ kind }) => kind !== "pick") ? ["kind"] : [];
    const { clock } = plan;
    const days = dayOf(plan, 0) === undefined ? [] : ["day"];
    const served = clock ? "served" : this.#noun;
    /** @type {(step: number | null) => number | null} */
    const moment = (step) => (clock && step !== null ? timeAt(clock, step) : step);
    this.#clock = clock;
    this.#search.placeholder = `A pallet, or: door 12, ${clock ? "10:00" : `${this.#noun} 30`}`;
    this.#columns = ["no.", "pallet", ...kinds, ...(plan.isLive ? ["arrival"] : []), served, "door", ...days, "wait"];
    this.#rows = plan.requests.map((request, rank) => {
      const arrival = dayStep(plan, request.arrival);
      const step = request.step === null ? null : dayStep(plan, request.step);
      const wait = step === null ? null : step - arrival;
      const times = { arrival: moment(arrival), [served]: moment(step), day: dayOf(plan, moment(arrival) ?? 0)?.replace("day ", "") ?? null };
      return { "no.": rank + 1, pallet: nameOf(plan, request.pallet - 1), kind: request.kind, ...times, door: request.door, wait };
    });
    this.#hint = `A row goes to its ${plan.isLive ? "arrival" : "moment"}.${clock ? " The waits are in minutes." : ""}`;
    this.#table.tHead?.replaceChildren(create("tr", "", ...this.#columns.map((column) => this.#heading(column))));
    this.#arrange();
  }

  /**
   * Brings its row into view, if the search has found it and the reader has not sorted the table.
   * @param {number} number
   */
  mark(number) {
    if (number === this.#marked) return;
    this.#marked = number;
    if (!this.#markRow() && this.#followsDay() && this.#found.some((row) => row["no."] === number)) this.#fill(this.#firstShown());
  }

  #followsDay() {
    return this.#order.column === "no.";
  }

  /** Only the table scrolls, and never the page. Returns whether the row is now in view. */
  #markRow() {
    const rows = [...this.#table.tBodies[0].rows];
    const current = rows.find((row) => row.cells[0].textContent === String(this.#marked));
    for (const row of rows) row.setAttribute("aria-current", String(row === current));
    if (!current || !this.#followsDay()) return false;
    const listing = element("listing", HTMLElement);
    const highest = current.offsetTop - (this.#table.tHead?.offsetHeight ?? 0);
    const lowest = current.offsetTop + current.offsetHeight - listing.clientHeight;
    listing.scrollTop = Math.min(highest, Math.max(lowest, listing.scrollTop));
    return true;
  }

  #firstShown() {
    const index = this.#found.findIndex((row) => row["no."] === this.#marked);
    return Math.max(0, Math.min(index - MOST_ROWS / 2, this.#found.length - MOST_ROWS));
  }

  /** @param {string} column */
  #heading(column) {
    const button = create("button", "", column);
    button.addEventListener("click", () => {
      this.#order = { column, direction: column === this.#order.column ? -this.#order.direction : 1 };
      this.#arrange();
    });
    return create("th", "", button);
  }

  /**
   * A term is a pallet, a time from which an hour's arrivals are wanted, or a column and its value. While no pallet has just that name, it is the start of one.
   * @param {Row[]} rows
   * @param {string} term in lower case
   */
  #matching(rows, term) {
    /** @type {(row: Row, column: string) => string} */
    const written = (row, column) => this.#written(row, column).toLowerCase();
    const isPallet = this.#rows.some((row) => written(row, "pallet").startsWith(term));
    const time = this.#clock && !isPallet ? readTime(this.#clock, term) : undefined;
    if (time !== undefined) return rows.filter(({ arrival }) => time <= Number(arrival) && Number(arrival) < time + HOUR);
    const [, word, value] = (isPallet ? null : term.match(/^([a-z.]+)[\s:]*(.*)$/)) ?? [term, "pallet", term];
    const column = this.#columns.find((name) => name.startsWith(word));
    if (column === undefined) return [];
    const equal = rows.filter((row) => written(row, column) === value || (!isPallet && written(row, column) === value.replace(/^0+/, "")));
    const mayBeStart = value === "" || ((typeof rows[0]?.[column] === "string" || value.includes(":")) && equal.length === 0);
    return mayBeStart ? rows.filter((row) => written(row, column).startsWith(value)) : equal;
  }

  #arrange() {
    const { column, direction } = this.#order;
    const query = this.#search.value.trim().toLowerCase();
    const isOneName = this.#rows.some((row) => String(row.pallet).toLowerCase().startsWith(query));
    const terms = isOneName ? [query] : query.split(/\s*[,;]\s*|(?<=\d)\s+(?=[a-z])/);
    const found = terms.filter(Boolean).reduce((rows, term) => this.#matching(rows, term), this.#rows);
    this.#found = found.toSorted((one, other) => direction * compare(one[column], other[column]));
    const sort = direction > 0 ? "ascending" : "descending";
    this.#table.querySelectorAll("th").forEach((heading, at) => heading.setAttribute("aria-sort", this.#columns[at] === column ? sort : "none"));
    this.#fill(0);
    element("listing", HTMLElement).scrollTop = 0;
  }

  /** @param {number} first the index of the first row to show */
  #fill(first) {
    const { length } = this.#found;
    this.#table.tBodies[0].replaceChildren(...this.#found.slice(first, first + MOST_ROWS).map((row) => this.#line(row)));
    const count = length > MOST_ROWS ? `Rows ${first + 1} to ${first + MOST_ROWS} of ${length}; search or sort for the others` : counted(length, "request");
    show("found", length > 0 ? `${count}. ${this.#hint}` : "No request matches.");
    this.#markRow();
  }

  /**
   * @param {Row} row
   * @param {string} column
   */
  #written(row, column) {
    const value = row[column] ?? "–";
    if (!this.#clock || typeof value === "string") return String(value);
    if (column === "wait") return minutesOf(this.#clock, value);
    return ["arrival", "served"].includes(column) ? timeOfDay(value) : String(value);
  }

  /** @param {Row} row */
  #line(row) {
    const line = create("tr", "", ...this.#columns.map((column) => create("td", "", this.#written(row, column))));
    const choose = () => this.#choose(Number(row["no."]));
    line.tabIndex = 0;
    line.addEventListener("click", choose);
    line.addEventListener("keydown", ({ key }) => key === "Enter" && choose());
    return line;
  }
}
