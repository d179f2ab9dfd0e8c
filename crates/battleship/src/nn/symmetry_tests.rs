//! A game seen in a mirror must give each cell the inputs of its image.

use crate::nn::features::Features;
use crate::nn::target_features::TargetFeatures;
use crate::position::Position;
use crate::testing::own_reply;
use grid::{Cell, Shape};
use rand::seq::SliceRandom;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use referee::{Game, Generator, Placement};
use std::collections::BTreeMap;

/// All that a network would read, for each shot that it would score.
fn inputs(position: &Position) -> BTreeMap<Cell, Vec<f32>> {
    let mut features = Features::default();
    features.refresh(position, 0.3);
    let mut by_cell = BTreeMap::new();
    if position.hits().is_empty() {
        features.each_hunt_shot(position, |square, shot, _| {
            by_cell.insert(position.cell(square), [features.position_inputs(), shot].concat());
        });
        return by_cell;
    }
    let target = TargetFeatures::new(position, &features);
    for index in 0..target.targets.count {
        let values = [&target.position_inputs(position)[..], &target.shot_inputs(position, index)].concat();
        by_cell.insert(position.cell(target.targets.squares[index]), values);
    }
    by_cell
}

fn assert_symmetric(shape: Shape, image_shape: Shape, image_of: impl Fn(Cell) -> Cell) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut generator = Generator::new(1, Placement::Sequential);
    for fleet in [[2, 1, 1, 0, 1], [0, 3, 0, 1, 0], [0, 0, 0, 2, 2], [6, 0, 0, 0, 0]] {
        let mut game = Game::new(&generator.board(shape, fleet).unwrap());
        let mut position = Position::new(shape, fleet);
        let mut image = Position::new(image_shape, fleet);
        let mut shots: Vec<Cell> = shape.cells().collect();
        shots.shuffle(&mut random);
        while position.ships_left() > 0 {
            let own = inputs(&position);
            let mirrored = inputs(&image);
            assert!(!own.is_empty() && own.len() == mirrored.len());
            for (cell, values) in own {
                for (input, (value, other)) in values.iter().zip(&mirrored[&image_of(cell)]).enumerate() {
                    assert!((value - other).abs() < 1e-3, "input {input} at {cell:?}: {value} against {other}");
                }
            }
            let shot = shots.pop().unwrap();
            let reply = own_reply(game.shoot(shot));
            position.record(position.square(shot), reply);
            image.record(image.square(image_of(shot)), reply);
        }
    }
}

#[test]
fn the_inputs_are_the_same_under_each_reflection() {
    let shape = Shape { rows: 7, cols: 19 };
    assert_symmetric(shape, shape, |Cell { row, col }| Cell { row: 6 - row, col });
    assert_symmetric(shape, shape, |Cell { row, col }| Cell { row, col: 18 - col });
    assert_symmetric(shape, Shape { rows: 19, cols: 7 }, |Cell { row, col }| Cell { row: col, col: row });
}
