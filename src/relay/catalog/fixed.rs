//! The relay's own statements whose text never changes. A connection prepares each when it first
//! needs it, so the server plans it once.
//!
//! Those up to `Schema` run under the client's `search_path`, where anyone who can create objects
//! could have put a function or operator of their own. So they qualify every name. The later ones
//! run under `CatalogPath`, and each finds its rows through an index.

macro_rules! fixed_statements {
    ($($(#[$doc:meta])* $name:ident = $sql:expr;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Fixed {
            $($(#[$doc])* $name,)*
        }

        impl Fixed {
            pub const ALL: &[Fixed] = &[$(Fixed::$name,)*];

            pub fn sql(self) -> &'static str {
                match self {
                    $(Fixed::$name => $sql,)*
                }
            }
        }
    };
}

macro_rules! set_locally {
    ($first:literal = $value:literal $(, $name:literal = $other:literal)*) => {
        concat!(
            "SELECT pg_catalog.set_config('", $first, "', '", $value, "', true)"
            $(, ", pg_catalog.set_config('", $name, "', '", $other, "', true)")*
        )
    };
}

/// The values of the settings that sway the analysis or the plan of any statement, and that neither
/// the server reports nor a guard asserts. One that this version lacks reads as NULL.
macro_rules! tuning {
    () => {
        "ARRAY(SELECT pg_catalog.current_setting(pg_catalog.unnest('{\
        client_min_messages, escape_string_warning, quote_all_identifiers, xmloption, \
        restrict_nonsystem_relation_kind, constraint_exclusion, from_collapse_limit, \
        join_collapse_limit, max_parallel_workers_per_gather, work_mem, hash_mem_multiplier, \
        effective_cache_size, seq_page_cost, random_page_cost, cpu_tuple_cost, \
        cpu_index_tuple_cost, cpu_operator_cost, parallel_setup_cost, parallel_tuple_cost, \
        enable_seqscan, enable_indexscan, enable_indexonlyscan, enable_bitmapscan, enable_tidscan, \
        enable_nestloop, enable_hashjoin, enable_mergejoin, enable_material, enable_memoize, \
        enable_sort, enable_incremental_sort, enable_hashagg, enable_presorted_aggregate, \
        enable_group_by_reordering, enable_distinct_reordering, enable_self_join_elimination, \
        enable_partition_pruning, enable_partitionwise_join, enable_partitionwise_aggregate\
        }'::pg_catalog.text[]), true))::pg_catalog.text"
    };
}

macro_rules! functions_where {
    ($condition:literal) => {
        concat!(
            "SELECT oid, proname, (SELECT lanname FROM pg_language WHERE oid = prolang), \
             provolatile, proretset, NOT prosecdef AND proconfig IS NULL, \
             concat_ws(' ', proargtypes, prorettype, array_to_string(proallargtypes, ' ')), \
             CASE WHEN prolang > 13 THEN prosrc END, concat(prosqlbody, proargdefaults) \
             FROM pg_proc WHERE ",
            $condition,
            " LIMIT 65"
        )
    };
}

fixed_statements! {
    /// The savepoint always has the same name, so that `pg_stat_statements` has one row for it. If
    /// the client has a savepoint of that name, ours only hides it until ours is released.
    Release = "RELEASE pg_parameterize";
    /// Makes the server read the changes that other sessions have committed, as parsing a table's
    /// name does. A Bind does that only if it takes a lock that the transaction lacks, and this
    /// function takes one and gives it back.
    CatchUp = "SELECT WHERE pg_catalog.pg_get_replica_identity_index('2601') IS NULL";
    /// Its first row makes the session give up on locks at once, and its second undoes that.
    Impatience = "SELECT pg_catalog.set_config('lock_timeout', \
        pg_catalog.unnest(ARRAY['1ms', pg_catalog.current_setting('lock_timeout')]), true)";
    /// Fails if the transaction's snapshot may be older than the latest change to the catalog.
    FreshSnapshot = "SELECT WHERE (CASE WHEN pg_catalog.starts_with(\
        pg_catalog.current_setting('transaction_isolation'), 'read') THEN 't' \
        ELSE 'pg_parameterize: the snapshot is too old for a guard' END)::pg_catalog.bool";
    /// Fails unless it is given the session's [tuning](super::Identity::tuning).
    SameTuning = concat!(
        "SELECT WHERE (CASE WHEN pg_catalog.texteq(", tuning!(), ", $1) THEN 't' \
        ELSE 'pg_parameterize: the settings of the session have changed' END)::pg_catalog.bool"
    );

    /// Starts each part of a study, which gives way to any lock, and reads the server's clock.
    Clock = "SELECT EXTRACT(epoch FROM pg_catalog.clock_timestamp()), \
        pg_catalog.set_config('lock_timeout', '2ms', true), \
        pg_catalog.set_config('jit', 'off', true)";
    DayFirst = set_locally!("DateStyle" = "DMY");
    MonthFirst = set_locally!("DateStyle" = "MDY");
    GenericPlans = set_locally!("plan_cache_mode" = "force_generic_plan");
    /// The server keeps a generic plan that looks cheaper than its first five plans did.
    DearPlans = set_locally!("cpu_operator_cost" = "1e12");
    /// Our own queries get the same plans whatever the client's settings are.
    OwnPlans = set_locally!(
        "plan_cache_mode" = "force_generic_plan", "enable_seqscan" = "off",
        "enable_indexscan" = "on", "enable_bitmapscan" = "off", "enable_nestloop" = "on",
        "enable_mergejoin" = "off", "enable_hashjoin" = "off", "max_parallel_workers_per_gather" = "0"
    );
    CatalogPath = set_locally!("search_path" = "pg_catalog, pg_temp");

    /// [`Identity`](super::Identity) reads this.
    Session = concat!("SELECT pg_catalog.concat_ws(' ', \
            EXTRACT(epoch FROM pg_catalog.pg_postmaster_start_time()), \
            pg_catalog.pg_relation_filepath('1259')), \
        pg_catalog.array_to_string(pg_catalog.current_schemas(true), '\t'), \
        pg_catalog.concat_ws(' ', CURRENT_USER, pg_catalog.current_setting('search_path'), \
            pg_catalog.current_setting('TimeZone'), pg_catalog.current_setting('IntervalStyle'), \
            pg_catalog.current_setting('timezone_abbreviations'), \
            pg_catalog.current_setting('array_nulls'), \
            pg_catalog.current_setting('transform_null_equals')), ", tuning!(), ", \
        pg_catalog.current_setting('DateStyle'), pg_catalog.current_setting('plan_cache_mode'), \
        pg_catalog.current_setting('default_transaction_isolation'), \
        pg_catalog.current_setting('transaction_isolation'), \
        pg_catalog.current_setting('client_connection_check_interval'), \
        pg_catalog.pg_backend_pid(), pg_catalog.pg_is_in_recovery(), \
        pg_catalog.current_setting('server_version_num')");
    /// Whether a statement reaches the server under its own name. Some poolers rename them.
    OwnName = "SELECT FROM pg_catalog.pg_prepared_statement() \
        WHERE pg_catalog.texteq(name, 'pg_parameterize')";
    RelationNamed = "SELECT pg_catalog.to_regclass($1)::pg_catalog.oid";
    TypeNamed = "SELECT pg_catalog.to_regtype($1)::pg_catalog.oid";
    Schema = "SELECT pg_catalog.has_schema_privilege('public', $1::pg_catalog.text, 'USAGE')";

    Relation = "SELECT relname, (SELECT nspname FROM pg_namespace WHERE oid = relnamespace), \
        relkind, relpersistence, relrowsecurity, relhasrules, relhassubclass, relhastriggers, \
        reltuples::int8, relpages, reltype, relowner, pg_get_partkeydef(oid) \
        FROM pg_class WHERE oid = $1";
    /// The relations with a name in some schemas, or in any if none is given.
    RelationsNamed = "SELECT oid FROM pg_class WHERE relname = $1 AND (cardinality($2::name[]) = 0 \
        OR (SELECT nspname FROM pg_namespace WHERE oid = relnamespace) = ANY ($2)) LIMIT 65";
    Columns = "SELECT attnum, attname, atttypid, atttypmod, atthasdef, attgenerated, attnotnull \
        AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = $1 AND contype = 'n' AND NOT convalidated) \
        FROM pg_attribute WHERE attrelid = $1 AND NOT attisdropped";
    Indexes = "SELECT indexrelid, relname, relam, indisunique AND indisvalid AND indimmediate, \
        indnkeyatts, indkey, indpred \
        FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid WHERE indrelid = $1";
    Defaults = "SELECT adnum, adbin FROM pg_attrdef WHERE adrelid = $1";
    Checks = "SELECT conbin FROM pg_constraint WHERE conrelid = $1 AND conbin IS NOT NULL";
    Triggers = "SELECT tgtype, tgfoid, tgconstrrelid, tgqual FROM pg_trigger WHERE tgrelid = $1";
    Rules = "SELECT concat(ev_action, ev_qual) FROM pg_rewrite WHERE ev_class = $1";
    Policies = "SELECT array_to_string(polroles, ' '), concat(polqual, polwithcheck) \
        FROM pg_policy WHERE polrelid = $1";
    /// All the partitions or children of a table, each with the functions of its triggers.
    Partitions = "WITH RECURSIVE parts (oid) AS (\
            SELECT inhrelid FROM pg_inherits WHERE inhparent = $1 UNION ALL \
            SELECT inhrelid FROM parts JOIN pg_inherits ON inhparent = parts.oid) \
        SELECT oid, array_to_string(ARRAY(SELECT tgfoid FROM pg_trigger WHERE tgrelid = parts.oid), ' ') \
        FROM parts LIMIT 4097";
    Type = "SELECT typtype, typelem, typbasetype, typtypmod, format_type(oid, NULL), typdefaultbin, \
        array_to_string(ARRAY(SELECT conbin::text FROM pg_constraint WHERE contypid = $1), ' ') \
        FROM pg_type WHERE oid = $1";
    Labels = "SELECT enumlabel FROM pg_enum WHERE enumtypid = $1 LIMIT 2001";
    Function = functions_where!("oid = $1");
    /// The added functions with a name in some schemas, or in any if none is given.
    FunctionsNamed = functions_where!("proname = $1 AND oid >= 16384 \
        AND (cardinality($2::name[]) = 0 \
        OR pronamespace = ANY (ARRAY(SELECT oid FROM pg_namespace WHERE nspname = ANY ($2))))");
    /// Whether an added function with one of these names can be called on a row.
    RowFunctions = "SELECT FROM pg_proc WHERE proname = ANY ($1) AND oid >= 16384 \
        AND (SELECT typtype FROM pg_type WHERE oid = proargtypes[0]) IN ('c', 'p') LIMIT 1";
    /// The added operators and casts whose functions are not compiled, with their types.
    Operators = "SELECT * FROM (\
            SELECT oprname, oprleft, oprright, oprcode::oid FROM pg_operator WHERE oid >= 16384 \
            UNION ALL SELECT '', castsource, casttarget, castfunc FROM pg_cast WHERE oid >= 16384\
        ) added WHERE (SELECT prolang > 13 FROM pg_proc WHERE oid = oprcode)";
    CastsTo = "SELECT FROM pg_cast WHERE oid >= 16384 AND casttarget = ANY ($1) LIMIT 1";
    /// A column's most common values, each with its share of the rows, and its number of values.
    /// With no name, it gives those of an index's expressions.
    CommonValues = "SELECT value, share, n_distinct FROM pg_stats, \
        unnest(most_common_vals::text::text[], most_common_freqs) common (value, share) \
        WHERE schemaname = $1 AND tablename = $2 AND (attname = $3 OR $3 = '')";
}

impl Fixed {
    /// Whether it means the same under any `search_path`.
    pub fn is_qualified(self) -> bool {
        self <= Fixed::Schema
    }
}
