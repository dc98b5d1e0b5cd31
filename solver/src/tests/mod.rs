//! Tests that span modules. They sit inside the crate so that they can choose the portable path.

mod against_elimination;
mod fewest;
mod generators;
mod known_values;
mod refusals;

use crate::cpu::Cpu;
use crate::random::Random;
use crate::{Fewest, Grid, Puzzle, Rule, Solver, Topology, Variant};

/// Both topologies and both rules, for each number of states.
fn variants(states: &[u8]) -> Vec<Variant> {
    let mut variants = Vec::new();
    for &states in states {
        for topology in [Topology::Plane, Topology::Torus] {
            variants.extend([Rule::Cross, Rule::Neighbours].map(|rule| Variant {
                topology,
                rule,
                states,
            }));
        }
    }
    variants
}

/// Every rectangle up to `side` a side, in every variant.
fn small_puzzles(side: usize, states: &[u8]) -> Vec<Puzzle> {
    let sizes = || (1..=side).flat_map(|width| (1..=side).map(move |height| (width, height)));
    let puzzles = |variant| sizes().map(move |(w, h)| Puzzle::new(w, h, variant).unwrap());
    variants(states).into_iter().flat_map(puzzles).collect()
}

fn solver(width: usize, height: usize, variant: Variant) -> Solver {
    Solver::new(Puzzle::new(width, height, variant).unwrap()).unwrap()
}

fn on_both_paths(puzzle: Puzzle) -> [Solver; 2] {
    Cpu::both().map(|cpu| Solver::with_cpu(puzzle, cpu).unwrap())
}

fn random_grid(puzzle: &Puzzle, random: &mut Random) -> Grid {
    let mut grid = puzzle.zeros();
    for cell in 0..puzzle.cells() {
        let value = random.below(puzzle.states().into()) as u8;
        grid.set(cell % puzzle.width(), cell / puzzle.width(), value);
    }
    grid
}

/// The board after `presses`, made one at a time by the rule itself.
fn play(puzzle: &Puzzle, board: &Grid, presses: &Grid) -> Grid {
    let mut board = board.clone();
    for (cell, times) in presses.values().enumerate() {
        puzzle.press(
            &mut board,
            cell % puzzle.width(),
            cell / puzzle.width(),
            times,
        );
    }
    board
}

#[track_caller]
fn fewest(solver: &Solver, board: &Grid) -> Fewest {
    let presses = solver.solve(board).unwrap().solution().expect("solvable");
    let fewest = solver.fewest(presses, &|_, _| ()).unwrap();
    let left = play(&solver.puzzle, board, &fewest.presses).count();
    assert_eq!(left, 0, "{}", solver.puzzle);
    fewest
}
