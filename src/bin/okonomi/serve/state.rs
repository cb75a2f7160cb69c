//! The latest commit, and the places in which slow work runs.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;
use std::{io, thread};

use axum::http::StatusCode;
use okonomi::Store;
use tokio::sync::Semaphore;

use super::reply::{Refusal, Reply};
use crate::output::note;

const REFRESH_EVERY: Duration = Duration::from_millis(100);
/// How many requests that may read many games run at once, searches aside.
const MAX_WALKS: usize = 8;
/// How long a request waits for a place.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub struct Served {
    latest: RwLock<Store>,
    pub searches: Places,
    pub walks: Places,
}

impl Served {
    /// Starts a thread that looks for new commits, so that no request has to.
    pub fn follow(store: Store, max_searches: usize) -> io::Result<Arc<Self>> {
        let (searches, walks) =
            (Places::new(max_searches, "searches"), Places::new(MAX_WALKS, "long requests"));
        let served = Arc::new(Self { latest: RwLock::new(store), searches, walks });
        let followed = Arc::clone(&served);
        thread::Builder::new().spawn(move || followed.refresh_for_ever())?;
        Ok(served)
    }

    pub fn store(&self) -> Store {
        self.latest.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn refresh_for_ever(&self) {
        let mut was_failing = false;
        loop {
            thread::sleep(REFRESH_EVERY);
            // Held to the end, so that old segments are unmapped outside the lock.
            let old = self.store();
            let refreshed = old.refresh();
            let is_failing = refreshed.is_err();
            match refreshed {
                Ok(store) => *self.latest.write().unwrap_or_else(PoisonError::into_inner) = store,
                Err(_) if was_failing => {}
                Err(error) => note("warning", format_args!("serving the last commit that opened: {error}")),
            }
            was_failing = is_failing;
        }
    }
}

/// A fixed number of places for work that would stall the runtime.
#[derive(Debug)]
pub struct Places {
    free: Arc<Semaphore>,
    refusal: String,
}

impl Places {
    fn new(count: usize, what: &str) -> Self {
        let refusal = format!("too many {what}: this server runs {count} at once");
        Self { free: Arc::new(Semaphore::new(count)), refusal }
    }

    pub async fn run(&self, work: impl FnOnce() -> Reply + Send + 'static) -> Reply {
        let Ok(Ok(place)) = tokio::time::timeout(PATIENCE, Arc::clone(&self.free).acquire_owned()).await
        else {
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, &self.refusal));
        };
        // The work keeps its place even if the client leaves.
        let done = tokio::task::spawn_blocking(move || (work(), place).0);
        done.await.map_err(Refusal::internal)?
    }
}
