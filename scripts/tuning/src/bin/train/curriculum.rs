//! The boards to learn from: random shapes and fleets, most of them small because those games are cheap.

use grid::Shape;
use gridworks_tuning::classes::{random_fleet, Class, JAMMED};
use rand::seq::IndexedRandom;
use rand::Rng;
use referee::Fleet;

/// One game in twenty is of a class on which the player was found weak.
pub fn draw(weak_classes: &[Class], random: &mut impl Rng) -> (Shape, Fleet) {
    if let Some(class) = weak_classes.choose(random).filter(|_| random.random_ratio(1, 20)) {
        return (class.shape, class.fleet);
    }
    let sides = match random.random_range(0..100) {
        0..18 => 3..=7,
        18..76 => 7..=12,
        76..92 => 10..=18,
        92..98 => 16..=24,
        _ => 24..=32,
    };
    let shape = if random.random_ratio(1, 10) {
        Shape { rows: random.random_range(1..=5), cols: random.random_range(15..=45) }
    } else {
        Shape { rows: random.random_range(sides.clone()), cols: random.random_range(sides) }
    };
    let fullness = match () {
        _ if random.random_ratio(1, 6) => 0.45..JAMMED,
        _ if shape.area() > 250 => 0.03..0.36,
        _ => 0.14..0.52,
    };
    (shape, random_fleet(shape, random.random_range(fullness), random))
}
