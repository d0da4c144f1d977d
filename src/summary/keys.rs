//! Decides which equalities hold for every row of a table that a statement touches.
//!
//! An equality filters one mention of a table. It speaks for the table only if every other mention
//! has the same filter, and if nothing assigns the column. Tables are told apart by name without
//! their schemas, because only the server knows whether `t` is `public.t`.

use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::levels::{Filtered, Levels};
use super::{KeyValue, Name};

/// A column that has to equal one of some values.
pub(super) struct Equality<'a> {
    pub filtered: Filtered<'a>,
    pub column: &'a str,
    pub table: Option<Name>,
    pub values: Vec<KeyValue<'a>>,
    /// Its entries in the summary's list of columns.
    pub entries: Range<usize>,
}

#[derive(Default)]
pub(super) struct Keys<'a> {
    equalities: Vec<Equality<'a>>,
    /// The name of a table for each time that it is mentioned.
    mentions: Vec<&'a str>,
    /// The tables in which each column is assigned.
    assigned: AHashMap<&'a str, AHashSet<Box<str>>>,
    /// The tables of each level that has an equality on an unknown one, if it has only tables.
    tables_of_level: AHashMap<usize, Option<Vec<&'a str>>>,
}

impl<'a> Keys<'a> {
    pub fn mention(&mut self, table: &'a str) {
        self.mentions.push(table);
    }

    pub fn assign(&mut self, table: &str, column: &'a str) {
        self.assigned.entry(column).or_default().insert(table.into());
    }

    /// The equality is in the innermost of `levels`.
    pub fn add(&mut self, equality: Equality<'a>, levels: &Levels<'a>) {
        if let Filtered::SomeTableOf { level } = equality.filtered {
            self.tables_of_level.entry(level).or_insert_with(|| levels.plain_tables());
        }
        self.equalities.push(equality);
    }

    /// Calls `accept` with each equality that speaks for its whole table.
    pub fn finish(mut self, mut accept: impl FnMut(&Equality<'a>)) {
        self.mentions.sort_unstable();
        let mentions_of = |table: &str| {
            let first = self.mentions.partition_point(|&name| name < table);
            self.mentions[first..].partition_point(|&name| name == table)
        };
        self.tables_of_level.retain(|_, tables| {
            tables.as_ref().is_some_and(|tables| tables.iter().all(|name| mentions_of(name) == 1))
        });

        // The mentions that have each filter, for the tables that are mentioned several times.
        let mut sharing = AHashMap::<_, AHashSet<_>>::new();
        let identities =
            |values: &[KeyValue<'a>]| Vec::from_iter(values.iter().map(|it| it.identity()));
        for Equality { filtered, column, values, .. } in &self.equalities {
            if let Filtered::Table { name, level, index } = *filtered
                && mentions_of(name) > 1
            {
                sharing
                    .entry((name, column, identities(values)))
                    .or_default()
                    .insert((level, index));
            }
        }

        for equality @ Equality { filtered, column, values, .. } in &self.equalities {
            let assigned_in = self.assigned.get(column);
            let holds = match *filtered {
                Filtered::Table { name, .. } => {
                    let filtered_mentions =
                        sharing.get(&(name, column, identities(values))).map_or(1, |set| set.len());
                    filtered_mentions == mentions_of(name)
                        && assigned_in.is_none_or(|tables| !tables.contains(name))
                }
                Filtered::SomeTableOf { level } => {
                    self.tables_of_level.contains_key(&level) && assigned_in.is_none()
                }
            };
            if holds {
                accept(equality);
            }
        }
    }
}
