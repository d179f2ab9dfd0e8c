//! A number for each cell, worked on eight cells at a time.

use std::ops::{Add, Div, Mul, Sub};

pub const LANES: usize = 8;

/// The values of eight cells in a row.
#[derive(Clone, Copy, Default)]
pub struct Lane(pub [f32; LANES]);

/// The judge's compiler does not vectorise the portable form, and the player then takes twice as long.
macro_rules! lanewise {
    ($method:ident, $sse:ident $(, $pub:tt)?) => {
        #[inline(always)]
        #[cfg(target_arch = "x86_64")]
        $($pub)? fn $method(self, other: Lane) -> Lane {
            // SAFETY: every x86-64 has SSE, and any four floats make a valid vector.
            unsafe {
                let [a, b, c, d]: [_; 4] = std::mem::transmute([self.0, other.0]);
                let combine = std::arch::x86_64::$sse;
                Lane(std::mem::transmute([combine(a, c), combine(b, d)]))
            }
        }
        #[inline(always)]
        #[cfg(not(target_arch = "x86_64"))]
        $($pub)? fn $method(mut self, other: Lane) -> Lane {
            for lane in 0..LANES {
                self.0[lane] = self.0[lane].$method(other.0[lane]);
            }
            self
        }
    };
}

macro_rules! operators {
    ($($name:ident $method:ident $sse:ident),*) => {$(
        impl $name for Lane {
            type Output = Lane;
            lanewise!($method, $sse);
        }
    )*};
}
operators!(Add add _mm_add_ps, Sub sub _mm_sub_ps, Mul mul _mm_mul_ps, Div div _mm_div_ps);

impl Lane {
    lanewise!(max, _mm_max_ps, pub);

    pub fn all(value: f32) -> Lane {
        Lane([value; LANES])
    }

    #[inline(always)]
    pub fn load(values: &[f32], at: usize) -> Lane {
        let mut lane = Lane::default();
        lane.0.copy_from_slice(&values[at..at + LANES]);
        lane
    }

    #[inline(always)]
    pub fn times(self, factor: f32) -> Lane {
        self * Lane::all(factor)
    }
}

#[derive(Default)]
pub struct Plane(pub Vec<f32>);

impl Plane {
    pub fn reset(&mut self, length: usize) {
        self.0.clear();
        self.0.resize(length, 0.0);
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> Lane {
        Lane::load(&self.0, at)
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
