//! Turns the signals that end a program into a request, so that files and the terminal are put right.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use signal_hook::consts::TERM_SIGNALS;

/// Whether a signal has asked the simulator to stop.
#[derive(Default)]
pub(crate) struct StopRequest(Arc<AtomicBool>);

impl StopRequest {
    /// Catches the signals from now on.
    pub(crate) fn catch_signals() -> Result<Self> {
        let requested = Arc::default();
        let signals = TERM_SIGNALS.iter();
        #[cfg(unix)]
        let signals = signals.chain(&[signal_hook::consts::SIGHUP]);
        for &signal in signals {
            signal_hook::flag::register(signal, Arc::clone(&requested))
                .context("cannot catch signals")?;
        }
        Ok(Self(requested))
    }

    pub(crate) fn is_made(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
