//! Records the values that literals have shown, to tell the steady ones from those that vary.

use std::ops::Range;

use smallvec::SmallVec;

use crate::param::Reason;
use crate::param::forms::Treatment;
use crate::param::hole::{Hole, HoleKind};
use crate::param::walker::Analysis;

/// A literal is steady while it has shown at most this many different values.
const FEW: usize = 3;

/// Whether a shape can take a variant for another combination of values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Room {
    Left,
    /// Whatever has changed at all now counts as varying.
    Exhausted,
}

/// How the values of one statement are recorded.
#[derive(Clone, Copy)]
pub(super) struct Recorder<'a> {
    /// Values are kept only as hashes, under these keys.
    pub keys: &'a ahash::RandomState,
    pub room: Room,
}

/// The values that one literal has shown.
#[derive(Clone, Copy, Default, PartialEq)]
struct History {
    values: [u32; FEW],
    count: u8,
    /// This is for good.
    varies: bool,
}

impl History {
    fn record(&mut self, value: &str, recorder: Recorder<'_>) {
        if self.varies {
            return;
        }
        let value = recorder.keys.hash_one(value) as u32;
        let count = usize::from(self.count);
        if !self.values[..count].contains(&value) {
            if count < FEW {
                self.values[count] = value;
                self.count += 1;
            } else {
                self.varies = true;
            }
        }
        self.varies |= recorder.room == Room::Exhausted && self.count > 1;
    }
}

/// A history for each literal of a shape, or for each literal or list of a family.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Histories(SmallVec<[History; 2]>);

impl Histories {
    /// Records the values of the sites that could be lifted, and keeps the steady ones inline.
    pub fn keep_steady(&mut self, analysis: &mut Analysis<'_>, recorder: Recorder<'_>) {
        let sql = analysis.sql;
        let histories = self.at_least(analysis.sites.len());
        for (site, history) in analysis.sites.iter_mut().zip(histories) {
            if site.kept.is_some() || history.varies {
                continue;
            }
            history.record(&sql[site.span()], recorder);
            // Preparing would freeze the clock if the string stayed inline.
            history.varies |= site.names_the_clock(sql);
            if !history.varies {
                site.kept = Some(Reason::Steady);
            }
        }
    }

    /// As `keep_steady`, for the relay's forms, whose histories belong to a family. A list has one
    /// history, and a stored value needs none.
    pub fn keep_steady_in_family(&mut self, analysis: &mut Analysis<'_>, recorder: Recorder<'_>) {
        let sql = analysis.sql;
        let groups = sites_by_history(analysis);
        let histories = self.at_least(groups.len());
        for (group, history) in groups.into_iter().zip(histories) {
            let sites = &mut analysis.sites[group];
            let span = sites[0].lead as usize..sites[sites.len() - 1].end as usize;
            history.record(&sql[span], recorder);
            history.varies |=
                sites.iter().any(|site| site.kept.is_none() && site.names_the_clock(sql));
            if !history.varies {
                for site in sites {
                    site.kept.get_or_insert(Reason::Steady);
                }
            }
        }
    }

    /// Records the values of the sites that a rule keeps inline, and adds a hole for each one that
    /// varies. The others need none, which spares a hit from assembling its text.
    pub fn open_varying(
        &mut self,
        analysis: &Analysis<'_>,
        recorder: Recorder<'_>,
        holes: &mut Vec<Hole>,
    ) {
        for (index, site) in analysis.sites.iter().enumerate() {
            let Some(reading) = site.inline_reading(analysis.sql) else { continue };
            let history = &mut self.at_least(index + 1)[index];
            history.record(&analysis.sql[site.span()], recorder);
            if history.varies {
                holes.push(Hole::new(site.span(), HoleKind::Inline(reading)));
            }
        }
    }

    /// How many of them vary.
    pub fn varying(&self) -> usize {
        self.0.iter().filter(|history| history.varies).count()
    }

    /// The memory that this holds.
    pub fn size(&self) -> usize {
        self.0.capacity() * size_of::<History>()
    }

    fn at_least(&mut self, count: usize) -> &mut [History] {
        if self.0.len() < count {
            self.0.resize(count, History::default());
        }
        &mut self.0
    }
}

/// The indices of the sites that share each history of a family.
fn sites_by_history(analysis: &Analysis<'_>) -> Vec<Range<usize>> {
    let mut groups: Vec<Range<usize>> = Vec::new();
    for (index, site) in analysis.sites.iter().enumerate() {
        match (analysis.treatment(site), groups.last_mut()) {
            (Some(Treatment::Stored { .. } | Treatment::Cell), _) => {}
            (Some(Treatment::LaterItem | Treatment::Padding { .. }), Some(list)) => {
                list.end = index + 1;
            }
            _ => groups.push(index..index + 1),
        }
    }
    groups
}
