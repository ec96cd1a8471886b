//! Streams: how operators pull rows from each other without ever blocking.

use crate::Result;

pub enum Poll<T> {
    /// At least one row.
    Ready(T),
    /// Nothing until the stage is given more input.
    Pending,
    Done,
}

pub trait Stream<T> {
    /// Once this has said that the stream is done, it says so again.
    fn poll(&mut self) -> Result<Poll<T>>;
}

pub type Boxed<T> = Box<dyn Stream<T>>;

/// The next item of a stream, or none at its end. Returns from the caller if it has to wait.
macro_rules! next {
    ($stream:expr) => {
        match $stream.poll()? {
            Poll::Ready(item) => Some(item),
            Poll::Done => None,
            Poll::Pending => return Ok(Poll::Pending),
        }
    };
}
pub(crate) use next;

impl<T> From<Option<T>> for Poll<T> {
    fn from(item: Option<T>) -> Self {
        item.map_or(Self::Done, Self::Ready)
    }
}

/// The stream that `poll` polls.
pub fn from_fn<T>(poll: impl FnMut() -> Result<Poll<T>> + 'static) -> Boxed<T> {
    struct FromFn<F>(F);
    impl<T, F: FnMut() -> Result<Poll<T>>> Stream<T> for FromFn<F> {
        fn poll(&mut self) -> Result<Poll<T>> {
            self.0()
        }
    }
    Box::new(FromFn(poll))
}

/// The items of an iterator.
pub fn of<T>(mut items: impl Iterator<Item = T> + 'static) -> Boxed<T> {
    from_fn(move || Ok(items.next().into()))
}

/// Calls an operator's own work in a frame of its own. A poll goes through every operator of a stage,
/// on the JVM's stack, and inlined work would hold its share of that stack all the way down.
#[inline(never)]
fn apart<T, U>(work: &mut impl FnMut(T) -> U, item: T) -> U {
    work(item)
}

/// Turns each item into another, or drops it.
pub fn map<T: 'static, U>(
    mut input: Boxed<T>,
    mut change: impl FnMut(T) -> Result<Option<U>> + 'static,
) -> Boxed<U> {
    from_fn(move || {
        while let Some(item) = next!(input) {
            if let Some(changed) = apart(&mut change, item)? {
                return Ok(Poll::Ready(changed));
            }
        }
        Ok(Poll::Done)
    })
}

/// One stream after another. Each is dropped before `following` is asked for the next.
pub fn chain<T: 'static>(mut following: impl FnMut() -> Result<Poll<Boxed<T>>> + 'static) -> Boxed<T> {
    let mut current: Option<Boxed<T>> = None;
    from_fn(move || {
        loop {
            if let Some(stream) = &mut current {
                if let Some(item) = next!(stream) {
                    return Ok(Poll::Ready(item));
                }
                current = None;
            }
            match following()? {
                Poll::Ready(stream) => current = Some(stream),
                Poll::Pending => return Ok(Poll::Pending),
                Poll::Done => return Ok(Poll::Done),
            }
        }
    })
}

/// Turns each item into any number of others.
pub fn flat_map<T: 'static, U: 'static>(
    mut input: Boxed<T>,
    mut expand: impl FnMut(T) -> Result<Boxed<U>> + 'static,
) -> Boxed<U> {
    chain(move || Ok(next!(input).map(|item| apart(&mut expand, item)).transpose()?.into()))
}

/// Gives every item of `input` to `add`, and then streams what `finish` makes of the state.
pub fn collect<T: 'static, S: 'static, U: 'static>(
    mut input: Boxed<T>,
    state: S,
    mut add: impl FnMut(&mut S, T) -> Result<()> + 'static,
    finish: impl FnOnce(S) -> Result<Boxed<U>> + 'static,
) -> Boxed<U> {
    let mut unfinished = Some((state, finish));
    chain(move || {
        while let Some((state, _)) = &mut unfinished
            && let Some(item) = next!(input)
        {
            add(state, item)?;
        }
        Ok(unfinished.take().map(|(state, finish)| finish(state)).transpose()?.into())
    })
}
