//! Why a statement was skipped or a literal left inline.

use std::fmt;

macro_rules! reasons {
    ($($variant:ident $name:literal $explanation:literal;)*) => {
        /// Why a statement was skipped, or a literal left in the text. `Display` gives the
        /// explanation.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Reason {
            $(#[doc = $explanation] $variant,)*
        }

        impl Reason {
            pub(crate) const ALL: &[Reason] = &[$(Reason::$variant,)*];

            /// A stable name in snake case, for logs and metrics.
            pub fn name(self) -> &'static str {
                match self {
                    $(Reason::$variant => $name,)*
                }
            }
        }

        impl fmt::Display for Reason {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self {
                    $(Reason::$variant => $explanation,)*
                })
            }
        }
    };
}

reasons! {
    // Statements.
    Empty "empty" "the text holds no statement";
    Utility "utility" "only SELECT, VALUES, INSERT, UPDATE, DELETE and MERGE take parameters";
    MultipleStatements "multiple_statements" "a prepared statement holds only one statement";
    HasParameters "has_parameters" "the statement already has parameters";
    TooManyParameters "too_many_parameters" "the protocol carries at most 65,535 parameters";
    ClockString "clock_string"
        "a string such as 'now' has to stay inline, and preparing would freeze its value";
    Introspection "introspection" "the statement can see its own text, or how it was sent";
    Encoding "encoding" "the client encoding is not UTF-8";
    ServerVersion "server_version" "the server is not of a version from 15 to 18";
    FirstSight "first_sight" "the rewriter is set not to parse a shape until it meets it again";
    // Literals.
    Null "null" "NULL has no type to declare";
    Syntax "syntax" "the grammar takes only a constant here";
    Spelling "spelling" "some servers or settings read this spelling differently";
    Ordinal "ordinal" "a bare constant here is a column number, or an error";
    MatchedExpression "matched_expression"
        "the server matches this expression with another for grouping or sorting";
    UntypedString "untyped_string" "nothing here would give a string parameter its type";
    UnknownFunction "unknown_function"
        "this function may be a cast, or take an argument of any type";
    UnknownType "unknown_type"
        "this type may be a domain, which checks a bound value sooner than a literal";
    RepeatedOperand "repeated_operand"
        "this string is compared several times, perhaps as different types";
    TypeModifier "type_modifier" "the type's length or fields change how this string is read";
    ConstantCondition "constant_condition"
        "the planner drops the branches that this condition rules out";
    ConstantExpression "constant_expression"
        "the planner evaluates this, so it can fail even if no row reaches it";
    SubqueryColumn "subquery_column" "the planner substitutes this constant into the outer query";
    ExistsLimit "exists_limit" "the planner drops a constant LIMIT under EXISTS";
    ConflictTarget "conflict_target" "ON CONFLICT finds its index by matching this expression";
    FullJoin "full_join" "a full join may only be plannable with its constants known";
    Steady "steady" "this position has not yet shown enough different values";
    // Queries that a relay sent as they came.
    Disabled "disabled" "the relay's capacity is 0";
    Observing "observing"
        "it would have been tried as a prepared statement, but the relay only observes";
    Forbidden "forbidden" "its fingerprint is on the list of forbidden ones";
    TransactionControl "transaction_control" "it begins or ends a transaction or a savepoint";
    FailedTransaction "failed_transaction" "the transaction has failed";
    Invalid "invalid" "the text does not parse";
    TooLong "too_long" "the message is longer than the relay reads";
    Pipelined "pipelined" "it is part of a pipeline, which would have to wait for it";
    ProtocolForm "protocol_form"
        "its messages are in an order or a form that the relay does not prepare";
    Warming "warming" "it has not run often enough yet";
    Comment "comment"
        "it has not run often enough yet, and has a comment that may differ each time";
    NewConnection "new_connection"
        "it has not run often enough on this connection to repay preparing it there";
    Budget "budget" "the relay has spent all that it may on preparing, until more has been saved";
    Pooler "pooler" "a pooler stands between the relay and the server";
    Standby "standby"
        "in a transaction on a standby, a savepoint would make a recovery conflict fatal";
    OldSnapshot "old_snapshot"
        "its guard reads the catalog, and the transaction's snapshot could hide a change";
    Fallback "fallback" "its prepared statement was out of date, or a value may be bad";
    Unprovable "unprovable" "no guard could show that its prepared statement is still exact";
    ImmutableFunction "immutable_function"
        "its plan could keep the result of an IMMUTABLE function that is not built in";
    TemporaryTable "temporary_table" "it uses a temporary table";
    ForeignTable "foreign_table" "it uses a foreign table";
    Rule "rule" "it writes to a table that has a rule";
    Notice "notice"
        "parsing or planning it gives a notice, which a prepared statement would not repeat";
    InexactType "inexact_type" "a string that varies would be read differently as a parameter";
    Partitions "partitions" "a generic plan would lock partitions that its values rule out";
    RiskyPlan "risky_plan" "its generic plan could be slow for some values";
    OtherPlan "other_plan" "the server would plan it differently with its values, or might";
    HeavyValue "heavy_value" "one of its values is more or less common than those whose plans are known";
    ApproximateIndex "approximate_index"
        "an extension's index could give it other rows, depending on the plan";
    SlowRun "slow_run" "it has been slower as a prepared statement";
    NoGain "no_gain" "checking a prepared run would cost about as much as it saves";
    ServerMemory "server_memory" "it would take too much of the server's memory";
}
