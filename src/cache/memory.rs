//! Entries in memory. The least recently used go first.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use super::Key;
use crate::protect::lock;

/// Where `cache_size` is larger, the rest is for the disk.
const MOST_BYTES: u64 = 128 << 20;

#[derive(Default)]
pub struct Memory(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    /// Each with the time of its last use.
    by_key: HashMap<Key, (u64, Arc<[u8]>)>,
    by_time: BTreeMap<u64, Key>,
    clock: u64,
    bytes: u64,
}

impl Entries {
    fn remove(&mut self, key: &Key) -> Option<Arc<[u8]>> {
        let (time, entry) = self.by_key.remove(key)?;
        self.by_time.remove(&time);
        self.bytes -= entry.len() as u64;
        Some(entry)
    }

    fn insert(&mut self, key: Key, entry: &Arc<[u8]>) {
        self.clock += 1;
        self.by_key.insert(key, (self.clock, entry.clone()));
        self.by_time.insert(self.clock, key);
        self.bytes += entry.len() as u64;
    }
}

impl Memory {
    pub fn get(&self, key: &Key) -> Option<Arc<[u8]>> {
        let mut entries = lock(&self.0);
        entries.remove(key).inspect(|entry| entries.insert(*key, entry))
    }

    pub fn put(&self, key: Key, entry: Vec<u8>, limit: u64) -> Arc<[u8]> {
        let (entry, limit) = (Arc::<[u8]>::from(entry), limit.min(MOST_BYTES));
        let mut entries = lock(&self.0);
        entries.remove(&key);
        if entry.len() as u64 <= limit {
            entries.insert(key, &entry);
        }
        while entries.bytes > limit {
            let oldest = *entries.by_time.values().next().expect("bytes belong to entries");
            entries.remove(&oldest);
        }
        entry
    }
}
