//! The boards to learn from: random shapes and fleets, most of them small because those games are cheap.

use grid::Shape;
use rand::Rng;
use referee::Fleet;

pub fn draw(random: &mut impl Rng) -> (Shape, Fleet) {
    let sides = match random.random_range(0..100) {
        0..12 => 4..=7,
        12..72 => 7..=12,
        72..90 => 10..=18,
        90..97 => 16..=24,
        _ => 24..=32,
    };
    let shape = if random.random_ratio(1, 10) {
        Shape { rows: random.random_range(1..=5), cols: random.random_range(15..=45) }
    } else {
        Shape { rows: random.random_range(sides.clone()), cols: random.random_range(sides) }
    };
    let smallest = [1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4][random.random_range(0..13)];
    let largest = if random.random_ratio(3, 4) { 5 } else { random.random_range(smallest.max(3)..=5) };
    let largest = largest.min(shape.rows.max(shape.cols));
    let cover = if shape.area() > 250 { 0.02..0.22 } else { 0.08..0.32 };
    let mut cells = shape.area() as f32 * random.random_range(cover);
    let mut fleet = Fleet::default();
    let mut size = smallest;
    while cells > 0.0 {
        fleet[size - 1] += 1;
        cells -= size as f32;
        size = random.random_range(smallest..=largest);
    }
    (shape, fleet)
}
