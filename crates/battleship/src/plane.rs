//! A number for each cell, worked on eight cells at a time so that the compiler vectorises it.

use std::ops::{Add, Div, Mul, Sub};

pub const LANES: usize = 8;

/// The values of eight cells in a row.
#[derive(Clone, Copy, Default)]
pub struct Lane(pub [f32; LANES]);

impl Lane {
    pub fn all(value: f32) -> Lane {
        Lane([value; LANES])
    }

    #[inline(always)]
    fn with(mut self, other: Lane, combine: impl Fn(f32, f32) -> f32) -> Lane {
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn max(self, other: Lane) -> Lane {
        self.with(other, |a, b| if a > b { a } else { b })
    }

    #[inline(always)]
    pub fn times(self, factor: f32) -> Lane {
        self * Lane::all(factor)
    }
}

macro_rules! lane_operators {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Lane {
            type Output = Lane;
            #[inline(always)]
            fn $method(self, other: Lane) -> Lane {
                self.with(other, f32::$method)
            }
        }
    )*};
}
lane_operators!(Add add, Sub sub, Mul mul, Div div);

#[derive(Default)]
pub struct Plane(pub Vec<f32>);

impl Plane {
    pub fn reset(&mut self, length: usize) {
        self.0.clear();
        self.0.resize(length, 0.0);
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> Lane {
        let mut lane = Lane::default();
        lane.0.copy_from_slice(&self.0[at..at + LANES]);
        lane
    }

    #[inline(always)]
    pub fn set(&mut self, at: usize, lane: Lane) {
        self.0[at..at + LANES].copy_from_slice(&lane.0);
    }

    /// The sum over `count` cells that end at `last`, `step` apart.
    #[inline(always)]
    pub fn trail(&self, last: usize, step: usize, count: usize) -> Lane {
        (0..count).fold(Lane::default(), |sum, back| sum + self.get(last - back * step))
    }
}
