//! The sets that are played when no file is given. Each is small enough for a player in a scripting language.

use crate::boards::board::{Board, Fleet};
use crate::boards::file::BoardSet;
use crate::boards::generate::{Generator, Placement, SECRET_SEEDS};
use grid::Shape;

enum Kind {
    Fixed(usize, usize, Fleet),
    /// Each board draws its sides between these two, and its own fleet.
    Mixed(usize, usize),
}

struct Recipe {
    name: &'static str,
    kind: Kind,
    placement: Placement,
    boards: usize,
}

const fn recipe(name: &'static str, kind: Kind, placement: Placement, boards: usize) -> Recipe {
    Recipe { name, kind, placement, boards }
}

const SETS: [Recipe; 10] = [
    recipe("pond", Kind::Fixed(5, 7, [1, 2, 1, 0, 0]), Placement::Uniform, 200),
    recipe("classic", Kind::Fixed(10, 10, [0, 1, 2, 1, 1]), Placement::Sequential, 100),
    recipe("russian", Kind::Fixed(10, 10, [4, 3, 2, 1, 0]), Placement::Sequential, 100),
    recipe("harbour", Kind::Fixed(12, 12, [0, 6, 5, 3, 2]), Placement::Uniform, 60),
    recipe("canal", Kind::Fixed(2, 50, [0, 3, 2, 2, 1]), Placement::Sequential, 100),
    recipe("bay", Kind::Fixed(20, 25, [0, 5, 5, 5, 5]), Placement::Sequential, 20),
    recipe("open", Kind::Fixed(40, 40, [0, 0, 3, 2, 2]), Placement::Uniform, 10),
    recipe("ocean", Kind::Fixed(70, 90, [0, 40, 30, 30, 20]), Placement::Sequential, 2),
    recipe("mixed-small", Kind::Mixed(6, 14), Placement::Sequential, 100),
    recipe("mixed-large", Kind::Mixed(15, 40), Placement::Uniform, 15),
];

pub(crate) const MOST_ROUNDS: usize = 1000;

/// Every built-in set, `rounds` times over with other boards.
pub(crate) fn builtin_sets(seed: u64, rounds: usize) -> Result<Vec<BoardSet>, String> {
    set_seeds(seed)
        .take(rounds * SETS.len())
        .enumerate()
        .map(|(index, own_seed)| set_at(index, seed, own_seed))
        .collect()
}

/// By its name, which ends in its round after the first: `classic`, `classic-2`.
pub(crate) fn builtin_set(name: &str, seed: u64) -> Result<BoardSet, String> {
    let found = set_seeds(seed)
        .take(MOST_ROUNDS * SETS.len())
        .enumerate()
        .find(|&(index, _)| name_at(index).eq_ignore_ascii_case(name));
    let names = || SETS.map(|set| set.name).join(", ");
    let (index, own_seed) = found.ok_or_else(|| format!("no built-in set is called {name:?}; they are {}", names()))?;
    set_at(index, seed, own_seed)
}

/// A board file does not say how it was drawn, so it gets the default of `generate`.
pub(crate) fn placement_of(kind: &str) -> Placement {
    SETS.iter().find(|set| set.name == kind).map_or(Placement::Sequential, |set| set.placement)
}

/// A row for each set: its name, boards, size, fleet and placement.
pub(crate) fn descriptions() -> impl Iterator<Item = Vec<String>> {
    SETS.iter().map(|Recipe { name, kind, placement, boards }| {
        let (size, fleet) = match kind {
            Kind::Fixed(rows, cols, fleet) => {
                (format!("{rows}x{cols}"), fleet.map(|count| count.to_string()).join(","))
            }
            Kind::Mixed(least, most) => (format!("sides {least} to {most}"), "random".into()),
        };
        vec![name.to_string(), boards.to_string(), size, fleet, format!("{placement:?}").to_lowercase()]
    })
}

/// A set's own seed has 31 bits, which a player could search for the one that explains its first board. So a secret
/// seed hands on all 64.
fn set_seeds(seed: u64) -> impl Iterator<Item = u64> {
    let bound = if SECRET_SEEDS.contains(&seed) { usize::MAX } else { 1 << 31 };
    let mut seeds = Generator::new(seed, Placement::Sequential);
    std::iter::repeat_with(move || seeds.below(bound) as u64)
}

fn name_at(index: usize) -> String {
    match (SETS[index % SETS.len()].name, index / SETS.len() + 1) {
        (name, 1) => name.into(),
        (name, round) => format!("{name}-{round}"),
    }
}

fn set_at(index: usize, seed: u64, own_seed: u64) -> Result<BoardSet, String> {
    let recipe = &SETS[index % SETS.len()];
    let name = name_at(index);
    let mut generator = Generator::new(own_seed, recipe.placement);
    let boards = (0..recipe.boards).map(|_| draw(&recipe.kind, &mut generator)).collect::<Result<_, _>>()?;
    let mut arguments = vec!["--set".into(), name.clone()];
    if seed != 0 {
        arguments.extend(["--seed".into(), seed.to_string()]);
    }
    Ok(BoardSet { name, boards, arguments, ..BoardSet::default() })
}

fn draw(kind: &Kind, generator: &mut Generator) -> Result<Board, String> {
    match *kind {
        Kind::Fixed(rows, cols, fleet) => generator.board(Shape { rows, cols }, fleet),
        Kind::Mixed(least, most) => {
            let [rows, cols] = [(); 2].map(|()| least + generator.below(most - least + 1));
            let percent = 6 + generator.below(15);
            let smallest = 1 + generator.below(3);
            let mut fleet = Fleet::default();
            let mut cells = 0;
            while cells * 100 < rows * cols * percent {
                let size = smallest + generator.below(6 - smallest);
                fleet[size - 1] += 1;
                cells += size;
            }
            generator.board(Shape { rows, cols }, fleet)
        }
    }
}
