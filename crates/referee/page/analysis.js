// What the side panel says of a set: its worst boards, the causes of its misses, and its faults.
import { counted, create, swatch } from "../../grid/page/dom.js";
import { CAUSES } from "./board.js";

/**
 * @typedef {{player: string, referee: string | null}} Exchange
 * @typedef {{board: number, turn: number, cause: string, hint: string | null, exchanges: Exchange[], is_last_refused: boolean, stderr: string}} Fault
 * @typedef {{games: import("./board.js").Game[], verdict: string | null, fault: Fault | null, total: {turns: number, misses: number}}} Run
 * @typedef {{name: string, size: number, firstBoard: number, boards: import("./board.js").Board[], runs: Partial<Record<number, Run>>}} BoardSet
 */

/** @type {(set: BoardSet, player: number) => Run} */
export const runOf = (set, player) => set.runs[player] ?? { games: [], verdict: "not played", fault: null, total: { turns: 0, misses: 0 } };
/** @param {Run} run */
export const verdictOf = (run) => run.verdict ?? "interrupted";

/**
 * A player's verdict on the set, and the totals that `--json` has too.
 * @param {string} name
 * @param {Run} run
 */
export function describeRun(name, run) {
  const boards = counted(run.games.filter((game) => game.finished).length, "finished board");
  return `${name}: ${verdictOf(run)}; ${counted(run.total.turns, "turn")} and ${counted(run.total.misses, "miss", "misses")} on ${boards}`;
}

/**
 * A game that was cut short gets no figures, since they would look like a win.
 * @param {Run} run
 * @param {number} board
 */
export function describeGame(run, board) {
  const game = run.games.at(board);
  if (game?.finished) return `${counted(game.turns, "turn")}, ${counted(game.misses, "miss", "misses")}`;
  return game || run.verdict === "CE" ? `${verdictOf(run)}, not finished` : "not reached";
}

/**
 * How many boards all of the runs finished, but for those that finished none. They are the first ones, since a run ends at its first fault.
 * @param {Run[]} runs
 */
export function commonBoards(runs) {
  const counts = runs.map(({ games }) => games.filter((game) => game.finished).length).filter((count) => count > 0);
  return counts.length > 0 ? Math.min(...counts) : 0;
}

/**
 * The boards, worst first for the first run: one that any run failed, then by its turns over the best other run, or alone by
 * its misses.
 * @param {BoardSet} set
 * @param {Run[]} runs
 */
export function rankBoards(set, [first, ...others]) {
  const judged = set.boards.map((_, board) => {
    const game = first.games[board];
    /** @param {Run} run */
    const failsHere = (run) => run.games.length > 0 && run.fault?.board === set.firstBoard + board;
    if (failsHere(first)) return { board, loss: Number.MAX_VALUE, label: `${first.verdict}` };
    const failed = others.find(failsHere);
    if (failed) return { board, loss: Number.MAX_VALUE / 2, label: `${failed.verdict} of another player` };
    if (!game) return { board, loss: -Number.MAX_VALUE, label: "not reached" };
    if (!game.finished) return { board, loss: -Number.MAX_VALUE, label: "not finished" };
    if (others.length === 0) return { board, loss: game.misses, label: counted(game.misses, "miss", "misses") };
    const rivals = others.map((run) => run.games[board]).filter((rival) => rival?.finished);
    if (rivals.length === 0) return { board, loss: -Number.MAX_VALUE / 2, label: "no other player finished it" };
    const loss = game.turns - Math.min(...rivals.map((rival) => rival.turns));
    return { board, loss, label: loss === 0 ? "as many turns" : `${counted(Math.abs(loss), "turn")} ${loss < 0 ? "fewer" : "more"}` };
  });
  return judged.sort((one, other) => Math.sign(other.loss - one.loss));
}

/**
 * Two players stand side by side, and the others below them, so that no figure is ever cut off.
 * @param {string[]} names
 * @param {Run[]} runs
 * @param {number} board
 */
export function causeRows(names, runs, board) {
  const firsts = [...runs.keys()].filter((at) => at % 2 === 0);
  return firsts.flatMap((at) => causeRowsOf(names.slice(at, at + 2), runs.slice(at, at + 2), board, commonBoards(runs)));
}

/**
 * @param {string[]} names
 * @param {Run[]} runs
 * @param {number} board
 * @param {number} common the boards that the totals are of
 */
function causeRowsOf(names, runs, board, common) {
  /** @type {(heading: (Node | string)[], count: (game: import("./board.js").Game) => number) => HTMLElement} */
  const row = (heading, count) => {
    const cells = runs.map(({ games }) => {
      const inSet = games.slice(0, common).reduce((sum, game) => sum + count(game), 0);
      return create("td", "", `${games[board]?.finished ? count(games[board]) : "–"} / ${games[0]?.finished ? inSet : "–"}`);
    });
    return create("tr", "", create("th", "", ...heading), ...cells);
  };
  const rows = CAUSES.map(({ name, colour }, cause) => row([swatch(colour), name], (game) => game.causes[cause]));
  const [notKept, ...kept] = rows;
  const hasNotKept = runs.some(({ games }) => games.some((game) => game.causes[0] > 0));
  const head = create("tr", "names", ...["", ...names].map((name) => create("th", "", name)));
  return [head, ...kept, ...(hasNotKept ? [notKept] : []), row(["all"], (game) => game.misses)];
}

/**
 * The last lines of the dialogue, under the boards that they belong to.
 * @param {Fault} fault
 * @param {boolean} hasFinished whether the failed board got its FIN
 */
function exchangeLines({ board, exchanges, is_last_refused: isLastRefused }, hasFinished) {
  const endsBoard = exchanges.map(({ player }, at) => player === "FIN" && !(isLastRefused && at === exchanges.length - 1));
  let current = board - endsBoard.filter(Boolean).length + Number(hasFinished);
  return exchanges.flatMap(({ player, referee }, at) => {
    const heading = (at === 0 || endsBoard[at - 1]) && current <= board ? [`— board ${current++} —`] : [];
    return [...heading, referee ? `${player} → ${referee}` : player];
  });
}

/**
 * @param {string} name
 * @param {Run} run
 * @param {Fault} fault
 */
export const describeFault = (name, run, fault) => `${name}: ${run.verdict}${run.games.length > 0 ? ` at turn ${fault.turn}` : ""}: ${fault.cause}`;

/**
 * A player's last words matter most, and a compiler's first.
 * @param {string} name
 * @param {Run} run
 * @param {Fault} fault
 */
export function faultSection(name, run, fault) {
  const section = create("section", "fault", create("h2", "cause", describeFault(name, run, fault)), create("p", "hint", fault.hint ?? ""));
  if (run.verdict === "CE") {
    if (fault.stderr) section.append(create("h3", "", "The compiler's output"), create("pre", "stderr", fault.stderr));
    return section;
  }
  const lines = exchangeLines(fault, run.games.at(-1)?.finished ?? false);
  section.append(
    create("h3", "", "Last exchanges"),
    create("pre", "exchanges from-end", lines.join("\n") || "(none)"),
    create("h3", "", "End of standard error"),
    create("pre", "stderr from-end", fault.stderr || "(empty)"),
  );
  return section;
}
