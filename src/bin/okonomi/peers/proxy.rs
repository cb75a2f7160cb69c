//! The proxy that the environment names for a peer.

use std::env;

use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

/// The variable for the address's own scheme comes first, then `all_proxy`. A proxy that cannot be used is an error,
/// and never a reason to connect directly. No message quotes a proxy's address, which may hold a password.
pub fn for_address(address: &Uri) -> Result<Option<Proxy>, String> {
    let own = format!("{}_proxy", address.scheme_str().unwrap_or("http"));
    let Some((name, value)) = variable(&own).or_else(|| variable("all_proxy")) else { return Ok(None) };
    if is_exempt(address) {
        return Ok(None);
    }
    match Proxy::new(&value) {
        Ok(proxy) if matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) => {
            Ok(Some(proxy))
        }
        _ => Err(format!(
            "not asked: {name} is not the address of an HTTP or HTTPS proxy, and no other kind is supported; set \
             {own}, or list the host in no_proxy"
        )),
    }
}

fn is_exempt(address: &Uri) -> bool {
    let Some((_, hosts)) = variable("no_proxy") else { return false };
    let hosts = hosts.split(',').map(str::trim).filter(|host| !host.is_empty());
    let matcher = hosts.fold(Proxy::builder(ProxyProtocol::Http), |builder, host| builder.no_proxy(host));
    matcher.build().is_ok_and(|matcher| matcher.is_no_proxy(address))
}

/// The name and the value of a variable that is set and not empty, in lower case or else in capitals.
fn variable(name: &str) -> Option<(String, String)> {
    [name.to_owned(), name.to_uppercase()].into_iter().find_map(|name| {
        let value = env::var_os(&name)?.to_string_lossy().trim().to_owned();
        (!value.is_empty()).then_some((name, value))
    })
}
