//! The requests of a day: drawn at random, or read from a log.

use crate::instance::Instance;
use crate::text::{number, Row, Sheet, DELIMITERS};
use grid::InputError;
use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::io::Read;

/// A day is kept in memory, at some 50 bytes for each.
pub const MOST_REQUESTS: usize = 10_000_000;
const LAST_STEP: usize = 1_000_000_000_000_000;
/// The row that names the columns is among so many first ones.
const MOST_TITLE_ROWS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrival {
    /// The steps that have been made before it.
    pub step: u64,
    /// Its first cell, counted from 1.
    pub pallet: usize,
}

/// So many requests, at `rate` for each step, for any pallets. One seed gives the same day at every rate, only faster.
pub fn poisson(store: &Instance, rate: f64, requests: usize, seed: u64) -> Vec<Arrival> {
    let mut clock = ChaCha8Rng::seed_from_u64(seed);
    let mut chooser = ChaCha8Rng::from_rng(&mut clock);
    let pallets = (0..store.shape.area()).filter(|&cell| store.has_pallet(cell)).collect_vec();
    let mut time = 0.0;
    let draw = || {
        time += clock.sample::<f64, _>(rand_distr::Exp1) / rate;
        Some(Arrival { step: time as u64, pallet: pallets.choose(&mut chooser)? + 1 })
    };
    std::iter::from_fn(draw).take(requests).collect()
}

/// Reads CSV with the columns `step` and `pallet`, among any others. The result is in the order of the steps.
pub fn read_log(source: impl Read, store: &Instance) -> Result<Vec<Arrival>, InputError> {
    let at_start = |cause: String| InputError { line: 1, cause };
    let sheet = Sheet::read(source)?;
    let header = |delimiter: u8| {
        let mut rows = sheet.rows(delimiter);
        let found = rows.by_ref().take(MOST_TITLE_ROWS).flatten().find_map(|row| {
            let column =
                |name: &str| row.fields.iter().positions(|cell| cell.eq_ignore_ascii_case(name)).exactly_one().ok();
            Some(([column("step")?, column("pallet")?], row.fields.len()))
        });
        Some((found?, rows))
    };
    let no_header = || at_start("no row names the columns step and pallet".into());
    let ((columns, width), rows) = DELIMITERS.into_iter().find_map(header).ok_or_else(no_header)?;
    let mut arrivals = Vec::new();
    for row in rows.filter_ok(|row| row.width() > 0) {
        let row = row?;
        if row.width() > width {
            return Err(row.error(format!("this row has {} fields, and the headings are {width}", row.width())));
        }
        if arrivals.len() == MOST_REQUESTS {
            return Err(row.error(format!("the log is past the limit of {MOST_REQUESTS} requests")));
        }
        arrivals.push(arrival_of(&row, columns, store).map_err(|cause| row.error(cause))?);
    }
    arrivals.sort_by_key(|arrival| arrival.step);
    Some(arrivals).filter(|arrivals| !arrivals.is_empty()).ok_or(at_start("the log has no request".into()))
}

fn arrival_of(row: &Row, columns: [usize; 2], store: &Instance) -> Result<Arrival, String> {
    let [step, pallet] = columns.map(|column| row.fields.get(column).unwrap_or_default());
    let step = number(without_zero_decimals(step), "a step", 0..=LAST_STEP)? as u64;
    let pallet = number(without_zero_decimals(pallet), "a pallet", 1..=store.shape.area())?;
    if !store.has_pallet(pallet - 1) {
        return Err(format!("there is no pallet {pallet}, since that cell is empty at the start"));
    }
    Ok(Arrival { step, pallet })
}

/// Three zeros could be thousands, and stay.
fn without_zero_decimals(cell: &str) -> &str {
    [".0", ".00", ",0", ",00"].iter().find_map(|decimals| cell.trim().strip_suffix(decimals)).unwrap_or(cell.trim())
}
