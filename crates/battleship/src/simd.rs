//! A number for each cell, worked on eight cells at a time.
//!
//! The judge's compiler does not vectorise the portable form, and the player then takes twice as long. So x86-64
//! gets SSE by name.

use std::ops::{Add, Div, Mul, Sub};

pub const LANES: usize = 8;

#[cfg(target_arch = "x86_64")]
mod half {
    pub use std::arch::x86_64::{
        __m128 as F32x4, _mm_add_ps as add, _mm_div_ps as div, _mm_max_ps as max, _mm_mul_ps as mul, _mm_sub_ps as sub,
    };
}

#[cfg(not(target_arch = "x86_64"))]
mod half {
    pub type F32x4 = [f32; 4];

    macro_rules! lanewise {
        ($($name:ident $operation:path),*) => {$(
            pub unsafe fn $name(a: F32x4, b: F32x4) -> F32x4 {
                [$operation(a[0], b[0]), $operation(a[1], b[1]), $operation(a[2], b[2]), $operation(a[3], b[3])]
            }
        )*};
    }
    lanewise!(add std::ops::Add::add, sub std::ops::Sub::sub, mul std::ops::Mul::mul, div std::ops::Div::div, max f32::max);
}

/// The values of eight cells in a row.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct F32x8(half::F32x4, half::F32x4);

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl $name for F32x8 {
            type Output = F32x8;
            #[inline]
            fn $method(self, other: F32x8) -> F32x8 {
                // SAFETY: every x86-64 has SSE.
                unsafe { F32x8(half::$method(self.0, other.0), half::$method(self.1, other.1)) }
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl F32x8 {
    #[inline]
    pub fn splat(value: f32) -> F32x8 {
        // SAFETY: any eight floats make a valid vector.
        unsafe { std::mem::transmute([value, value, value, value, value, value, value, value]) }
    }

    #[inline]
    pub fn lanes(&self) -> &[f32; LANES] {
        // SAFETY: the vector is eight floats in a row.
        unsafe { &*(self as *const F32x8).cast() }
    }

    /// One bounds check for all eight lanes.
    #[inline]
    pub fn load(values: &[f32], at: usize) -> F32x8 {
        assert!(at < values.len().saturating_sub(LANES - 1));
        // SAFETY: the check above keeps the read inside the slice.
        unsafe { values.as_ptr().add(at).cast::<F32x8>().read_unaligned() }
    }

    #[inline]
    pub fn store(self, values: &mut [f32], at: usize) {
        assert!(at < values.len().saturating_sub(LANES - 1));
        // SAFETY: the check above keeps the write inside the slice.
        unsafe { values.as_mut_ptr().add(at).cast::<F32x8>().write_unaligned(self) }
    }

    #[inline]
    pub fn max(self, other: F32x8) -> F32x8 {
        // SAFETY: every x86-64 has SSE.
        unsafe { F32x8(half::max(self.0, other.0), half::max(self.1, other.1)) }
    }

    #[inline]
    pub fn sum(self) -> f32 {
        let lanes = self.lanes();
        ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5])) + ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]))
    }

    #[inline]
    pub fn times(self, factor: f32) -> F32x8 {
        self * F32x8::splat(factor)
    }
}

/// A value for each cell of a window.
#[derive(Default)]
pub struct Plane(pub Vec<f32>);

impl Plane {
    pub const EMPTY: Plane = Plane(Vec::new());

    #[inline(never)]
    pub fn reset(&mut self, length: usize) {
        self.0.clear();
        self.0.resize(length, 0.0);
    }

    #[inline]
    pub fn get(&self, at: usize) -> F32x8 {
        F32x8::load(&self.0, at)
    }

    #[inline]
    pub fn set(&mut self, at: usize, values: F32x8) {
        values.store(&mut self.0, at);
    }

    /// The sum over `count` cells that end at `last`, `step` apart.
    #[inline]
    pub fn sum_back(&self, last: usize, step: usize, count: usize) -> F32x8 {
        let mut sum = F32x8::splat(0.0);
        for back in 0..count {
            sum = sum + self.get(last - back * step);
        }
        sum
    }
}
