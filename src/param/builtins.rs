//! What is known about a function or type from its name. `scripts/builtins.sql` writes the table.

use std::sync::LazyLock;

use ahash::{AHashMap, AHashSet};

const NAMES: &str = include_str!("builtins.txt");

#[derive(Clone, Copy, Default)]
pub(crate) struct Builtin {
    /// Some argument has type `"any"`, which leaves a string parameter without a type.
    pub takes_any: bool,
    /// With one string argument, the call is a cast.
    pub names_a_type: bool,
    /// The planner never evaluates it, even on constants.
    pub never_folds: bool,
    pub returns_set: bool,
    pub aggregates: bool,
}

pub(crate) fn builtin(name: &str) -> Option<Builtin> {
    static TABLE: LazyLock<AHashMap<&str, Builtin>> = LazyLock::new(|| {
        let entries = NAMES.lines().filter(|line| !line.starts_with("::")).map(|line| {
            let (name, flags) = line.split_once(' ').unwrap_or((line, ""));
            let builtin = Builtin {
                takes_any: flags.contains('a'),
                names_a_type: flags.contains('t'),
                never_folds: flags.contains('v'),
                returns_set: flags.contains('s'),
                aggregates: flags.contains('g'),
            };
            (name, builtin)
        });
        entries.collect()
    });
    TABLE.get(name).copied()
}

/// Pseudo-types, such as `unknown` and `record`, do not count.
pub(crate) fn is_builtin_type(name: &str) -> bool {
    static TYPES: LazyLock<AHashSet<&str>> =
        LazyLock::new(|| NAMES.lines().filter_map(|line| line.strip_prefix("::")).collect());
    TYPES.contains(name)
}
