//! Instances for the tests.

// Each test program uses a part of this.
#![allow(dead_code)]

use itertools::Itertools;
use pallets::{Instance, InstanceBuilder};
use rand::seq::index::sample;
use rand_chacha::ChaCha8Rng;

#[derive(Clone, Debug)]
pub struct Order {
    pub rows: usize,
    pub cols: usize,
    /// Counted from 1.
    pub requests: Vec<usize>,
    /// `None` if only the door is.
    pub empty: Option<Vec<usize>>,
}

impl Order {
    pub fn full(rows: usize, cols: usize, requests: Vec<usize>) -> Order {
        Order { rows, cols, requests, empty: None }
    }

    pub fn random(rows: usize, cols: usize, count: usize, random: &mut ChaCha8Rng) -> Order {
        Order::full(rows, cols, sample(random, rows * cols - 1, count).iter().map(|index| index + 1).collect())
    }

    /// Every order of every store up to that many cells, the impossible ones too.
    pub fn all(cells: usize) -> impl Iterator<Item = Order> {
        let shapes = (1..=cells).cartesian_product(1..=cells).filter(move |(rows, cols)| rows * cols <= cells);
        shapes.flat_map(|(rows, cols)| {
            let orders = (0..rows * cols).flat_map(move |count| (1..rows * cols).permutations(count));
            orders.map(move |requests| Order::full(rows, cols, requests))
        })
    }

    pub fn text(&self) -> String {
        let empty = self.empty.as_ref().map(|cells| format!("Empty: {}\n", cells.iter().join(" ")));
        format!("{} {}\n{}\n{}", self.rows, self.cols, self.requests.iter().join(" "), empty.unwrap_or_default())
    }

    pub fn instance(&self) -> Instance {
        let builder = Instance::builder(self.rows, self.cols).requests(self.requests.clone());
        self.empty.clone().into_iter().fold(builder, InstanceBuilder::empty).build().unwrap()
    }
}
