//! Polynomials modulo a small prime, a byte to a coefficient.

use std::fmt;

use crate::modular::Modulus;

/// A monic polynomial modulo the number of states. It prints like `x^5 + 2x + 1`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Polynomial(Vec<u8>);

impl Polynomial {
    /// The highest power of x.
    pub fn degree(&self) -> usize {
        self.0.len() - 1
    }

    /// The coefficients, from the constant term up.
    pub fn coefficients(&self) -> &[u8] {
        &self.0
    }

    /// The monic multiple of a polynomial that is not zero.
    pub(crate) fn monic(mut coefficients: Vec<u8>, modulus: Modulus) -> Self {
        trim(&mut coefficients);
        let inverse = modulus.invert(coefficients[coefficients.len() - 1]);
        modulus.scale(&mut coefficients, inverse);
        Self(coefficients)
    }

    pub(crate) fn gcd(&self, other: &Self, modulus: Modulus) -> Self {
        let (mut rest, mut divisor) = (self.0.clone(), other.0.clone());
        while let Some(&lead) = divisor.last() {
            let cancel = modulus.negate(modulus.invert(lead));
            while let Some(shift) = rest.len().checked_sub(divisor.len()) {
                let factor = modulus.reduce(rest[rest.len() - 1] * cancel);
                modulus.add_scaled(&mut rest[shift..], &divisor, factor);
                trim(&mut rest);
            }
            std::mem::swap(&mut rest, &mut divisor);
        }
        Self::monic(rest, modulus)
    }
}

fn trim(coefficients: &mut Vec<u8>) {
    while coefficients.last() == Some(&0) {
        coefficients.pop();
    }
}

impl fmt::Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.0.iter().enumerate().rev();
        for (power, &coefficient) in terms.filter(|&(_, &coefficient)| coefficient != 0) {
            if power != self.degree() {
                f.write_str(" + ")?;
            }
            if coefficient != 1 || power == 0 {
                write!(f, "{coefficient}")?;
            }
            match power {
                0 => {}
                1 => f.write_str("x")?,
                _ => write!(f, "x^{power}")?,
            }
        }
        Ok(())
    }
}
