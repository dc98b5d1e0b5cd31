//! What happens when the firmware is wrong: it says so, and starts again.
//!
//! The watchdog is not used, because the older of the two bootloaders never recovers from it.

use firmware_core::drivers::SpiMax6954;
use firmware_core::{Font, Row, show_on_its_own};

use crate::{chip, pins, spi};

const SHOWN_FOR_MS: u16 = 3_000;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    crash()
}

/// Also where an interrupt without a handler goes.
#[allow(
    unsafe_code,
    reason = "the C runtime calls this name, and nothing else defines it"
)]
#[unsafe(export_name = "__vector_default")]
#[inline(never)]
extern "C" fn crash() -> ! {
    avr_device::interrupt::disable();
    pins::set_up();
    let [top, bottom] = spi::set_up().map(SpiMax6954::new);
    let row = |text: &[u8; 8]| Row {
        font: Font::Capitals,
        text: *text,
    };
    show_on_its_own(top, &row(b"PANIC   "));
    show_on_its_own(bottom, &row(b"RESTART "));
    for _ in 0..SHOWN_FOR_MS {
        chip::spin(1_000);
    }
    chip::restart()
}
