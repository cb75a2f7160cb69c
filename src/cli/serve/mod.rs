//! `okonomi serve`. The options exist in every build, so that one without the server can say how to get it.

#[cfg(feature = "server")]
mod guard;
#[cfg(feature = "server")]
mod listen;
#[cfg(feature = "server")]
mod page;
#[cfg(feature = "server")]
mod reply;
#[cfg(feature = "server")]
mod room;
#[cfg(feature = "server")]
mod routes;
#[cfg(feature = "server")]
mod state;

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;

use crate::cli::failure::CommandResult;
use crate::cli::output::Output;

const USUAL_PORT: u16 = 1919;
const USUAL_SEARCHES: u8 = 2;

/// Answer read-only HTTP requests, and offer a page for exploring the store in a browser
#[derive(Debug, clap::Args)]
#[cfg_attr(not(feature = "server"), allow(dead_code))]
#[command(after_help = "\
Examples:
  okonomi serve go.okonomi
  okonomi serve go.okonomi --port 0 --json
  OKONOMI_TOKEN=secret okonomi serve go.okonomi --bind 0.0.0.0")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// The address to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    bind: IpAddr,
    /// The port; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = USUAL_PORT)]
    port: u16,
    /// Answer only requests that bear this token
    #[arg(long, env = "OKONOMI_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Let anyone who can reach an address beyond loopback read the store, with no token
    #[arg(long)]
    public: bool,
    /// Also answer to this name in the Host header, as behind a proxy; repeatable
    #[arg(long, value_name = "NAME[:PORT]")]
    allow_host: Vec<String>,
    /// How many searches, trees, reviews, reports and exports run at once; 0 refuses them all
    #[arg(long, value_name = "N", default_value_t = USUAL_SEARCHES)]
    max_searches: u8,
    /// Whether any port will do if that one is taken.
    #[arg(skip)]
    takes_any_port: bool,
    #[arg(skip)]
    opens_browser: bool,
}

impl Args {
    /// For the user of this machine alone.
    pub fn local(store: PathBuf, port: Option<u16>, opens_browser: bool) -> Self {
        Self {
            store,
            bind: Ipv4Addr::LOCALHOST.into(),
            port: port.unwrap_or(USUAL_PORT),
            token: None,
            public: false,
            allow_host: Vec::new(),
            max_searches: USUAL_SEARCHES,
            takes_any_port: port.is_none(),
            opens_browser,
        }
    }

    #[cfg(feature = "server")]
    pub fn run(self, out: &mut Output) -> CommandResult {
        listen::run(self, out)
    }

    #[cfg(not(feature = "server"))]
    pub fn run(self, _: &mut Output) -> CommandResult {
        Err(crate::cli::failure::Failure::not_built("`serve`", "server"))
    }
}
