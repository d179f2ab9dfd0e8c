//! The sets that are played when no file is given. Each is small enough for a player in a scripting language.

use crate::boards::board::{Board, Fleet};
use crate::boards::file::BoardSet;
use crate::boards::generate::{Generator, Placement};
use grid::Shape;

enum Kind {
    Fixed(usize, usize, Fleet),
    /// Each board draws its sides between these two, and its own fleet.
    Mixed(usize, usize),
}

const SETS: [(&str, Kind, Placement, usize); 10] = [
    ("pond", Kind::Fixed(5, 7, [1, 2, 1, 0, 0]), Placement::Uniform, 200),
    ("classic", Kind::Fixed(10, 10, [0, 1, 2, 1, 1]), Placement::Sequential, 100),
    ("russian", Kind::Fixed(10, 10, [4, 3, 2, 1, 0]), Placement::Sequential, 100),
    ("harbour", Kind::Fixed(12, 12, [0, 6, 5, 3, 2]), Placement::Uniform, 60),
    ("canal", Kind::Fixed(2, 50, [0, 3, 2, 2, 1]), Placement::Sequential, 100),
    ("bay", Kind::Fixed(20, 25, [0, 5, 5, 5, 5]), Placement::Sequential, 20),
    ("open", Kind::Fixed(40, 40, [0, 0, 3, 2, 2]), Placement::Uniform, 10),
    ("ocean", Kind::Fixed(70, 90, [0, 40, 30, 30, 20]), Placement::Sequential, 2),
    ("mixed-small", Kind::Mixed(6, 14), Placement::Sequential, 100),
    ("mixed-large", Kind::Mixed(15, 40), Placement::Uniform, 15),
];

/// Every built-in set, `rounds` times over with other boards.
pub(crate) fn builtin_sets(seed: u64, rounds: u64) -> Result<Vec<BoardSet>, String> {
    let (mut sets, mut seeds) = (Vec::new(), Generator::new(seed, Placement::Sequential));
    for round in 1..=rounds {
        for (name, kind, placement, count) in &SETS {
            let mut generator = Generator::new(seeds.below(1 << 31) as u64, *placement);
            let boards = (0..*count).map(|_| draw(kind, &mut generator)).collect::<Result<_, _>>()?;
            sets.push(BoardSet { name: if round == 1 { name.to_string() } else { format!("{name}-{round}") }, boards });
        }
    }
    Ok(sets)
}

fn draw(kind: &Kind, generator: &mut Generator) -> Result<Board, String> {
    match *kind {
        Kind::Fixed(rows, cols, fleet) => generator.board(Shape { rows, cols }, fleet),
        Kind::Mixed(least, most) => {
            let [rows, cols] = [(); 2].map(|()| least + generator.below(most - least + 1));
            let (percent, smallest) = (6 + generator.below(15), 1 + generator.below(3));
            let (mut fleet, mut cells) = (Fleet::default(), 0);
            while cells * 100 < rows * cols * percent {
                let size = smallest + generator.below(6 - smallest);
                fleet[size - 1] += 1;
                cells += size;
            }
            generator.board(Shape { rows, cols }, fleet)
        }
    }
}
