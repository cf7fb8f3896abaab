//! Entries in files, shared by one user's processes.
//!
//! A file is named by its key. It holds [`FORMAT`], a hash of the key and the entry, and the entry.
//! Readers take no lock, since a file appears whole. Writers take turns, to keep count of the size.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::Key;
use crate::llvm::signals::Shield;

const FORMAT: &[u8] = b"llptx cache entry 1\n";

pub struct Disk {
    folder: PathBuf,
    limit: u64,
}

/// An entry is code that will run, so one that another user could have written is not used.
fn is_private(file: &Metadata) -> bool {
    file.uid() == rustix::process::geteuid().as_raw() && file.mode() & 0o077 == 0
}

fn private_file() -> OpenOptions {
    let mut options = File::options();
    options.read(true).mode(0o600).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK);
    options
}

fn checksum(key: &Key, entry: &[u8]) -> [u8; 32] {
    blake3::keyed_hash(key.as_bytes(), entry).into()
}

/// The contents of an entry's file.
pub fn seal(key: &Key, entry: &[u8]) -> Vec<u8> {
    [FORMAT, &checksum(key, entry), entry].concat()
}

/// `None` if the file is damaged, of another format, or another key's.
pub fn unseal<'a>(key: &Key, file: &'a [u8]) -> Option<&'a [u8]> {
    let (sum, entry) = file.strip_prefix(FORMAT)?.split_first_chunk()?;
    (*sum == checksum(key, entry)).then_some(entry)
}

impl Disk {
    pub fn new(folder: &Path, limit: u64) -> Self {
        Self {
            folder: folder.join(format!("results-{}", rustix::process::geteuid().as_raw())),
            limit,
        }
    }

    pub fn get(&self, key: &Key) -> Option<Vec<u8>> {
        let mut file = private_file().open(self.folder.join(key.to_string())).ok()?;
        file.metadata()
            .ok()
            .filter(|it| it.is_file() && is_private(it) && it.len() <= self.limit)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        // The time of last use only guides eviction.
        let _ = file.set_modified(SystemTime::now());
        unseal(key, &bytes).map(Vec::from)
    }

    pub fn put(&self, key: &Key, entry: &[u8]) -> io::Result<()> {
        let bytes = seal(key, entry);
        let room = self.limit.checked_sub(bytes.len() as u64).ok_or(io::ErrorKind::FileTooLarge)?;
        DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)?;
        if !is_private(&self.folder.symlink_metadata()?) {
            return Err(io::Error::other("the folder is not private"));
        }
        let _shield = Shield::raise();
        let ledger = self.take_turn()?;
        let mut count = [0; 8];
        let used = match ledger.read_exact_at(&mut count, 0).map(|()| u64::from_le_bytes(count)) {
            Ok(used) if used <= room => used,
            // Going below the limit spares the next writers this search.
            _ => self.evict_down_to(room - room / 8)?,
        };
        ledger.write_all_at(&(used + bytes.len() as u64).to_le_bytes(), 0)?;

        // One name serves all writers, so those that were killed leave at most one file.
        let incoming = self.folder.join("incoming");
        let mut file = private_file().write(true).create(true).truncate(true).open(&incoming)?;
        let saved = file.write_all(&bytes);
        let saved = saved.and_then(|()| fs::rename(&incoming, self.folder.join(key.to_string())));
        let saved = saved.inspect_err(|_| drop(fs::remove_file(&incoming)));
        // A process that was forked meanwhile shares the lock, so closing would not release it.
        ledger.unlock().and(saved)
    }

    /// Locks the file that holds the total size. A writer that is stuck must not hold up compiles.
    fn take_turn(&self) -> io::Result<File> {
        let ledger = private_file().write(true).create(true).open(self.folder.join("size"))?;
        for _ in 0..200 {
            match ledger.try_lock() {
                Ok(()) => return Ok(ledger),
                Err(fs::TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
                Err(fs::TryLockError::Error(error)) => return Err(error),
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }

    /// Removes the entries that were used longest ago, and returns the bytes that are left.
    fn evict_down_to(&self, goal: u64) -> io::Result<u64> {
        let files = self.folder.read_dir()?.flatten();
        let mut entries: Vec<_> = files
            .filter(|file| Key::from_hex(file.file_name().as_encoded_bytes()).is_ok())
            .filter_map(|file| Some((file.metadata().ok()?, file.path())))
            .collect();
        entries.sort_by_key(|(file, _)| file.modified().ok());
        let mut used = entries.iter().map(|(file, _)| file.len()).sum();
        for (file, path) in entries {
            if used > goal && fs::remove_file(path).is_ok() {
                used -= file.len();
            }
        }
        Ok(used)
    }
}
