//! Small square systems modulo a prime, solved once for every right-hand side.

use crate::modular::Modulus;

/// A linear map between vectors of one length, reduced so that it can be run backwards.
#[derive(Debug, Clone)]
pub(crate) struct LinearMap {
    modulus: Modulus,
    /// Each is an output followed by an input that gives it; the outputs are in echelon form.
    rows: Vec<Vec<u8>>,
    pivots: Vec<usize>,
}

impl LinearMap {
    /// The map that takes unit vector i to `images[i]`.
    pub(crate) fn new(mut images: Vec<Vec<u8>>, modulus: Modulus) -> Self {
        let size = images.len();
        for (index, row) in images.iter_mut().enumerate() {
            row.resize(2 * size, 0);
            row[size + index] = 1;
        }
        let pivots = modulus.echelon(&mut images, size);
        Self {
            modulus,
            rows: images,
            pivots,
        }
    }

    /// An input whose output cancels `target`.
    pub(crate) fn cancel(&self, target: &[u8]) -> Option<Vec<u8>> {
        let mut sum = target.to_vec();
        sum.resize(2 * target.len(), 0);
        for (row, &pivot) in self.rows.iter().zip(&self.pivots) {
            let factor = self.modulus.negate(sum[pivot]);
            self.modulus.add_scaled(&mut sum, row, factor);
        }
        let input = sum.split_off(target.len());
        sum.iter().all(|&left| left == 0).then_some(input)
    }

    /// A basis of the outputs. Each starts with a 1, where all the others have a 0.
    pub(crate) fn outputs(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        let rows = self.rows[..self.pivots.len()].iter();
        rows.map(|row| &row[..self.rows.len()])
    }

    /// A basis of the inputs whose output is zero.
    pub(crate) fn kernel(&self) -> Vec<&[u8]> {
        let rows = self.rows[self.pivots.len()..].iter();
        rows.map(|row| &row[self.rows.len()..]).collect()
    }
}
