//! Vectors over the integers modulo a small prime, a byte to an entry.

/// A prime of at most 13.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Modulus {
    prime: u8,
    /// 2^16 / prime, rounded up: a multiplication vectorises and a division does not.
    reciprocal: u16,
}

impl Modulus {
    pub(crate) fn new(prime: u8) -> Self {
        let reciprocal = u16::MAX / u16::from(prime) + 1;
        Self { prime, reciprocal }
    }

    #[inline(always)]
    pub(crate) fn reduce(self, value: u8) -> u8 {
        let quotient = u32::from(value).wrapping_mul(u32::from(self.reciprocal)) >> 16;
        value.wrapping_sub((quotient as u8).wrapping_mul(self.prime))
    }

    #[inline(always)]
    pub(crate) fn negate(self, value: u8) -> u8 {
        self.reduce(self.prime.wrapping_sub(self.reduce(value)))
    }

    /// The inverse of a value that is not zero.
    pub(crate) fn invert(self, value: u8) -> u8 {
        (1..self.prime)
            .find(|other| self.reduce(value * other) == 1)
            .expect("only zero has no inverse modulo a prime")
    }

    /// `target += factor * source`, as far as the shorter one reaches.
    pub(crate) fn add_scaled(self, target: &mut [u8], source: &[u8], factor: u8) {
        if factor == 0 {
            return;
        }
        for (target, &source) in target.iter_mut().zip(source) {
            *target = self.reduce(target.wrapping_add(source.wrapping_mul(factor)));
        }
    }

    pub(crate) fn scale(self, target: &mut [u8], factor: u8) {
        for target in target {
            *target = self.reduce(target.wrapping_mul(factor));
        }
    }

    pub(crate) fn dot(self, left: &[u8], right: &[u8]) -> u8 {
        let products = left.iter().zip(right).map(|(a, b)| u64::from(a * b));
        (products.sum::<u64>() % u64::from(self.prime)) as u8
    }

    /// Brings `rows` to reduced echelon form in their first `columns` entries, and returns the
    /// pivot column of each leading row. The other rows are zero in those columns.
    pub(crate) fn echelon(self, rows: &mut [Vec<u8>], columns: usize) -> Vec<usize> {
        let mut pivots = Vec::new();
        for column in 0..columns {
            let rank = pivots.len();
            let Some(found) = (rank..rows.len()).find(|&row| rows[row][column] != 0) else {
                continue;
            };
            rows.swap(rank, found);
            let mut pivot = std::mem::take(&mut rows[rank]);
            let inverse = self.invert(pivot[column]);
            self.scale(&mut pivot, inverse);
            for row in rows.iter_mut().filter(|row| !row.is_empty()) {
                let factor = self.negate(row[column]);
                self.add_scaled(&mut row[column..], &pivot[column..], factor);
            }
            rows[rank] = pivot;
            pivots.push(column);
        }
        pivots
    }
}

/// The digits of `number` in base `states`, lowest first, without end.
pub(crate) fn digits(mut number: u64, states: u8) -> impl Iterator<Item = u8> {
    let base = u64::from(states);
    std::iter::repeat_with(move || {
        let digit = number % base;
        number /= base;
        digit as u8
    })
}

/// The dot product of two vectors written as numbers in base `states`.
pub(crate) fn digit_dot(mut left: u64, mut right: u64, states: u8) -> u8 {
    let base = u64::from(states);
    let mut sum = 0;
    while left != 0 && right != 0 {
        sum += (left % base) * (right % base);
        left /= base;
        right /= base;
    }
    (sum % base) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reducing_by_the_reciprocal_is_exact_for_every_byte() {
        for prime in [2, 3, 5, 7, 11, 13] {
            for value in 0..=u8::MAX {
                assert_eq!(Modulus::new(prime).reduce(value), value % prime);
            }
        }
    }
}
