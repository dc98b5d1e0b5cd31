//! Ctrl-C and other signals. They end the process at once, except while a [`Catch`] is alive.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

use crate::error::{Error, Result};

struct Flags {
    fatal: Arc<AtomicBool>,
    caught: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags {
        fatal: Arc::new(AtomicBool::new(true)),
        caught: Arc::default(),
    };
    let signals = TERM_SIGNALS.iter();
    #[cfg(unix)]
    let signals = signals.chain(&[signal_hook::consts::SIGHUP]);
    for &signal in signals {
        // A signal that cannot be caught simply stays fatal.
        if flag::register_conditional_default(signal, flags.fatal.clone()).is_ok() {
            flag::register(signal, flags.caught.clone()).ok();
        }
    }
    flags
});

/// While this lives, a signal only makes [`check`] fail, so that there is time to tidy up.
pub(crate) struct Catch {
    was_fatal: bool,
}

impl Catch {
    pub(crate) fn new() -> Self {
        let was_fatal = FLAGS.fatal.swap(false, SeqCst);
        Self { was_fatal }
    }
}

impl Drop for Catch {
    fn drop(&mut self) {
        FLAGS.fatal.store(self.was_fatal, SeqCst);
    }
}

/// Fails once a signal has been caught.
pub(crate) fn check() -> Result<()> {
    if FLAGS.caught.load(SeqCst) {
        return Err(Error::interrupted());
    }
    Ok(())
}
