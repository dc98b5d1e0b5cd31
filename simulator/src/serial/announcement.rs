//! Tells host-tool where this simulator is: `simulators/PID.port` in the data folder names the
//! port, and counts for as long as `PID.lock` is locked.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;

/// Withdrawn when dropped.
pub(super) struct Announcement {
    lock_path: PathBuf,
    _lock: File,
}

impl Announcement {
    pub(super) fn make(port: &str) -> Result<Self> {
        let folder = files::data_folder()?.join("simulators");
        let lock_path = folder.join(format!("{}.lock", std::process::id()));
        let lock = || -> std::io::Result<File> {
            fs::create_dir_all(&folder)?;
            withdraw_the_dead(&folder)?;
            // Locked before it has its name, so that it is never taken for a dead simulator's.
            let draft = files::draft_of(&lock_path)?;
            draft.as_file().lock()?;
            Ok(draft.persist(&lock_path)?)
        };
        let announcement = Self {
            _lock: lock().with_context(|| files::cannot_write(&lock_path))?,
            lock_path,
        };
        let port_path = announcement.lock_path.with_extension("port");
        files::write_whole(&port_path, format!("{port}\n").as_bytes())?;
        Ok(announcement)
    }
}

impl Drop for Announcement {
    fn drop(&mut self) {
        withdraw(&self.lock_path);
    }
}

fn withdraw(lock_path: &Path) {
    fs::remove_file(lock_path.with_extension("port")).ok();
    fs::remove_file(lock_path).ok();
}

fn withdraw_the_dead(folder: &Path) -> std::io::Result<()> {
    for path in fs::read_dir(folder)?.flatten().map(|entry| entry.path()) {
        if path
            .extension()
            .is_some_and(|extension| extension == "lock")
            && let Ok(lock) = File::open(&path)
            && lock.try_lock().is_ok()
        {
            withdraw(&path);
        }
    }
    Ok(())
}
