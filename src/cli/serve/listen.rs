//! The socket and its connections.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::guard::{self, Guard};
use super::state::Served;
use super::{Args, page, room, routes};
use crate::Store;
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::{Output, note};

/// Further clients wait to be accepted.
const MAX_CONNECTIONS: usize = 512;
/// The request line and the headers.
const MAX_HEAD: usize = 32 << 10;
/// How long a client may take to send a request, or stay idle.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// After this a connection takes no more requests, and its last reply has [`GRACE`] to be read.
const LIFETIME: Duration = Duration::from_secs(120);
const GRACE: Duration = Duration::from_secs(30);

pub fn run(args: Args, out: &mut Output) -> CommandResult {
    let is_local = args.bind.to_canonical().is_loopback();
    if !is_local && args.token.is_none() && !args.public {
        let cause =
            format!("anyone who can reach {} could read the store: give --token, or --public", args.bind);
        return Err(Failure::usage(cause));
    }
    room::give_back_large_blocks();
    let guard = Arc::new(Guard::new(is_local, args.allow_host, args.token)?);
    let served = Served::follow(Store::open(&args.store)?, args.max_searches.into())?;
    // Giving it a state once more builds the page's routes now, and not for each request.
    let app = routes::routes(served).merge(page::routes()).with_state(());
    tokio::runtime::Builder::new_multi_thread().enable_all().build()?.block_on(async {
        let address = SocketAddr::new(args.bind, args.port);
        let mut listener = TcpListener::bind(address).await;
        if listener.is_err() && args.takes_any_port {
            listener = TcpListener::bind((args.bind, 0)).await;
        }
        let listener =
            listener.map_err(|error| Failure::Failed(format!("cannot listen on {address}: {error}")))?;
        let url = format!("http://{}", listener.local_addr()?);
        if out.is_json() {
            out.json(&serde_json::json!({ "url": url }))?;
        } else {
            out.text(format_args!("Serving {url}"))?;
        }
        out.flush()?;
        if args.opens_browser {
            // Some systems answer only once the browser has been closed.
            thread::Builder::new().spawn(move || match open::that(&url) {
                Ok(()) => note("note", "the page is in your browser; Ctrl-C stops it"),
                Err(_) => note("note", format_args!("no browser could be started, so open {url} yourself")),
            })?;
        }
        accept(listener, guard, app).await
    })
}

async fn accept(listener: TcpListener, guard: Arc<Guard>, app: Router) -> CommandResult {
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    loop {
        let place = Arc::clone(&places).acquire_owned().await?;
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file handles, or the client has left: both pass.
            sleep(Duration::from_millis(50)).await;
            continue;
        };
        let guard = Arc::clone(&guard);
        let app = app.clone();
        tokio::spawn(async move {
            converse(stream, &guard, app).await;
            drop(place);
        });
    }
}

/// A connection that fails concerns only its client, so nothing is reported.
async fn converse(stream: TcpStream, guard: &Guard, app: Router) {
    let _ = stream.set_nodelay(true);
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT).max_header_size(MAX_HEAD);
    let routes = TowerToHyperService::new(app);
    let service = service_fn(|request| guard::admit(guard, &routes, request));
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service));
    if timeout(LIFETIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(GRACE, connection).await;
    }
}
