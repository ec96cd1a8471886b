use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use hdfs_native::{Client, ClientBuilder};

use crate::{Reader, runtime};

/// Holds no site files. hdfs-native would otherwise read those of `HADOOP_CONF_DIR`, which the job may not be using.
const NO_CONFIGURATION_DIRECTORY: &str = "/dev/null";

type Settings = BTreeMap<String, String>;

/// The latest client of each URL and user, with the settings that it was made from.
static SHARED: Mutex<BTreeMap<(String, String), (Settings, FileSystem)>> = Mutex::new(BTreeMap::new());

/// One user's view of one HDFS. It connects when first used, and its readers share its connections.
#[derive(Clone)]
pub struct FileSystem {
    client: Client,
}

impl FileSystem {
    /// `url` is `hdfs://host:port` or `hdfs://nameservice`. `settings` are Hadoop's, with variables expanded.
    pub fn new(
        url: &str,
        user: &str,
        settings: impl IntoIterator<Item = (String, String)>,
    ) -> io::Result<Self> {
        let unusable = |reason: String| io::Error::other(format!("cannot use {url}: {reason}"));
        // hdfs-native also takes viewfs, but resolves some of its links to the wrong file.
        if !url.starts_with("hdfs://") {
            return Err(unusable("only hdfs:// is read natively".into()));
        }
        let client = ClientBuilder::new()
            .with_url(url)
            .with_user(user)
            .with_config_dir(NO_CONFIGURATION_DIRECTORY)
            .with_config(settings)
            .with_io_runtime(runtime::shared()?.handle().clone())
            .build()
            .map_err(|error| unusable(error.to_string()))?;
        Ok(Self { client })
    }

    /// Like [`Self::new`], but gives the same client for as long as the arguments stay the same.
    ///
    /// A client remembers which NameNode is active. A new one starts with the first, and waits 20 seconds if that one
    /// is unreachable.
    pub fn shared(
        url: &str,
        user: &str,
        settings: impl IntoIterator<Item = (String, String)>,
    ) -> io::Result<Self> {
        let (key, settings) = ((url.to_owned(), user.to_owned()), Settings::from_iter(settings));
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = shared.get(&key).filter(|(known, _)| *known == settings) {
            return Ok(known.clone());
        }
        let made = Self::new(url, user, settings.clone())?;
        shared.insert(key, (settings, made.clone()));
        Ok(made)
    }

    /// Opens the absolute `path` at the start of `split`. The end of `split` only says how much to ask for at first.
    ///
    /// `length` is the file's length as Hadoop's stream sees it. hdfs-native misses the last block of a file that is
    /// being written, so any other length is an error.
    pub fn open(&self, path: &str, length: u64, split: Range<u64>) -> io::Result<Reader> {
        let failed = |reason: String| io::Error::other(format!("cannot open {path}: {reason}"));
        let file = runtime::block_on(self.client.read(path)).map_err(|error| failed(error.to_string()))?;
        let found = file.file_length() as u64;
        if found != length {
            return Err(failed(format!("it has {found} bytes, not {length}; it may still be being written")));
        }
        Ok(Reader::new(file, path, split))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(url: &str) -> String {
        FileSystem::new(url, "alice", []).err().expect("should be refused").to_string()
    }

    #[test]
    fn other_schemes_are_refused() {
        assert_eq!(refusal("viewfs://all"), "cannot use viewfs://all: only hdfs:// is read natively");
    }

    #[test]
    fn a_name_service_needs_its_settings() {
        assert!(refusal("hdfs://pair").starts_with("cannot use hdfs://pair: "));
    }
}
