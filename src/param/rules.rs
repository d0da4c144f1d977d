//! The rule table: what may become a parameter in each place. `docs/rules.md` gives an example of
//! each.

use super::Reason;

/// Where an expression stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// An operand, argument, result column or stored value, to which the server gives a type.
    Value,
    /// An `"any"` argument, a row field, or the operand of IS NULL, COLLATE or a field selection.
    Untyped,
    /// An argument of a function that is not built in, or the only argument of one named like a
    /// type.
    UnknownArgument,
    /// Left of BETWEEN or IN.
    RepeatedOperand,
    /// The operand of a cast to `interval` with fields, or of a typed literal whose length is
    /// implied.
    ModifiedInput,
    /// A string or array cast to a type that is not built in, or to a pseudo-type.
    UnknownTypeInput,
    /// WHERE, ON, HAVING, FILTER, WHEN, an operand of AND or OR, or an argument of COALESCE before
    /// the last.
    Condition,
    /// A regular expression or an escape character, which the planner checks.
    Pattern,
    /// A result column of a subquery in FROM, or of a CTE.
    SubqueryColumn,
    /// A whole item of ORDER BY, GROUP BY or DISTINCT ON.
    SortKey,
    LimitUnderExists,
    ConflictTarget,
    FullJoinCondition,
    /// A type modifier, CYCLE value, JSON_TABLE path, and any part of a node that the walker does
    /// not know.
    Fixed,
}

/// What stays inline.
#[derive(Clone, Copy)]
pub(super) enum Keep {
    Nothing,
    /// The expression, if it is a string and nothing more.
    BareString(Reason),
    /// The expression, if it is a literal and nothing more.
    BareLiteral(Reason),
    /// Every literal in the expression, if it uses no column.
    ColumnFree(Reason),
    /// Every literal in the expression, subqueries included.
    Everything(Reason),
}

impl Place {
    pub fn rule(self) -> Keep {
        match self {
            Place::Value => Keep::Nothing,
            Place::Untyped => Keep::BareString(Reason::UntypedString),
            Place::UnknownArgument => Keep::BareString(Reason::UnknownFunction),
            Place::RepeatedOperand => Keep::BareString(Reason::RepeatedOperand),
            Place::ModifiedInput => Keep::Everything(Reason::TypeModifier),
            Place::UnknownTypeInput => Keep::Everything(Reason::UnknownType),
            Place::Condition => Keep::ColumnFree(Reason::ConstantCondition),
            Place::Pattern => Keep::ColumnFree(Reason::ConstantExpression),
            Place::SubqueryColumn => Keep::ColumnFree(Reason::SubqueryColumn),
            Place::SortKey => Keep::BareLiteral(Reason::Ordinal),
            Place::LimitUnderExists => Keep::Everything(Reason::ExistsLimit),
            Place::ConflictTarget => Keep::Everything(Reason::ConflictTarget),
            Place::FullJoinCondition => Keep::Everything(Reason::FullJoin),
            Place::Fixed => Keep::Everything(Reason::Syntax),
        }
    }
}

/// Whether the rule is there for what the planner does with a constant, and not for how the text
/// is analysed.
pub(super) fn is_about_planning(reason: Reason) -> bool {
    matches!(
        reason,
        Reason::ConstantCondition
            | Reason::ConstantExpression
            | Reason::SubqueryColumn
            | Reason::ExistsLimit
            | Reason::ConflictTarget
            | Reason::FullJoin
    )
}

/// Built-in functions that raise no error, whatever strings or numbers they get. Their arguments
/// can be parameters even where the call might never be reached.
pub(crate) fn cannot_fail(function: &str) -> bool {
    matches!(
        function,
        "btrim"
            | "initcap"
            | "length"
            | "lower"
            | "ltrim"
            | "md5"
            | "replace"
            | "reverse"
            | "rtrim"
            | "upper"
    ) || matches!(function, "phraseto_tsquery" | "plainto_tsquery" | "websearch_to_tsquery")
}

/// Functions and views that tell a prepared statement from a simple query, or run SQL that could.
pub(crate) fn is_introspective(name: &str) -> bool {
    matches!(name, "current_query" | "dblink_current_query" | "statement_timestamp")
        || matches!(name, "query_to_xml" | "query_to_xml_and_xmlschema" | "ts_stat")
        || matches!(
            name,
            "pg_cursor" | "pg_cursors" | "pg_prepared_statement" | "pg_prepared_statements"
        )
        || matches!(
            name,
            "pg_stat_activity" | "pg_stat_get_activity" | "pg_stat_get_backend_activity"
        )
}

/// Whether the string, read as a date or time or as an array, range or row of them, may depend on
/// the clock.
pub(crate) fn names_the_clock(string: &str) -> bool {
    let has_clock_word = |text: &str| {
        let mut words = text.as_bytes().split(|byte| !byte.is_ascii_alphabetic());
        words.any(|word| {
            ["now", "today", "tomorrow", "yesterday"]
                .iter()
                .any(|w| word.eq_ignore_ascii_case(w.as_bytes()))
        })
    };
    // Each of the words ends in one of these letters.
    let ends_a_word =
        |pair: &[u8]| matches!(pair[0] | 0x20, b'w' | b'y') && !pair[1].is_ascii_alphabetic();
    if !string.ends_with(['w', 'W', 'y', 'Y']) && !string.as_bytes().windows(2).any(ends_a_word) {
        return false;
    }
    // Arrays, ranges and rows drop quotes and backslashes from their elements.
    has_clock_word(string)
        || (string.contains(['"', '\\']) && has_clock_word(&string.replace(['"', '\\'], "")))
}
