//! Seeded random button mashing.

use firmware_core::mock::{Dice, EepromModel, MILLISECOND, Machine, SdaHold};
use firmware_core::protocol::Record;
use firmware_core::{Cell, Color};

use crate::bench::{Bench, pack};

fn mash(bench: &mut Bench, dice: &mut Dice) {
    for _ in 0..400 {
        // The top rows more often: that is where the menus are.
        let among = if dice.below(2) == 0 { 8 } else { 16 };
        let cell = Cell::from_index(dice.below(among) as u8);
        let down = !bench.panel().pressed.contains(cell) && dice.below(4) > 0;
        bench
            .hardware()
            .set_button(cell, down, dice.below(11) * MILLISECOND);
        match dice.below(200) {
            0 => bench.power_cycle(None),
            1 => bench.reset(),
            2 => bench
                .hardware()
                .hold_sda(SdaHold::Clocks(dice.below(30) as u8)),
            3 => bench
                .upload(
                    Record::Levels,
                    &pack([0xD808, 0x4E40, 1 | dice.roll() as u16]),
                )
                .unwrap(),
            4 => bench.wait(31_000),
            5..30 => bench.wait(1_600),
            _ => bench.wait(dice.below(80)),
        }
    }
    Cell::all().for_each(|cell| bench.hardware().set_button(cell, false, 0));
}

/// Goes back the way the manual says: D4 or A1 in a menu, a hold anywhere else.
fn find_main_menu(bench: &mut Bench) -> bool {
    for _ in 0..12 {
        bench.wait(1_500);
        let panel = bench.panel();
        if panel.text(0).starts_with("MENU") && panel.color(Cell::D4) == Color::BLACK {
            return true;
        }
        let is_chooser = panel.text(1).trim().len() == 6
            && u32::from_str_radix(panel.text(1).trim(), 16).is_ok();
        bench.hold(if is_chooser { Cell::A1 } else { Cell::D4 }, 1_600);
    }
    false
}

#[test]
fn mashing_never_panics_sticks_or_upsets_a_chip() {
    for seed in 0..40 {
        let mut bench = Bench::with(&EepromModel::BLANK, seed);
        mash(&mut bench, &mut Dice::new(seed));
        assert!(
            find_main_menu(&mut bench),
            "seed {seed} is stuck at {}",
            bench.text()
        );
        let profile = bench.profile();
        bench.power_cycle(None);
        assert_eq!(bench.profile(), profile, "seed {seed}");
    }
}
