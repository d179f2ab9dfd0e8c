//! The requests of a day: drawn at random, or read from a log.

use crate::instance::Instance;
use crate::text::{decoded, number};
use grid::InputError;
use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::io::Read;

/// A day is kept in memory, at some 50 bytes for each.
pub const MOST_REQUESTS: usize = 10_000_000;
const LONGEST_LOG: u64 = 1 << 30;
const LAST_STEP: usize = 1_000_000_000_000_000;
const DELIMITERS: [u8; 3] = *b",;\t";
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
    let mut text = Vec::new();
    let read = decoded(source).take(LONGEST_LOG + 1).read_to_end(&mut text);
    if read.map_err(|error| at_start(format!("cannot read the input: {error}")))? as u64 > LONGEST_LOG {
        return Err(at_start("the log is past the limit of 1 GiB".into()));
    }
    // Some programs on Windows end a file with Ctrl-Z.
    let text = text.strip_suffix(b"\x1A").unwrap_or(&text);
    let no_header = || at_start("no row names the columns step and pallet".into());
    let (rows, [step, pallet]) =
        DELIMITERS.iter().find_map(|&delimiter| after_header(text, delimiter)).ok_or_else(no_header)?;
    let mut arrivals = Vec::new();
    for row in rows.filter(|row| row.iter().any(|cell| !cell.is_empty())) {
        let arrival = if arrivals.len() < MOST_REQUESTS {
            arrival_of(row.get(step), row.get(pallet), store)
        } else {
            Err(format!("the log is past the limit of {MOST_REQUESTS} requests"))
        };
        arrivals.push(arrival.map_err(|cause| InputError { line: line_of(&row, text), cause })?);
    }
    arrivals.sort_by_key(|arrival| arrival.step);
    Some(arrivals).filter(|arrivals| !arrivals.is_empty()).ok_or(at_start("the log has no request".into()))
}

/// The rows after the one that names the two columns, and where those are.
fn after_header(text: &[u8], delimiter: u8) -> Option<(impl Iterator<Item = csv::ByteRecord> + '_, [usize; 2])> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text);
    // Bytes in memory, in rows of any length, leave nothing to fail.
    let mut rows = reader.into_byte_records().flatten();
    let columns = rows.by_ref().take(MOST_TITLE_ROWS).find_map(|row| {
        let column =
            |name: &str| row.iter().positions(|cell| cell.eq_ignore_ascii_case(name.as_bytes())).exactly_one().ok();
        Some([column("step")?, column("pallet")?])
    })?;
    Some((rows, columns))
}

fn arrival_of(step: Option<&[u8]>, pallet: Option<&[u8]>, store: &Instance) -> Result<Arrival, String> {
    let [step, pallet] = [step, pallet].map(|cell| String::from_utf8_lossy(cell.unwrap_or_default()));
    let step = number(without_zero_decimals(&step), "a step", 0..=LAST_STEP)? as u64;
    let pallet = number(without_zero_decimals(&pallet), "a pallet", 1..=store.shape.area())?;
    if !store.has_pallet(pallet - 1) {
        return Err(format!("there is no pallet {pallet}, since that cell is empty at the start"));
    }
    Ok(Arrival { step, pallet })
}

/// Three zeros could be thousands, and stay.
fn without_zero_decimals(cell: &str) -> &str {
    [".0", ".00", ",0", ",00"].iter().find_map(|decimals| cell.trim().strip_suffix(decimals)).unwrap_or(cell.trim())
}

/// The library's own count leaves out lines that end in CR alone, and the empty ones before a row.
fn line_of(row: &csv::ByteRecord, text: &[u8]) -> u64 {
    let start = row.position().map_or(0, |position| position.byte() as usize);
    let blanks = text[start..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
    let before = &text[..start + blanks];
    let count = |end: &[u8]| before.windows(end.len()).filter(|&bytes| bytes == end).count() as u64;
    1 + count(b"\r") + count(b"\n") - count(b"\r\n")
}
