//! Turns a record into a page. The games are judged again here, so the page's script needs no rules.

use crate::game::{Game, Reply};
use crate::record::{RecordedGame, RecordedSet};
use fxhash::{FxHashMap, FxHashSet};
use grid::Cell;
use minijinja::{context, Environment};
use serde::Serialize;
use serde_json::json;

/// Why a shot could not have damaged anything. `replay.js` has the same numbers.
#[derive(Clone, Copy)]
enum Waste {
    None = 0,
    Repeat = 1,
    BesideWreck = 2,
    AfterLastShip = 3,
}

#[derive(Serialize)]
struct ShownShip {
    cells: Vec<usize>,
    /// The turn that sank it.
    sunk: Option<usize>,
}

#[derive(Serialize)]
struct ShownGame {
    rows: usize,
    cols: usize,
    ships: Vec<ShownShip>,
    /// Each is 16 times its cell, plus 4 times its waste, plus its reply.
    shots: Vec<usize>,
    turns: u64,
    misses: u64,
}

fn shown(RecordedGame { board, shots, turns }: &RecordedGame) -> ShownGame {
    let (shape, mut game) = (board.shape(), Game::new(board));
    let cells = board.ships().map(|ship| ship.cells().map(|cell| shape.index(cell)).collect());
    let mut ships: Vec<ShownShip> = cells.map(|cells| ShownShip { cells, sunk: None }).collect();
    let owners: FxHashMap<Cell, usize> =
        board.ships().enumerate().flat_map(|(which, ship)| ship.cells().map(move |cell| (cell, which))).collect();
    let (mut fired, mut coded) = (FxHashSet::default(), Vec::new());
    for (turn, &index) in (1..).zip(shots) {
        let cell = shape.cell(index as usize);
        let is_wreck = |near: Cell| owners.get(&near).is_some_and(|&which| ships[which].sunk.is_some());
        let waste = match fired.insert(index) {
            false => Waste::Repeat,
            true if shape.neighbours(cell).any(is_wreck) => Waste::BesideWreck,
            true if game.ships_afloat() == 0 => Waste::AfterLastShip,
            true => Waste::None,
        };
        let reply = game.shoot(cell);
        if reply == Reply::Sunk {
            ships[owners[&cell]].sunk.get_or_insert(turn);
        }
        coded.push(16 * index as usize + 4 * waste as usize + reply as usize);
    }
    ShownGame { rows: shape.rows, cols: shape.cols, ships, shots: coded, turns: *turns, misses: game.misses() }
}

/// One self-contained HTML page.
pub(crate) fn replay_page(player: &str, sets: &[RecordedSet]) -> String {
    let set_data = |RecordedSet { name, boards, games, verdict, fault }: &RecordedSet| {
        let head = json!({ "name": name, "boards": boards, "verdict": verdict, "fault": fault });
        (head, games.iter().map(shown).collect::<Vec<ShownGame>>())
    };
    let data = serde_json::to_string(&sets.iter().map(set_data).collect::<Vec<_>>()).expect("the keys are strings");
    // Only `<` could end the script element that holds the data, and JSON has it inside strings alone.
    let data = data.replace('<', "\\u003c");
    let (style, script) = (include_str!("../../page/replay.css"), include_str!("../../page/replay.js"));
    let page = include_str!("../../page/replay.html");
    let filled = Environment::new().render_named_str("replay.html", page, context! { player, data, style, script });
    filled.expect("the built-in template is valid")
}
