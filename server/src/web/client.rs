//! Where a request comes from, and how often. Addresses stay in memory, and reach neither database nor log.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::Arc;

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::Site;

/// With this many addresses in a limiter, those that have been quiet are forgotten.
const SWEEP_EVERY: usize = 4096;

/// An IPv4 address, or the /64 network that one IPv6 subscriber has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClientAddress(IpAddr);

impl FromRequestParts<Site> for ClientAddress {
    type Rejection = <ConnectInfo<SocketAddr> as FromRequestParts<Site>>::Rejection;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Self::Rejection> {
        let ConnectInfo(peer) = ConnectInfo::<SocketAddr>::from_request_parts(parts, site).await?;
        // Each proxy appends whom it heard from, so the list is believed from its end while it names our proxies.
        let lists = parts.headers.get_all("x-forwarded-for").into_iter().map(|list| list.to_str().unwrap_or_default());
        let mut forwarded = lists.flat_map(|list| list.split(',')).rev().map(|hop| hop.trim().parse::<IpAddr>());
        let mut address = peer.ip().to_canonical();
        while site.trusted_proxies.iter().any(|proxy| proxy.contains(&address))
            && let Some(Ok(earlier)) = forwarded.next()
        {
            address = earlier.to_canonical();
        }
        Ok(Self(match address {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        }))
    }
}

/// Lets each address have its hour's allowance at once, and gives it back evenly over the hour.
#[derive(Clone)]
pub struct Limiter(Arc<DefaultKeyedRateLimiter<ClientAddress>>);

impl Limiter {
    pub fn per_hour(allowance: NonZeroU32) -> Self {
        Self(Arc::new(RateLimiter::keyed(Quota::per_hour(allowance))))
    }

    pub fn admits(&self, client: ClientAddress) -> bool {
        let admitted = self.0.check_key(&client).is_ok();
        if self.0.len().is_multiple_of(SWEEP_EVERY) {
            self.0.retain_recent();
        }
        admitted
    }
}
