//! The explorer's files. They hold nothing of the store, so they need no token.

use axum::Router;
use axum::http::header;
use axum::routing::get;

/// Each file's path on the server, and its text.
macro_rules! files {
    ($($name:literal,)*) => { &[$((concat!("/", $name), include_str!(concat!("page/", $name)))),*] };
}

type Files = &'static [(&'static str, &'static str)];

const PAGE: Files = &[("/", include_str!("page/index.html"))];
const PICTURES: Files = files!["icon.svg",];
const STYLES: Files = files!["style.css", "board.css", "panels.css",];
const SCRIPTS: Files = files![
    "actions.js",
    "answers.js",
    "app.js",
    "board.js",
    "departures.js",
    "elements.js",
    "keys.js",
    "open.js",
    "place.js",
    "pointer.js",
    "records.js",
    "redraw.js",
    "results.js",
    "save.js",
    "screen.js",
    "server.js",
    "store.js",
    "tasks.js",
    "view.js",
    "go/diagrams.js",
    "go/points.js",
    "go/rules.js",
    "go/steps.js",
    "go/tree.js",
    "panels/analysis.js",
    "panels/comments.js",
    "panels/controls.js",
    "panels/filters.js",
    "panels/game.js",
    "panels/games.js",
    "panels/moves.js",
    "panels/player.js",
    "panels/remarks.js",
    "panels/review.js",
    "panels/side.js",
    "panels/summary.js",
    "panels/widgets.js",
    "panels/years.js",
];

pub fn routes() -> Router {
    let kinds = [
        ("text/html; charset=utf-8", PAGE),
        ("image/svg+xml", PICTURES),
        ("text/css; charset=utf-8", STYLES),
        ("text/javascript; charset=utf-8", SCRIPTS),
    ];
    let mut router = Router::new();
    for (kind, files) in kinds {
        for &(path, text) in files {
            router = router.route(path, get(async move || ([(header::CONTENT_TYPE, kind)], text)));
        }
    }
    router
}
