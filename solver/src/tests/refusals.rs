//! What is refused, and in what words.

use super::*;
use crate::{Error, limits};

#[test]
fn sizes_past_a_limit_name_that_limit() {
    let states = |states| Variant {
        states,
        ..Variant::CLASSIC
    };
    for (width, height, variant, expected) in [
        (usize::MAX, usize::MAX, states(2), limits::BOARD_SIDE),
        (100_000, 100_000, states(2), limits::PLANE_CELLS),
        (1_025, 1_025, Variant::TORUS, limits::VARIANT_SHORT_SIDE),
        (1_000, 4_001, Variant::TORUS, limits::VARIANT_CELLS),
        (20_001, 1, states(3), limits::MANY_STATE_SIDE),
    ] {
        let error = Puzzle::for_solving(width, height, variant).unwrap_err();
        let named = matches!(error, Error::TooLarge { limit, .. } if limit == expected);
        assert!(named, "{error}");
    }
    let huge = Puzzle::new(limits::SIDE, limits::SIDE, states(2)).unwrap();
    assert!(Solver::new(huge).is_err() && huge.all_lit().is_err());
    assert!(Puzzle::new(limits::SIDE + 1, 1, states(2)).is_err());
    assert_eq!(Puzzle::new(0, 5, states(2)), Err(Error::Empty));
    for count in [0, 1, 4, 9, 17] {
        assert_eq!(Puzzle::new(5, 5, states(count)), Err(Error::States(count)));
    }
}

#[test]
fn a_grid_of_another_shape_is_not_solved() {
    let solver = solver(3, 2, Variant::CLASSIC);
    for (rows, states) in [("11/01/10", 2), ("110/011", 3)] {
        let grid = Grid::parse(rows, states).unwrap();
        assert_eq!(solver.solve(&grid), Err(Error::Mismatch));
        assert_eq!(solver.fewest(grid, &|_, _| ()), Err(Error::Mismatch));
    }
}

#[test]
fn bad_rows_name_the_row() {
    let error = |text| Grid::parse(text, 2).unwrap_err().to_string();
    assert_eq!(error("110/01"), "row 2 has 2 cells, but row 1 has 3");
    assert_eq!(
        error("11/02"),
        "row 2: '2' is not a cell of a board with 2 states"
    );
    assert_eq!(Grid::parse("", 2), Err(Error::Empty));
}
