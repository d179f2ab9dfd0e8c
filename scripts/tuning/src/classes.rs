//! Kinds of Battleship board: the listed ones, and random ones.

use grid::Shape;
use rand::seq::IndexedRandom;
use rand::Rng;
use referee::{Board, Fleet, Generator, Placement};
use std::fmt;
use std::path::Path;

/// About as many turns as a set of a random class has.
const TURNS_IN_SET: usize = 8_000;

/// One kind of board. It displays as a line of a class file: the name, rows, columns, five counts and boards a set.
#[derive(Clone)]
pub struct Class {
    /// One word.
    pub name: String,
    /// Of every board.
    pub shape: Shape,
    /// Of every board.
    pub fleet: Fleet,
    /// How many make a set.
    pub boards: usize,
}

impl Class {
    /// Any shape with sides up to `longest`, and any fleet up to a jammed board.
    pub fn random(longest: usize, least_fullness: f32, random: &mut impl Rng) -> Class {
        let [rows, cols] = [(); 2].map(|()| (longest as f32).powf(random.random::<f32>().sqrt()).round() as usize);
        let shape = Shape { rows, cols: cols.max(3) };
        let fleet = random_fleet(shape, random.random_range(least_fullness..JAMMED), random);
        Class { name: "random".into(), shape, fleet, boards: (TURNS_IN_SET * 3 / 2 / shape.area()).max(1) }
    }

    /// The boards of so many sets.
    pub fn draw(&self, sets: usize, seed: u64, placement: Placement) -> Result<Vec<Board>, String> {
        let mut generator = Generator::new(seed, placement);
        (0..sets * self.boards).map(|_| generator.board(self.shape, self.fleet)).collect()
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Class { name, shape: Shape { rows, cols }, fleet: [a, b, c, d, e], boards } = self;
        write!(f, "{name} {rows} {cols} {a} {b} {c} {d} {e} {boards}")
    }
}

/// Reads a class file. `#` starts a comment.
pub fn read_classes(path: &Path) -> Result<Vec<Class>, String> {
    let text = std::fs::read_to_string(path).map_err(|error| format!("cannot read {path:?}: {error}"))?;
    let mut classes = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        let Some(name) = words.next() else { continue };
        let Ok(&[rows, cols, a, b, c, d, e, boards @ 1..=usize::MAX]) =
            words.map(str::parse).collect::<Result<Vec<_>, _>>().as_deref()
        else {
            return Err(format!("{path:?}, line {number}: a class is a name and eight whole numbers"));
        };
        classes.push(Class { name: name.into(), shape: Shape { rows, cols }, fleet: [a, b, c, d, e], boards });
    }
    Ok(classes)
}

/// Above this share of the cells' edges, a random fleet can seldom be placed one ship after another.
pub const JAMMED: f32 = 0.64;

/// The edges of all the cells.
pub fn edges_of(shape: Shape) -> f32 {
    (2 * shape.area() + shape.rows + shape.cols) as f32
}

/// A random fleet that touches at most this share of the cells' edges, with one ship at least.
///
/// A ship of size `k` touches `3k + 1` edges, and no two ships touch the same one.
pub fn random_fleet(shape: Shape, fullness: f32, random: &mut impl Rng) -> Fleet {
    let longest = shape.rows.max(shape.cols).min(5);
    let smallest = longest.min(*[1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4].choose(random).unwrap_or(&1));
    let largest = if random.random_ratio(3, 4) { longest } else { random.random_range(smallest..=longest) };
    // In some fleets the small ships are the most.
    let draws = if random.random_ratio(1, 3) { 2 } else { 1 };
    let mut edges = fullness * edges_of(shape);
    let mut fleet = Fleet::default();
    let mut size = smallest;
    while fleet == Fleet::default() || edges >= (3 * size + 1) as f32 {
        fleet[size - 1] += 1;
        edges -= (3 * size + 1) as f32;
        size = (0..draws).map(|_| random.random_range(smallest..=largest)).min().unwrap_or(smallest);
    }
    fleet
}
