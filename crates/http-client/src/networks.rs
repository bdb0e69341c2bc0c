//! Which addresses a client may connect to.

use std::{
    net::{IpAddr, Ipv4Addr},
    sync::LazyLock,
};

use ipnet::IpNet;

/// IANA's special-purpose ranges, multicast, and the address at which Azure's hosts serve their guests.
const NOT_PUBLIC: &str = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16/32 169.254.0.0/16 \
    172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 \
    203.0.113.0/24 224.0.0.0/3 ::/3 2001::/23 2001:db8::/32 2002::/16 3fff::/20 4000::/2 8000::/1";
/// NAT64 leads to the IPv4 address in the last 32 bits.
const NAT64: [u16; 6] = [0x64, 0xff9b, 0, 0, 0, 0];

pub enum Networks {
    /// For an address that the operator has given.
    All,
    PublicAnd(Vec<IpNet>),
}

impl Networks {
    pub fn contain(&self, address: IpAddr) -> bool {
        static PRIVATE: LazyLock<Vec<IpNet>> =
            LazyLock::new(|| NOT_PUBLIC.split_whitespace().flat_map(str::parse).collect());
        let Self::PublicAnd(listed) = self else {
            return true;
        };
        let address = match address.to_canonical() {
            IpAddr::V6(address) if address.segments().starts_with(&NAT64) => {
                Ipv4Addr::from_bits(address.to_bits() as u32).into()
            }
            address => address,
        };
        let is_in = |networks: &[IpNet]| networks.iter().any(|network| network.contains(&address));
        !is_in(&PRIVATE) || is_in(listed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reached<'a>(listed: &[&str], addresses: &'a str) -> Vec<&'a str> {
        let networks =
            Networks::PublicAnd(listed.iter().map(|each| each.parse().unwrap()).collect());
        addresses
            .split_whitespace()
            .filter(|each| networks.contain(each.parse().unwrap()))
            .collect()
    }

    #[test]
    fn only_public_addresses_are_reached_however_they_are_written() {
        assert!(
            NOT_PUBLIC
                .split_whitespace()
                .all(|each| each.parse::<IpNet>().is_ok())
        );
        let private = "0.0.0.0 10.1.2.3 100.64.0.1 100.100.100.200 127.0.0.1 127.255.255.254 168.63.129.16
            169.254.169.254 172.16.0.1 172.31.255.255 192.0.0.192 192.168.1.1 198.19.0.1 224.0.0.1 255.255.255.255
            :: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:169.254.169.254 64:ff9b::10.0.0.1 64:ff9b:1::1 2001::1
            2002:7f00:1:: fc00::1 fd00:ec2::254 fe80::1 fec0::1 ff02::1";
        assert_eq!(reached(&[], private), [""; 0]);
        let public =
            "1.1.1.1 9.255.255.255 11.0.0.0 100.128.0.0 172.32.0.0 223.255.255.255 ::ffff:1.1.1.1
            64:ff9b::1.1.1.1 2001:4860::1 2a00::1";
        assert_eq!(
            reached(&[], public),
            Vec::from_iter(public.split_whitespace())
        );
    }

    #[test]
    fn a_listed_network_opens_no_other() {
        let addresses = "10.1.0.1 ::ffff:10.1.0.1 10.2.0.1 127.0.0.1";
        assert_eq!(
            reached(&["10.1.0.0/16"], addresses),
            ["10.1.0.1", "::ffff:10.1.0.1"]
        );
    }
}
