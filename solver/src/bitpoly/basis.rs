//! Between rows of lights and polynomials, in O(n log n) bit operations.
//!
//! With p0 = 1, p1 = x and p(k+1) = x p(k) + p(k-1), the light in column k stands for p(k). Then
//! multiplying by x moves every light to both its neighbours.
//!
//! For m a power of two and 0 < k < m, p(m-1+k) = x^m p(k-1) + p(m-1-k). So a block of 2m lights
//! becomes two independent blocks of m once its upper half is mirrored onto its lower half.

use super::BitPoly;
use crate::grid::xor_into;

/// For each level, the lower halves of all blocks of 2 << level bits.
const LOWER_HALVES: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0F0F_0F0F_0F0F_0F0F,
    0x00FF_00FF_00FF_00FF,
    0x0000_FFFF_0000_FFFF,
    0x0000_0000_FFFF_FFFF,
];

impl BitPoly {
    /// The sum of p(k) over the set bits k of `row`.
    pub(crate) fn from_row(row: &[u64]) -> Self {
        let mut words = padded(row);
        for level in (0..words.len().ilog2()).rev() {
            mirror_words(&mut words, 1 << level);
        }
        for word in &mut words {
            *word = (1..6).rev().fold(*word, mirror_bits);
        }
        Self::from_words(words)
    }

    /// The inverse of [`from_row`](Self::from_row), as a row of `stride` words.
    pub(crate) fn to_row(&self, stride: usize) -> Vec<u64> {
        let mut words = padded(&self.0);
        for word in &mut words {
            *word = (1..6).fold(*word, mirror_bits);
        }
        for level in 0..words.len().ilog2() {
            mirror_words(&mut words, 1 << level);
        }
        words.resize(stride, 0);
        words
    }

    /// The sum of p(k) over `indices`.
    pub(crate) fn path_sum(indices: impl IntoIterator<Item = usize>) -> Self {
        let mut row = Vec::new();
        for index in indices {
            row.resize(row.len().max(index / 64 + 1), 0);
            row[index / 64] ^= 1 << (index % 64);
        }
        Self::from_row(&row)
    }

    /// With x + 1 in place of x. For m a power of two, (x + 1)^m = x^m + 1.
    pub(crate) fn at_x_plus_one(&self) -> Self {
        let mut words = padded(&self.0);
        for level in 0..words.len().ilog2() {
            for block in words.chunks_exact_mut(2 << level) {
                let (lower, upper) = block.split_at_mut(1 << level);
                xor_into(lower, upper);
            }
        }
        for word in &mut words {
            for (level, lower) in LOWER_HALVES.iter().enumerate() {
                *word ^= *word >> (1 << level) & lower;
            }
        }
        Self::from_words(words)
    }
}

fn padded(words: &[u64]) -> Vec<u64> {
    let mut padded = vec![0; words.len().next_power_of_two()];
    padded[..words.len()].copy_from_slice(words);
    padded
}

/// In each block of 2m bits, where m is `half` words, adds bit m-1+k to bit m-1-k for 0 < k < m.
fn mirror_words(words: &mut [u64], half: usize) {
    for block in words.chunks_exact_mut(2 * half) {
        let (lower, upper) = block.split_at_mut(half);
        let mut previous = 0;
        for (lower, upper) in lower.iter_mut().rev().zip(upper) {
            let mirrored = upper.reverse_bits();
            *lower ^= mirrored >> 1 | previous << 63;
            previous = mirrored;
        }
    }
}

/// The same within a word, for m = 1 << `level`.
#[inline(always)]
fn mirror_bits(word: u64, level: usize) -> u64 {
    let mut mirrored = word >> (1 << level) & LOWER_HALVES[level];
    for (step, lower) in LOWER_HALVES[..level].iter().enumerate() {
        mirrored = (mirrored & lower) << (1 << step) | mirrored >> (1 << step) & lower;
    }
    word ^ mirrored >> 1 & LOWER_HALVES[level]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_transforms_follow_the_recurrence() {
        let start = || [BitPoly::default(), BitPoly::from_u128(1)];
        let ([mut before, mut path], [mut shifted_before, mut shifted]) = (start(), start());
        for index in 0..600 {
            assert_eq!(BitPoly::path_sum([index]), path, "p{index}");
            assert_eq!(path.at_x_plus_one(), shifted, "p{index}(x + 1)");
            let light = BitPoly::from_u128(1).shifted_up(index);
            assert_eq!(BitPoly::from_words(path.to_row(10)), light);

            before.add(&path.shifted_up(1));
            std::mem::swap(&mut before, &mut path);
            shifted_before.add(&shifted.shifted_up(1));
            shifted_before.add(&shifted);
            std::mem::swap(&mut shifted_before, &mut shifted);
        }
    }
}
