//! Sixteen scores side by side.

use std::array::from_fn;

pub(crate) const LANES: usize = 16;

/// A vector of scores. Every method acts on each lane by itself.
pub(crate) trait Lanes: Copy + Send + Sync {
    fn new(scores: [i32; LANES]) -> Self;
    fn scores(self) -> [i32; LANES];
    fn splat(score: i32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, factor: i32) -> Self;
    fn min(self, other: Self) -> Self;

    /// The lowest score in any lane.
    #[inline(always)]
    fn lowest(self) -> i32 {
        self.scores().into_iter().fold(i32::MAX, i32::min)
    }

    /// The first place of `score` among all the lanes of `vectors`.
    fn position(vectors: &[Self], score: i32) -> Option<usize> {
        let mut scores = vectors.iter().flat_map(|vector| vector.scores());
        scores.position(|found| found == score)
    }
}

/// Work that can use any kind of [`Lanes`].
pub(crate) trait LaneWork {
    type Output;

    fn run<L: Lanes>(self) -> Self::Output;
}

/// The lanes for any processor and any score.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Portable([i32; LANES]);

impl Lanes for Portable {
    #[inline(always)]
    fn new(scores: [i32; LANES]) -> Self {
        Self(scores)
    }

    #[inline(always)]
    fn scores(self) -> [i32; LANES] {
        self.0
    }

    #[inline(always)]
    fn splat(score: i32) -> Self {
        Self([score; LANES])
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(from_fn(|lane| self.0[lane].wrapping_add(other.0[lane])))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(from_fn(|lane| self.0[lane].wrapping_sub(other.0[lane])))
    }

    #[inline(always)]
    fn times(self, factor: i32) -> Self {
        Self(from_fn(|lane| self.0[lane].wrapping_mul(factor)))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(from_fn(|lane| self.0[lane].min(other.0[lane])))
    }
}
