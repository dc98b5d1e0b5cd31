//! The processor itself: its registers, its watchdog and its sleep.

#![allow(unsafe_code, reason = "registers and instructions")]

use core::arch::asm;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use avr_device::asm::nop4;
use avr_device::atmega328p::Peripherals;
use avr_device::interrupt;

/// Something has happened that the firmware should be polled for.
static WOKEN: AtomicBool = AtomicBool::new(false);

/// The registers. Each module keeps to those of its own peripheral.
#[inline(always)]
pub fn registers() -> Peripherals {
    // SAFETY: this is what `Peripherals::steal` returns, without the flag that it stores on every
    // call: each field is a token of no size. There is one core and no DMA. Where an interrupt
    // handler shares a register with the main loop, the module that owns both says why that is sound.
    unsafe { core::mem::transmute(()) }
}

/// Undoes what a bootloader, or this firmware before a panic, may have left running.
/// Interrupts stay off until the first sleep.
pub fn take_over() {
    interrupt::disable();
    let chip = registers();
    // After a watchdog reset the watchdog cannot be stopped until its flag is cleared.
    chip.CPU.mcusr().reset();
    // SAFETY: writes only WDTCSR, with interrupts off. It is assembly because the second write must
    // come within four cycles of the first.
    unsafe {
        asm!("wdr", "sts 0x60, {unlock}", "sts 0x60, r1", unlock = in(reg) 0x18u8, options(nostack, preserves_flags));
    }
    chip.EEPROM.eecr().reset();
    // Timer 2 and the comparator are never used, and the box runs on batteries.
    chip.TC2.timsk2().reset();
    chip.CPU.prr().write(|w| w.prtim2().set_bit());
    chip.AC.acsr().write(|w| w.acd().set_bit());
    chip.CPU.smcr().write(|w| w.sm().idle().se().set_bit());
}

/// Ends [`sleep_until_woken`]. For interrupt handlers.
#[inline(always)]
pub fn wake() {
    WOKEN.store(true, Relaxed);
}

/// Sleeps until [`wake`] has been called since the last time.
pub fn sleep_until_woken() {
    sleep_until(|| WOKEN.load(Relaxed));
    WOKEN.store(false, Relaxed);
}

/// Sleeps until `is_done`, which only an interrupt may make true. Leaves interrupts on.
#[inline(always)]
pub fn sleep_until(mut is_done: impl FnMut() -> bool) {
    loop {
        interrupt::disable();
        if is_done() {
            break;
        }
        // SAFETY: no critical section is open. The instruction after `sei` runs before any
        // interrupt, so one that came after the check ends the sleep instead of being missed.
        unsafe { asm!("sei", "sleep", options(nostack)) };
    }
    // SAFETY: no critical section is open.
    unsafe { interrupt::enable() };
}

/// Spins for at least `micros` microseconds. It needs no timer and no interrupt.
#[inline(never)]
pub fn spin(micros: u16) {
    for _ in 0..micros {
        // With the loop itself, sixteen cycles or a few more.
        nop4();
        nop4();
        nop4();
    }
}

/// Starts the firmware again from its first instruction.
pub fn restart() -> ! {
    // SAFETY: the start-up code sets the stack and every static anew, and `main` every peripheral.
    unsafe { asm!("cli", "jmp 0", options(noreturn)) }
}

/// Starts the EEPROM write that EEAR and EEDR describe.
pub fn strobe_eeprom_write() {
    // SAFETY: sets only EEMPE and then EEPE. It is assembly because the second must come within
    // four cycles of the first, which is also why interrupts are off.
    interrupt::free(|_| unsafe {
        asm!(
            "sbi 0x1F, 2",
            "sbi 0x1F, 1",
            options(nostack, preserves_flags)
        )
    });
}
