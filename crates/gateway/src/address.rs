use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use http::HeaderMap;
use ipnet::IpNet;

/// The address that limits count against. Each proxy appends whom it heard from, so the list is
/// read from the right for as long as the speaker is trusted. The rest is the client's own claim.
pub fn of_client(peer: IpAddr, headers: &HeaderMap, trusted_proxies: &[IpNet]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().rev();
    let mut claims = lines
        .flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','))
        .map(parse);
    let mut address = peer.to_canonical();
    while trusted_proxies
        .iter()
        .any(|network| network.contains(&address))
    {
        let Some(Some(claimed)) = claims.next() else {
            break;
        };
        address = claimed.to_canonical();
    }
    subscriber(address)
}

pub fn subscriber(address: IpAddr) -> IpAddr {
    match address {
        // One subscriber has a whole /64.
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & u128::MAX << 64).into(),
        address => address,
    }
}

fn parse(claim: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(claim).ok()?.trim();
    text.parse()
        .or_else(|_| text.parse().map(|socket: SocketAddr| socket.ip()))
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_trusted_proxy_appended_is_believed() {
        for (peer, forwarded, expected) in [
            ("192.0.2.1", "198.51.100.7", "192.0.2.1"),
            ("10.0.0.1", "203.0.113.9, 198.51.100.7", "198.51.100.7"),
            (
                "::ffff:10.0.0.1",
                "203.0.113.9, 198.51.100.7:4711, 10.0.0.2",
                "198.51.100.7",
            ),
            ("10.0.0.1", "198.51.100.7, unknown", "10.0.0.1"),
            ("10.0.0.1", "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::"),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert("x-forwarded-for", forwarded.parse().unwrap());
            let found = of_client(
                peer.parse().unwrap(),
                &headers,
                &["10.0.0.0/8".parse().unwrap()],
            );
            assert_eq!(found.to_string(), expected, "{peer} said {forwarded}");
        }
    }
}
