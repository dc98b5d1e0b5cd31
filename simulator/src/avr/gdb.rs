//! simavr's debugger server, kept to the loopback interface.

#![allow(unsafe_code, reason = "the simavr FFI")]

use std::ffi::c_int;
use std::fs::File;
use std::io::{Write, stdout};
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::{AsFd, AsRawFd};

use anyhow::{Context, Result, ensure};
use nix::libc;
use nix::unistd::dup2_stdout;
use simavr_ffi as ffi;

use super::cpu::Cpu;

/// The start of simavr's private server state, in the one version that `Cargo.toml` allows.
#[repr(C)]
struct Server {
    avr: *mut ffi::avr_t,
    burst_count: c_int,
    listener: c_int,
}

/// simavr can only listen on every interface. So it gets a throwaway port, and its socket is
/// replaced with ours before it has accepted anything.
pub(super) fn serve(cpu: &mut Cpu, port: u16) -> Result<u16> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen for gdb on port {port}"))?;
    let avr = cpu.as_ptr();
    // SAFETY: the chip is valid, and its `gdb_port` is still 0.
    let started = without_stdout(|| unsafe { ffi::avr_gdb_init(avr) })?;
    ensure!(started == 0, "simavr could not start its gdb server");
    // SAFETY: the server exists now and begins with those fields, which the check on the first
    // confirms. `dup2` closes simavr's socket and leaves it a descriptor of its own for ours.
    let replaced = unsafe {
        let server = &*(*avr).gdb.cast::<Server>();
        let replaced = server.avr == avr && libc::dup2(listener.as_raw_fd(), server.listener) >= 0;
        if !replaced {
            ffi::avr_deinit_gdb(avr);
        }
        replaced
    };
    ensure!(
        replaced,
        "cannot keep simavr's gdb server to the loopback interface"
    );
    Ok(listener.local_addr()?.port())
}

/// simavr announces its throwaway port on standard output, which would only mislead.
fn without_stdout<T>(call: impl FnOnce() -> T) -> Result<T> {
    let mut stdout = stdout().lock();
    stdout.flush()?;
    let original = stdout.as_fd().try_clone_to_owned()?;
    dup2_stdout(File::options().write(true).open("/dev/null")?)?;
    let result = call();
    // SAFETY: a null stream means all of the C library's own.
    unsafe { libc::fflush(std::ptr::null_mut()) };
    dup2_stdout(original)?;
    Ok(result)
}
