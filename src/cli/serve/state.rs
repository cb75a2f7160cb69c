//! The latest commit, and the bounds on the work and the memory of the requests under way.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};
use std::time::{Duration, Instant};
use std::{io, thread};

use axum::body::Body;
use axum::http::StatusCode;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::reply::Refusal;
use super::room::{Draft, ROOM};
use crate::cli::output::note;
use crate::{Cancel, Store};

const REFRESH_EVERY: Duration = Duration::from_millis(100);
/// A plain lookup that takes longer has held up other connections, so for [`WARY`] they all go to other threads.
const STALL: Duration = Duration::from_millis(20);
const WARY: Duration = Duration::from_secs(1);
/// How many requests of one kind run at once, searches aside.
const PLACES: usize = 8;
/// How long a request waits for a place, or for room for its reply.
const PATIENCE: Duration = Duration::from_secs(2);

/// Writes a reply from a commit. It may be asked to do so twice.
pub trait Work: Fn(&Store, &mut Draft) -> Result<(), Refusal> + Send + Sync + 'static {}

impl<T: Fn(&Store, &mut Draft) -> Result<(), Refusal> + Send + Sync + 'static> Work for T {}

#[derive(Debug)]
pub struct Served {
    latest: RwLock<Store>,
    pub searches: Places,
    /// For work that does not grow with the store, which should not wait behind long requests.
    pub brief: Places,
    pub others: Places,
    /// For requests that hold a record in memory.
    pub uploads: Places,
    /// A permit for each byte of the replies that may be under way.
    room: Arc<Semaphore>,
    /// When a plain lookup last took long.
    last_stall: Mutex<Option<Instant>>,
}

impl Served {
    /// Starts a thread that looks for new commits, so that no request has to.
    pub fn follow(store: Store, max_searches: usize) -> io::Result<Arc<Self>> {
        let served = Arc::new(Self {
            latest: RwLock::new(store),
            searches: Places::new(max_searches, "searches"),
            brief: Places::new(PLACES, "brief requests"),
            others: Places::new(PLACES, "long requests"),
            uploads: Places::new(4 * PLACES, "uploads of records"),
            room: Arc::new(Semaphore::new(ROOM)),
            last_stall: Mutex::default(),
        });
        let followed = Arc::clone(&served);
        thread::Builder::new().spawn(move || followed.refresh_for_ever())?;
        Ok(served)
    }

    /// Answers on the runtime's own thread, since handing a plain lookup over costs as much as doing it. In some stores
    /// they are slow, as past a great many removed games.
    pub async fn answer_at_once(self: Arc<Self>, work: impl Work) -> Result<Body, Refusal> {
        let is_wary = self.last_stall().is_some_and(|stall| stall.elapsed() < WARY);
        let served = Arc::clone(&self);
        let timed = move |store: &Store, draft: &mut Draft| {
            let start = Instant::now();
            let outcome = work(store, draft);
            if start.elapsed() > STALL {
                *served.last_stall() = Some(Instant::now());
            }
            outcome
        };
        if !is_wary {
            let mut draft = Draft::empty(&self.room);
            timed(&self.store(), &mut draft)?;
            if let Ok(body) = draft.finish() {
                return Ok(body);
            }
        }
        Box::pin(self.answer(&self.brief, timed)).await
    }

    fn last_stall(&self) -> MutexGuard<'_, Option<Instant>> {
        self.last_stall.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Answers from the latest commit, on a thread that may wait.
    pub async fn answer(&self, places: &Places, work: impl Work) -> Result<Body, Refusal> {
        let store = self.store();
        let job = Arc::new(move |mut draft: Draft| work(&store, &mut draft).map(|()| draft.finish()));
        let run = |draft: Draft| {
            let job = Arc::clone(&job);
            places.run(move || job(draft))
        };
        let needed = match run(Draft::empty(&self.room)).await? {
            Ok(body) => return Ok(body),
            Err(needed) => needed,
        };
        // A request that waits must hold no memory, so the same reply is made again once there is room.
        let crowded = || {
            Refusal::new(
                StatusCode::TOO_MANY_REQUESTS,
                "too many large replies are still being read by other clients",
            )
        };
        let Ok(Ok(room)) = timeout(PATIENCE, Arc::clone(&self.room).acquire_many_owned(needed)).await else {
            return Err(crowded());
        };
        run(Draft::new(room)).await?.map_err(|_| crowded())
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

    /// Takes a place, until what it gives is dropped.
    pub async fn enter(&self) -> Result<OwnedSemaphorePermit, Refusal> {
        match timeout(PATIENCE, Arc::clone(&self.free).acquire_owned()).await {
            Ok(Ok(place)) => Ok(place),
            _ => Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, &self.refusal)),
        }
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let place = self.enter().await?;
        let cancel = Cancel::new();
        let _unless_answered = CancelOnDrop(cancel.clone());
        // If the client leaves, the work keeps its place until it has stopped.
        let done = tokio::task::spawn_blocking(move || (cancel.during(work), place).0);
        done.await.map_err(Refusal::internal)?
    }
}

/// A handler is dropped when its client leaves, and this with it.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
