//! Where files go, and how they are written without harming another's.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

/// The folder that the simulator shares with host-tool.
pub(crate) fn data_folder() -> Result<PathBuf> {
    let chosen = std::env::var_os("LIGHTS_OUT_DATA_DIR").filter(|path| !path.is_empty());
    let usual = || directories::ProjectDirs::from("", "", "lights-out");
    chosen
        .map(PathBuf::from)
        .or_else(|| Some(usual()?.data_local_dir().to_owned()))
        .context("there is no home folder; set LIGHTS_OUT_DATA_DIR")
}

/// Locks `file` until it is closed, unless another simulator has done so.
pub(crate) fn claim(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Opens a file for writing, creating it if need be and leaving its contents alone.
pub(crate) fn open_or_create(path: &Path) -> io::Result<File> {
    File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
}

/// A file that will be written as the run goes on. It keeps its old contents until
/// [`Output::begin`], so that a run that cannot start destroys nothing.
pub(crate) struct Output {
    file: File,
    path: PathBuf,
}

impl Output {
    /// Opens `path`, unless a simulator is using it or it is one of this run's `inputs`.
    pub(crate) fn claim(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let real = |path: &Path| path.canonicalize().ok();
        if real(path).is_some() && inputs.iter().any(|input| real(input) == real(path)) {
            bail!(
                "{} is an input of this run, and would be overwritten",
                path.display()
            );
        }
        let file = open_or_create(path).with_context(|| cannot_write(path))?;
        if file.metadata()?.is_file() && !claim(&file).with_context(|| cannot_write(path))? {
            bail!("{} is already in use by a simulator", path.display());
        }
        let path = path.to_owned();
        Ok(Self { file, path })
    }

    /// Empties the file.
    pub(crate) fn begin(self) -> Result<(File, PathBuf)> {
        if self.file.metadata()?.is_file() {
            self.file
                .set_len(0)
                .with_context(|| cannot_write(&self.path))?;
        }
        Ok((self.file, self.path))
    }
}

/// The start of every message about a failed write.
pub(crate) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A temporary file that can be renamed to `path` once it is whole.
pub(crate) fn draft_of(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    let folder = folder.unwrap_or(Path::new("."));
    // Otherwise the error would name the temporary file, which the user has never heard of.
    fs::metadata(folder)?;
    let create = |draft: &Path| File::create_new(draft);
    tempfile::Builder::new().make_in(folder, create)
}

/// Replaces `path` with `bytes`, all or nothing.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let mut draft = draft_of(path)?;
        draft.write_all(bytes)?;
        draft.persist(path)?;
        Ok(())
    };
    write().with_context(|| cannot_write(path))
}

/// The first of `lights-out-1.EXTENSION`, `lights-out-2.EXTENSION` ... that is free here.
pub(crate) fn fresh_name(extension: &str) -> PathBuf {
    (1u64..)
        .map(|number| PathBuf::from(format!("lights-out-{number}.{extension}")))
        .find(|path| path.symlink_metadata().is_err())
        .unwrap_or_default()
}
