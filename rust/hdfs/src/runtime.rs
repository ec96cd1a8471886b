//! The process's one Tokio runtime.
//!
//! It has no workers: it runs only on a thread that is waiting in [`block_on`], so a task stays within its one core.
//! Host names are looked up on a short-lived thread, which the JVM does not know of and does not wait for.

use std::io;
use std::sync::LazyLock;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

/// hdfs-native has shorter time limits of its own, but waits for ever if its packet listener panics.
const PATIENCE: Duration = Duration::from_secs(300);

static RUNTIME: LazyLock<io::Result<Runtime>> = LazyLock::new(|| {
    Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(2)
        .thread_keep_alive(Duration::from_secs(1))
        .thread_name("pigiron-hdfs")
        .build()
});

pub(crate) fn shared() -> io::Result<&'static Runtime> {
    RUNTIME.as_ref().map_err(|error| io::Error::new(error.kind(), format!("cannot start I/O: {error}")))
}

pub(crate) fn block_on<T>(work: impl Future<Output = hdfs_native::Result<T>>) -> io::Result<T> {
    shared()?.block_on(async { tokio::time::timeout(PATIENCE, work).await })?.map_err(io::Error::other)
}

/// Gives hdfs-native's tasks a turn, in which those of a dropped stream or client close their sockets.
pub(crate) fn tidy() {
    if let Ok(runtime) = shared() {
        runtime.block_on(tokio::task::yield_now());
    }
}
