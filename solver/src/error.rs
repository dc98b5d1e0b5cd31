//! Everything that can go wrong. An unsolvable board is an answer, not an error.

/// Why a request was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The width or the height is zero.
    #[error("a board needs a width and a height of at least 1")]
    Empty,
    /// The number of states is not a small prime.
    #[error("the number of states must be 2, 3, 5, 7, 11 or 13, not {0}")]
    States(u8),
    /// The size is past one of the [`limits`](crate::limits).
    #[error("{width}x{height} is too large: the limit is {limit} {what}")]
    TooLarge {
        /// The width asked for.
        width: usize,
        /// The height asked for.
        height: usize,
        /// The largest value allowed.
        limit: usize,
        /// What the limit counts, and for which job.
        what: &'static str,
    },
    /// A grid has another size or number of states than the puzzle it was used with.
    #[error("the grid does not have the puzzle's size and number of states")]
    Mismatch,
    /// Rows of digits differ in length.
    #[error("row {row} has {found} cells, but row 1 has {expected}")]
    Ragged {
        /// The odd row, counted from 1.
        row: usize,
        /// Its length.
        found: usize,
        /// The length of the first row.
        expected: usize,
    },
    /// A character is not a state.
    #[error("row {row}: {found:?} is not a cell of a board with {states} states")]
    Digit {
        /// The row it stands in, counted from 1.
        row: usize,
        /// The character.
        found: char,
        /// The number of states.
        states: u8,
    },
    /// A Flip game ID cannot be read or written, for the reason given.
    #[error("Flip ID: {0}")]
    Flip(String),
    /// A census would take too long, or its counts would pass 128 bits.
    #[error("there are too many boards of this size to count them by fewest presses")]
    CensusTooLarge,
    /// No par can be promised, because the fewest presses cannot be proven.
    #[error("each board of this size has {states}^{nullity} solutions, too many to prove a par")]
    ParUnprovable {
        /// The number of states.
        states: u8,
        /// The puzzle's nullity.
        nullity: usize,
    },
    /// The generator found no board as hard as was asked for. There may be none.
    #[error("found no board with par {wanted}; the highest par found was {highest}")]
    ParNotFound {
        /// The par asked for.
        wanted: u64,
        /// The highest par that the generator met.
        highest: u64,
    },
}
