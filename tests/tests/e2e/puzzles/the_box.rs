//! The solver and the firmware share no code, and must agree.

use firmware_core::Board;
use solver::reference::eliminate;
use solver::{Grid, Puzzle, Solver, Variant};

fn grid(Board(bits): Board) -> Grid {
    let rows = [12, 8, 4, 0].map(|shift| format!("{:04b}", bits >> shift & 15));
    Grid::parse(&rows.join("/"), 2).unwrap()
}

#[test]
fn both_solvers_agree_with_the_firmware_on_every_board() {
    let puzzle = Puzzle::new(4, 4, Variant::TORUS).unwrap();
    let solver = Solver::new(puzzle).unwrap();
    for board in (0..=u16::MAX).map(Board) {
        let (lights, expected) = (grid(board), Some(grid(board.solution())));
        assert_eq!(eliminate(&puzzle, &lights).unwrap().solution, expected);
        let presses = solver.solve(&lights).unwrap().solution();
        assert_eq!(presses, expected);
        let fewest = solver.fewest(presses.unwrap(), &|_, _| ()).unwrap();
        assert_eq!(fewest.presses.count(), u64::from(board.par()));
    }
}
