//! The open stages. A handle is a number that is never reused, so a stale one finds nothing.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use parking_lot::Mutex;
use pigiron_engine::Stage;

use crate::boundary::Result;

struct Open {
    stage: Stage,
    /// Whether a call has failed or panicked, which may have lost rows.
    has_failed: bool,
}

// SAFETY: a stage is not `Send` only because of the `Rc`s and cells inside it. It shares none of them
// with anything else and hands none out, and its mutex lets one thread at a time touch them all.
unsafe impl Send for Open {}

static OPEN: Mutex<BTreeMap<i64, Arc<Mutex<Open>>>> = Mutex::new(BTreeMap::new());
static LAST_HANDLE: AtomicI64 = AtomicI64::new(0);

pub fn add(stage: Stage) -> i64 {
    let handle = LAST_HANDLE.fetch_add(1, Relaxed) + 1;
    OPEN.lock().insert(handle, Arc::new(Mutex::new(Open { stage, has_failed: false })));
    handle
}

fn find(handle: i64) -> Result<Arc<Mutex<Open>>> {
    Ok(OPEN.lock().get(&handle).cloned().ok_or_else(|| io::Error::other("the stage is closed"))?)
}

pub fn with<T>(handle: i64, act: impl FnOnce(&mut Stage) -> Result<T>) -> Result<T> {
    let open = find(handle)?;
    let mut open = open.lock();
    if std::mem::replace(&mut open.has_failed, true) {
        return Err(io::Error::other("the stage has already failed; see the earlier error").into());
    }
    let result = act(&mut open.stage)?;
    open.has_failed = false;
    Ok(result)
}

pub fn counts(handle: i64) -> Result<Vec<(String, u64)>> {
    Ok(find(handle)?.lock().stage.drain_counts())
}

/// If another thread is inside the stage, it is freed when that call returns.
pub fn remove(handle: i64) {
    let removed = OPEN.lock().remove(&handle);
    drop(removed);
}
