//! What is known about a function from its name. `scripts/builtins.sql` writes the table.

use std::sync::LazyLock;

use ahash::AHashMap;

#[derive(Clone, Copy, Default)]
pub(super) struct Builtin {
    /// Some argument has type `"any"`, which leaves a string parameter without a type.
    pub takes_any: bool,
    /// With one string argument, the call is a cast.
    pub names_a_type: bool,
    /// The planner never evaluates it, even on constants.
    pub never_folds: bool,
    pub returns_set: bool,
    pub aggregates: bool,
}

pub(super) fn builtin(name: &str) -> Option<Builtin> {
    static TABLE: LazyLock<AHashMap<&str, Builtin>> = LazyLock::new(|| {
        let entries = include_str!("builtins.txt").lines().map(|line| {
            let (name, flags) = line.split_once(' ').unwrap_or((line, ""));
            let [takes_any, names_a_type, never_folds, returns_set, aggregates] =
                ['a', 't', 'v', 's', 'g'].map(|flag| flags.contains(flag));
            (name, Builtin { takes_any, names_a_type, never_folds, returns_set, aggregates })
        });
        entries.collect()
    });
    TABLE.get(name).copied()
}
