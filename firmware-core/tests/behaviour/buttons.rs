//! Worn buttons and an unreliable I2C bus.

use firmware_core::mock::{Dice, MICROSECOND, MILLISECOND, Machine, SdaHold};
use firmware_core::protocol::Request;
use firmware_core::{Board, Cell};

use crate::bench::Bench;

const LEVEL_1: Board = Board(0xA0A0);

#[test]
fn overlapping_presses_with_chatter_on_both_edges_each_count_once() {
    let mut bench = Bench::in_game();
    let mut dice = Dice::new(1);
    let mut expected = LEVEL_1;
    for round in 1..=300 {
        // Level 1 cannot be won in the bottom row.
        let first = Cell::at(dice.byte(), 3);
        let second = Cell::at(first.column() + 1 + dice.below(3) as u8, 3);
        for (cell, down, least_ms) in [
            (first, true, 0),
            (second, true, 15),
            (first, false, 0),
            (second, false, 25),
        ] {
            bench.hardware().set_button(cell, down, 10 * MILLISECOND);
            let next = bench.now() + least_ms * MILLISECOND + dice.below(20_000) * MICROSECOND;
            bench.run_until(next);
        }
        expected = expected.pressed(first).pressed(second);
        assert_eq!(bench.lit(), expected, "round {round}");
    }
    bench.assert_shows("600/04");
}

#[test]
fn sixteen_buttons_at_once_are_sixteen_moves() {
    let mut bench = Bench::in_game();
    Cell::all().for_each(|cell| bench.hardware().set_button(cell, true, 0));
    bench.wait(10);
    bench.assert_shows("16/04");
    assert_eq!(bench.lit(), Board(!LEVEL_1.0));
}

#[test]
fn one_false_sample_neither_presses_nor_releases() {
    let mut bench = Bench::in_game();
    bench.hardware().set_button(Cell::B3, true, 0);
    for _ in 0..20 {
        bench.wait(20);
        bench
            .hardware()
            .switches()
            .falsify_next_sample(Board(0xFFFF));
    }
    bench.assert_shows("01/04");
}

#[test]
fn the_buttons_come_back_after_a_stuck_bus_with_no_phantom_press() {
    for clocks in 1..=9 {
        let mut bench = Bench::in_menu();
        bench.hardware().hold_sda(SdaHold::Clocks(clocks));
        bench.reset();
        bench.wait(2_000);
        bench.press(Cell::A1);
        bench.hardware().set_button(Cell::B3, true, 0);
        bench.wait(20);
        bench.hardware().hold_sda(SdaHold::Clocks(clocks));
        bench.wait(50);
        bench.press(Cell::D4);
        assert_eq!(bench.lit(), LEVEL_1.pressed(Cell::B3).pressed(Cell::D4));
        assert_eq!(bench.status().i2c_errors, 2);
    }
}

#[test]
fn a_bus_error_in_the_middle_of_chatter_does_not_double_the_press() {
    let mut bench = Bench::in_game();
    for round in 1..=200 {
        bench
            .hardware()
            .set_button(Cell::D4, true, 10 * MILLISECOND);
        bench.wait(round % 12);
        bench.hardware().hold_sda(SdaHold::Clocks(1));
        bench.hold(Cell::D4, 60);
        bench.assert_shows(&format!("{round:02}/04"));
    }
}

#[test]
fn a_tap_whose_release_the_bus_hides_is_no_hold_and_the_host_can_still_press() {
    let mut bench = Bench::in_game();
    bench.hardware().set_button(Cell::B2, true, 0);
    bench.wait(20);
    bench.hardware().hold_sda(SdaHold::Forever);
    bench.hardware().set_button(Cell::B2, false, 0);
    bench.wait(2_000);
    for buttons in [1, 0, 1, 0] {
        bench.call(Request::Hold(Board(buttons))).unwrap();
        bench.wait(20);
    }
    bench.assert_shows("03/04");
}

#[test]
fn with_the_bus_held_for_good_the_display_and_the_serial_line_still_run() {
    let mut bench = Bench::in_game();
    bench.hardware().hold_sda(SdaHold::Forever);
    bench.wait(70_000);
    bench.assert_shows("L01 01.10|   00/04");
    assert_eq!(bench.status().i2c_errors, u16::MAX);
    bench.hardware().hold_sda(SdaHold::Clocks(0));
    bench.press(Cell::D4);
    bench.assert_shows("01/04");
}

#[test]
fn a_stuck_button_leaves_the_others_working_and_lets_the_box_sleep() {
    let mut bench = Bench::in_menu();
    bench.hardware().switches().set_stuck(Cell::C4, true);
    bench.wait(10);
    bench.press(Cell::A1);
    bench.solve();
    bench.assert_shows("PERFECT");
    bench.wait(301_000);
    assert_eq!(bench.lit(), Board::DARK);
}
