//! Chooses the parameters to write back into a statement's text.
//!
//! A parameter can be the one thing that makes a generic plan risky, or a binding inexact. If it
//! has few values, each of them gets a statement of its own, which is judged like any other.

use std::sync::Mutex;

use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use super::lock;
use crate::Reason;

/// A parameter with more values than this is not pinned.
const FEW_VALUES: usize = 12;
/// A statement with more suspects than this stays simple.
const MOST_SUSPECTS: usize = 64;

pub(crate) struct Pins {
    /// A risky plan may become safe with only some of them pinned, but an inexact one does not.
    needs_all: bool,
    /// The types that the server gave the parameters, or nothing if it was not asked.
    pub types: Vec<u32>,
    suspects: Mutex<Vec<Suspect>>,
}

struct Suspect {
    index: usize,
    /// The hashes of its values, up to one more than `FEW_VALUES`.
    values: SmallVec<[u64; 4]>,
}

impl Pins {
    /// `None` if there is nothing to pin, or too much.
    pub fn new(reason: Reason, mut suspects: Vec<usize>, types: Vec<u32>) -> Option<Pins> {
        suspects.sort_unstable();
        suspects.dedup();
        let is_worth_trying = (1..=MOST_SUSPECTS).contains(&suspects.len());
        let suspects = suspects.into_iter().map(|index| Suspect { index, values: SmallVec::new() });
        let needs_all = reason == Reason::InexactType;
        is_worth_trying.then(|| Pins { needs_all, types, suspects: Mutex::new(suspects.collect()) })
    }

    /// Records one query's values, and gives the indices of the parameters to pin, in order. It
    /// gives none if the query has to stay simple.
    pub fn choose(&self, values: &[Option<&[u8]>]) -> Vec<usize> {
        let mut suspects = lock(&self.suspects);
        let mut chosen = Vec::new();
        for suspect in suspects.iter_mut() {
            let hash = values.get(suspect.index).copied().flatten().map_or(0, xxh3_64);
            if suspect.values.len() <= FEW_VALUES && !suspect.values.contains(&hash) {
                suspect.values.push(hash);
            }
            chosen.extend((suspect.values.len() <= FEW_VALUES).then_some(suspect.index));
        }
        let is_enough = !self.needs_all || chosen.len() == suspects.len();
        if is_enough { chosen } else { Vec::new() }
    }
}
