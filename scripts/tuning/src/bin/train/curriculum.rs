//! The boards to learn from: random shapes and fleets, most of them small because those games are cheap.
//!
//! Strips, and fleets of mostly size 1, are drawn more often than chance would have it, since a plain sweep is hard
//! to beat there.

use grid::Shape;
use gridworks_tuning::classes::{edges_of, random_fleet, Class, JAMMED};
use rand::seq::IndexedRandom;
use rand::Rng;
use referee::Fleet;

const SHARE_OF_STRIPS: f64 = 0.12;
const SHARE_WITH_SINGLES: f64 = 0.25;
const SHARE_OF_WEAK_CLASSES: f64 = 0.05;
/// A ship of size 1 touches so many edges of cells.
const EDGES_OF_SINGLE: f32 = 4.0;

pub fn draw(weak_classes: &[Class], random: &mut impl Rng) -> (Shape, Fleet) {
    if let Some(class) = weak_classes.choose(random).filter(|_| random.random_bool(SHARE_OF_WEAK_CLASSES)) {
        return (class.shape, class.fleet);
    }
    let is_strip = random.random_bool(SHARE_OF_STRIPS);
    let shape = if is_strip { strip(random) } else { rectangle(random) };
    let range = if random.random_ratio(1, 6) {
        0.45..JAMMED
    } else if shape.area() > 250 {
        0.03..0.36
    } else if is_strip {
        0.2..JAMMED
    } else {
        0.14..0.52
    };
    let fullness = random.random_range(range);
    if !random.random_bool(SHARE_WITH_SINGLES) {
        return (shape, random_fleet(shape, fullness, random));
    }
    let of_singles = fullness * random.random_range(0.4..1.0);
    let mut fleet = random_fleet(shape, fullness - of_singles, random);
    let [singles, ..] = &mut fleet;
    *singles += (of_singles * edges_of(shape) / EDGES_OF_SINGLE) as usize;
    (shape, fleet)
}

fn strip(random: &mut impl Rng) -> Shape {
    let rows = *[1, 2, 2, 3, 3, 3, 3, 4, 4, 5].choose(random).expect("there are some");
    Shape { rows, cols: random.random_range(10..=40) }
}

fn rectangle(random: &mut impl Rng) -> Shape {
    let sides = match random.random_range(0..100) {
        0..18 => 3..=7,
        18..80 => 7..=12,
        80..96 => 10..=18,
        96..99 => 16..=24,
        _ => 24..=32,
    };
    Shape { rows: random.random_range(sides.clone()), cols: random.random_range(sides) }
}
