//! Does long work on a thread. A build without threads does the same work in slices.

use std::cell::Cell;
use std::time::Instant;

/// What the main thread and the work that it steps tell each other.
#[derive(Default)]
pub(super) struct Background {
    /// Until when a step may wait for its thread.
    pub wait_until: Cell<Option<Instant>>,
    /// Set by a step that can do nothing more until its thread has ended.
    pub is_blocked: Cell<bool>,
}

#[cfg(not(feature = "threads"))]
impl Background {
    pub async fn run<T>(&self, work: impl AsyncFnOnce() -> T) -> T {
        work().await
    }
}

#[cfg(feature = "threads")]
mod threaded {
    use std::pin::pin;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::mpsc::{self, TryRecvError};
    use std::thread::{Builder, JoinHandle};
    use std::time::Instant;

    use buoyancy_core::slices;

    use super::Background;

    impl Background {
        /// `work` must not call Godot.
        #[allow(clippy::disallowed_methods)]
        pub async fn run<T: Send + 'static>(
            &self,
            work: impl AsyncFnOnce() -> T + Clone + Send + 'static,
        ) -> T {
            let ((sender, receiver), is_dropped) = (mpsc::channel(), Arc::<AtomicBool>::default());
            let (copy, must_stop) = (work.clone(), Arc::clone(&is_dropped));
            let handle = Builder::new().name("Buoyancy".into()).spawn(move || {
                let mut work = pin!(copy());
                while !must_stop.load(Ordering::Relaxed) {
                    if let Some(outcome) = slices::step(work.as_mut()) {
                        _ = sender.send(outcome);
                        return;
                    }
                }
            });
            let _thread = Thread { handle: handle.ok(), is_dropped };
            loop {
                match receiver.try_recv() {
                    Ok(outcome) => return outcome,
                    // The system had no thread to give.
                    Err(TryRecvError::Disconnected) => return work().await,
                    // It does not sleep, since a system may take milliseconds to wake it.
                    Err(TryRecvError::Empty) if self.may_wait() => {
                        std::hint::spin_loop();
                        continue;
                    }
                    Err(TryRecvError::Empty) => self.is_blocked.set(true),
                }
                slices::pause().await;
            }
        }

        fn may_wait(&self) -> bool {
            self.wait_until.get().is_some_and(|end| Instant::now() < end)
        }
    }

    /// Stops its thread when it is dropped, since no thread may outlast the library's code.
    struct Thread {
        handle: Option<JoinHandle<()>>,
        is_dropped: Arc<AtomicBool>,
    }

    impl Drop for Thread {
        fn drop(&mut self) {
            self.is_dropped.store(true, Ordering::Relaxed);
            _ = self.handle.take().map(JoinHandle::join);
        }
    }
}
