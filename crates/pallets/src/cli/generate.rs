//! Writes a random instance.

use super::arguments::Generate;
use super::tell;
use grid::{Failure, Shape};
use pallets::{Instance, Motion, Recipe, Timing};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::io::{self, Write};
use std::process::ExitCode;

pub fn generate(options: &Generate) -> Result<ExitCode, Failure> {
    let recipe = recipe(options).map_err(Failure::Usage)?;
    let seed = options.seed.unwrap_or_else(|| {
        let seed = rand::rng().random_range(0..1_000_000_000);
        tell(format_args!("pallets: drawn with --seed {seed}"));
        seed
    });
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut instance = recipe.draw(&mut random);
    if let Some(count) = options.robots {
        instance = instance.with_robots(count, &mut random).map_err(|invalid| Failure::Usage(invalid.to_string()))?;
    }
    io::stdout().write_all(instance.to_string().as_bytes()).map_err(Failure::Output)?;
    Ok(ExitCode::SUCCESS)
}

fn recipe(options: &Generate) -> Result<Recipe, String> {
    let timing = Timing { lift: options.lift, turn: options.turn };
    let motion = options.robots.map_or(options.motion, |_| Motion::Robots(timing));
    let store = Instance::builder(options.rows as usize, options.cols as usize).order(options.order).motion(motion);
    let store = store.goal(options.goal).handling(options.handling);
    let store = if options.doors.is_empty() { store } else { store.doors(options.doors.clone()) };
    let store = store.build().map_err(|invalid| invalid.to_string())?;
    let plain = Recipe::on(&store, options.requests as usize);
    let recipe = Recipe {
        empty: options.empty.map_or(plain.empty, |empty| empty as usize),
        pattern: options.pattern,
        sequence: options.sequence,
        empty_pattern: options.empty_pattern,
        are_doors_filled: options.filled_doors,
        walls: options.walls.clone(),
        ..plain
    };
    if !recipe.fits() {
        let Recipe { shape: Shape { rows, cols }, requests, empty, .. } = recipe;
        return Err(format!(
            "a store of {rows}x{cols} has too few cells for --requests {requests} and --empty {empty}"
        ));
    }
    Ok(recipe)
}
