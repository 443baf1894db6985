//! Long work that can be put down and taken up again, so that it never holds up a tick.
//!
//! Such work is an `async fn` that awaits [`pause`] every tenth of a millisecond or so. It waits for
//! nothing, and so needs no runtime: [`step`] runs it to its next pause, and [`finish`] to its end.
//! The same code thus serves a thread, a slice of each tick, and a question that cannot wait.

use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// Such work, as it is handed to another crate. An `async fn` would be compiled with that crate, which
/// in a debug build is ten times slower.
pub type Task<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// Returns to whoever runs the work.
pub async fn pause() {
    let mut has_paused = false;
    std::future::poll_fn(|_| {
        if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await
}

/// Runs `work` to its next pause, and returns its outcome if it has ended.
pub fn step<T>(work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => Some(outcome),
        Poll::Pending => None,
    }
}

/// Runs `work` to its end.
pub fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Some(outcome) = step(work.as_mut()) {
            return outcome;
        }
    }
}

/// Calls `visit` with each item, and pauses after every `per_step` of them.
pub(crate) async fn for_each<T>(
    items: impl IntoIterator<Item = T>,
    per_step: usize,
    mut visit: impl FnMut(T),
) {
    let mut items = items.into_iter();
    while items.by_ref().take(per_step).map(&mut visit).count() == per_step {
        pause().await;
    }
}

/// `length` copies of `value`. It is the first use of fresh memory that takes the time.
pub(crate) async fn filled<T: Clone>(value: T, length: usize) -> Vec<T> {
    const BYTES_PER_STEP: usize = 1 << 17;
    let mut list = Vec::with_capacity(length);
    while list.len() < length {
        list.resize(length.min(list.len() + BYTES_PER_STEP / size_of::<T>()), value.clone());
        pause().await;
    }
    list
}
