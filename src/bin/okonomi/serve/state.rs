//! The latest commit, and the bounds on the work and the memory of the requests under way.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;
use std::{io, thread};

use axum::body::{Body, Bytes};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use okonomi::{Cancel, Store};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::reply::{Content, Refusal, Reply};
use crate::output::note;

const REFRESH_EVERY: Duration = Duration::from_millis(100);
/// How many requests of one kind run at once, searches aside.
const PLACES: usize = 8;
/// How long a request waits for a place, or for room for its reply.
const PATIENCE: Duration = Duration::from_secs(2);
/// The most bytes in all the replies that clients have yet to read. A larger reply must be the only one.
const MAX_UNDER_WAY: usize = 192 << 20;
/// A reply of up to this many bytes is not counted. The limit on connections bounds those.
const SMALL_REPLY: usize = 64 << 10;

#[derive(Debug)]
pub struct Served {
    latest: RwLock<Store>,
    pub searches: Places,
    /// For the unfiltered first page of a lookup, which should not wait behind long requests.
    pub plain_lookups: Places,
    pub others: Places,
    /// For requests that hold a record in memory.
    pub uploads: Places,
    /// A permit for each byte of the replies that may be under way.
    room: Arc<Semaphore>,
}

impl Served {
    /// Starts a thread that looks for new commits, so that no request has to.
    pub fn follow(store: Store, max_searches: usize) -> io::Result<Arc<Self>> {
        let served = Arc::new(Self {
            latest: RwLock::new(store),
            searches: Places::new(max_searches, "searches"),
            plain_lookups: Places::new(PLACES, "lookups"),
            others: Places::new(PLACES, "long requests"),
            uploads: Places::new(4 * PLACES, "uploads of records"),
            room: Arc::new(Semaphore::new(MAX_UNDER_WAY)),
        });
        let followed = Arc::clone(&served);
        thread::Builder::new().spawn(move || followed.refresh_for_ever())?;
        Ok(served)
    }

    /// Answers from the latest commit. No work is known to be short, so none is done on the runtime's threads.
    pub async fn answer(
        &self,
        places: &Places,
        work: impl Fn(&Store) -> Result<Content, Refusal> + Send + Sync + 'static,
    ) -> Reply {
        let store = self.store();
        let work = Arc::new(work);
        let job = move || work(&store);
        let content = places.run(job.clone()).await?;
        let needed =
            if content.bytes.len() > SMALL_REPLY { content.bytes.len().min(MAX_UNDER_WAY) } else { 0 };
        if let Ok(room) = Arc::clone(&self.room).try_acquire_many_owned(needed as u32) {
            return send(content, room);
        }
        // A request that waits must hold no memory, so the same reply is made again once there is room.
        drop(content);
        let Ok(Ok(room)) = timeout(PATIENCE, Arc::clone(&self.room).acquire_many_owned(needed as u32)).await
        else {
            let cause = "too many large replies are still being read by other clients";
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, cause));
        };
        send(places.run(job).await?, room)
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

/// A reply's bytes, which keep their room until the connection lets go of them.
struct Counted {
    bytes: Box<[u8]>,
    _room: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

fn send(content: Content, room: OwnedSemaphorePermit) -> Reply {
    let body = Body::from(Bytes::from_owner(Counted { bytes: content.bytes.into(), _room: room }));
    Ok(([(header::CONTENT_TYPE, content.kind)], body).into_response())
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
