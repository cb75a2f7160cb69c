//! The proxy that the environment names for a peer.

use std::env;

use hyper_util::client::proxy::matcher::Matcher;
use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

/// The variable for the address's own scheme comes first, then `all_proxy`. A proxy that cannot be used is an error,
/// and never a reason to connect directly. No message quotes a proxy's address, which may hold a password.
pub fn for_address(address: &Uri) -> Result<Option<Proxy>, String> {
    choose(address, |name| Some(env::var_os(name)?.to_string_lossy().into_owned()))
}

fn choose(address: &Uri, environment: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>, String> {
    // Lower case comes before capitals, and an empty variable is as good as none.
    let variable = |name: &str| {
        [name.to_owned(), name.to_uppercase()].into_iter().find_map(|name| {
            let value = environment(&name)?.trim().to_owned();
            (!value.is_empty()).then_some((name, value))
        })
    };
    let own = format!("{}_proxy", address.scheme_str().unwrap_or("http"));
    let Some((name, value)) = variable(&own).or_else(|| variable("all_proxy")) else { return Ok(None) };
    if variable("no_proxy").is_some_and(|(_, hosts)| is_listed(address, &hosts)) {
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

/// As curl reads the list: a name covers its whole domain, and a network its addresses.
fn is_listed(address: &Uri, hosts: &str) -> bool {
    let matcher =
        Matcher::builder().all("http://proxy").no(hosts.replace(char::is_whitespace, ",")).build_lossy();
    hosts == "*" || matcher.intercept(address).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The proxy's host, or "direct".
    fn route(address: &str, variables: &str) -> Result<String, String> {
        let pairs = || variables.split(' ').filter_map(|pair| pair.split_once('='));
        let environment = |name: &str| pairs().find(|pair| pair.0 == name).map(|pair| pair.1.to_owned());
        let proxy = choose(&address.parse().unwrap(), environment)?;
        Ok(proxy.map_or("direct".to_owned(), |proxy| proxy.host().to_owned()))
    }

    #[test]
    fn each_variable_applies_to_its_own_scheme() {
        for (variables, http, https) in [
            ("", "direct", "direct"),
            ("HTTPS_PROXY=http://s", "direct", "s"),
            ("http_proxy=p:3128 HTTP_PROXY=http://q", "p", "direct"),
            ("ALL_PROXY=http://a https_proxy=https://s http_proxy=", "a", "s"),
            ("ALL_PROXY=socks5://a NO_PROXY=other,.example", "direct", "direct"),
            ("ALL_PROXY=http://a no_proxy=other", "a", "a"),
        ] {
            assert_eq!(route("http://go.example", variables).unwrap(), http, "{variables}");
            assert_eq!(route("https://go.example", variables).unwrap(), https, "{variables}");
        }
    }

    #[test]
    fn no_proxy_covers_the_hosts_of_a_domain_and_of_a_network() {
        for (host, list, is_direct) in [
            ("go.club.example", "other, CLUB.example", true),
            ("club.example:1919", "other .club.example", true),
            ("goclub.example", "club.example", false),
            ("10.1.2.3", "10.0.0.0/8", true),
            ("[fd00::1]", "*", true),
        ] {
            assert_eq!(is_listed(&format!("http://{host}").parse().unwrap(), list), is_direct, "{host}");
        }
    }

    #[test]
    fn a_proxy_that_cannot_be_used_is_refused_without_its_password() {
        for proxy in ["socks5://me:sesame@a", "socks4a://a", "gopher://me:sesame@a", "http://["] {
            let cause = route("http://go.example", &format!("ALL_PROXY={proxy}")).unwrap_err();
            assert!(cause.contains("ALL_PROXY") && !cause.contains("sesame"), "{cause}");
        }
    }
}
