//! Counting the n-grams that two texts share.

use std::cmp::Ordering;

/// A text's n-grams, each packed into one integer, in sorted order.
pub(crate) struct Grams(Vec<u128>);

impl Grams {
    /// Six items fit, since neither characters nor one article's words outnumber 2²¹.
    pub fn new(items: &[u32], n: usize) -> Self {
        let pack = |gram: &[u32]| gram.iter().fold(0, |packed, &item| packed << 21 | u128::from(item));
        let mut grams: Vec<u128> = items.windows(n).map(pack).collect();
        grams.sort_unstable();
        Self(grams)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn distinct(&self) -> usize {
        self.0.chunk_by(u128::eq).count()
    }

    /// Each n-gram counts as often as the text with fewer of it has it.
    pub fn shared(&self, other: &Self) -> usize {
        let (mut mine, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.0.get(mine), other.0.get(theirs)) {
            let order = a.cmp(b);
            shared += usize::from(order == Ordering::Equal);
            mine += usize::from(order != Ordering::Greater);
            theirs += usize::from(order != Ordering::Less);
        }
        shared
    }
}
