//! Published and well-known answers. The A-numbers are sequences of the OEIS.

use super::*;
use crate::{Chase, nullities};

fn numbers<T: std::str::FromStr<Err: std::fmt::Debug>>(text: &str) -> Vec<T> {
    let numbers = text.split_whitespace().map(|word| word.parse().unwrap());
    numbers.collect()
}

#[track_caller]
fn assert_square_nullities(variant: Variant, expected: &str) {
    let expected: Vec<usize> = numbers(expected);
    let square = |side| Puzzle::new(side, side, variant).unwrap();
    let squares: Vec<Puzzle> = (1..=expected.len()).map(square).collect();
    assert_eq!(nullities(&squares, &|_, _| ()), expected);
}

#[test]
fn plane_nullities_are_a159257() {
    let expected = "0 0 0 4 2 0 0 0 8 0 6 0 0 4 0 8 2 0 16 0 \
                    0 0 14 4 0 0 0 0 10 20 0 20 16 4 6 0 0 0 32 0";
    assert_square_nullities(Variant::CLASSIC, expected);
}

#[test]
fn torus_nullities_are_a165738() {
    let expected = "0 0 4 0 8 8 0 0 4 16 0 16 0 0 12 0 16 8 0 32 4 0 0 32 8 0 4 0 0 24";
    assert_square_nullities(Variant::TORUS, expected);
}

#[test]
fn three_state_nullities() {
    let variant = Variant {
        states: 3,
        ..Variant::CLASSIC
    };
    assert_square_nullities(variant, "0 1 0 2 3 0 0 4 2 0 3 6 6 7 0");
}

#[test]
fn of_the_rectangles_up_to_20_a_side_248_are_always_solvable() {
    let mut puzzles = small_puzzles(20, &[2]);
    puzzles.retain(|puzzle| puzzle.variant() == Variant::CLASSIC && puzzle.nullity() == 0);
    assert_eq!(puzzles.len(), 248);
}

#[test]
fn nullities_of_huge_squares() {
    let square = |side| Puzzle::new(side, side, Variant::CLASSIC).unwrap();
    for cpu in Cpu::both() {
        for (side, nullity) in [(1_000, 0), (4_000, 0), (99_999, 128), (100_000, 0)] {
            assert_eq!(square(side).two_state_nullity(cpu), nullity, "{side}");
        }
    }
    assert_eq!(square(999_999).nullity(), 256);
    assert_eq!(square(1_000_000).nullity(), 0);
}

#[test]
fn all_lit_pars_are_a075464() {
    let pars = "1 4 5 4 15 28 33 40 25 44 55 72 105 56 117 104 147 188 141 224";
    for (side, par) in (1..).zip(numbers::<u64>(pars)).chain([(39, 561)]) {
        let solver = solver(side, side, Variant::CLASSIC);
        let found = fewest(&solver, &solver.puzzle.all_lit().unwrap());
        assert_eq!((found.presses.count(), found.proven), (par, true), "{side}");
    }
}

#[test]
fn a_three_by_three_board() {
    let board = Grid::parse("110/011/100", 2).unwrap();
    let found = fewest(&solver(3, 3, Variant::CLASSIC), &board);
    assert_eq!(found.presses.to_string(), "101/011/010");
}

#[test]
fn the_five_by_five_quiet_patterns_and_polynomials() {
    let solver = solver(5, 5, Variant::CLASSIC);
    let quiet = solver.solutions(&solver.puzzle.zeros()).unwrap();
    let mut quiet: Vec<String> = quiet.skip(1).map(|grid| grid.to_string()).collect();
    quiet.sort();
    let expected = [
        "01110/10101/11011/10101/01110",
        "10101/10101/00000/10101/10101",
        "11011/00000/11011/00000/11011",
    ];
    assert_eq!(quiet, expected);

    let pair = solver.puzzle.polynomials().remove(0);
    let shown = [pair.across, pair.down, pair.gcd].map(|poly| poly.to_string());
    assert_eq!(shown, ["x^5 + x", "x^5 + x^4", "x^2 + x"]);
}

#[test]
fn the_five_by_five_census() {
    let expected = "1 25 300 2300 12650 53130 176176 467104 982335 1596279 1935294 1684446 \
                    1004934 383670 82614 7350";
    let census = solver(5, 5, Variant::CLASSIC).census(&|_, _| ());
    assert_eq!(census, Ok(numbers(expected)));
}

#[test]
fn the_five_by_five_remedies() {
    let chase = Chase::new(Puzzle::new(5, 5, Variant::CLASSIC).unwrap()).unwrap();
    let table = chase.table(7).unwrap().into_iter();
    let table: Vec<String> = table.map(|(left, top)| format!("{left}>{top}")).collect();
    let expected = "00111>00010 01010>10010 01101>10000 10001>11000 \
                    10110>00001 11011>00100 11100>01000";
    assert_eq!(table.join(" "), expected);
    assert_eq!(chase.table(6), None);
    assert_eq!(chase.basis().len(), 3);
}
