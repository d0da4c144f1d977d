//! No statement keeps a generic plan that could make it much slower.

use std::time::Duration;

use super::*;
use crate::support::mock::Rig;

const EVENTS: &str = "CREATE TABLE big (id int PRIMARY KEY, tenant int, state text, hidden int);
    INSERT INTO big SELECT n, CASE WHEN n > 29000 THEN n ELSE n % 8 END, CASE WHEN n > 29900 THEN 'new' ELSE 'old' || n % 4 END,
        CASE WHEN n % 4 = 0 THEN 0 ELSE n END FROM generate_series(1, 30000) n;
    CREATE INDEX ON big (tenant); CREATE INDEX ON big (id) WHERE state = 'new'; CREATE INDEX ON big (hidden);
    ALTER TABLE big ALTER tenant SET (n_distinct = 10), ALTER hidden SET (n_distinct = 22500); ANALYZE big";

fn with_big_table() -> Pair {
    let mut pair = Pair::new();
    pair.run(EVENTS);
    pair
}

fn partition(pair: &mut Pair, count: usize) {
    pair.run("CREATE TABLE p (k int, id int, PRIMARY KEY (k, id)) PARTITION BY LIST (k); CREATE VIEW v AS TABLE p");
    pair.run(&String::from_iter(
        (0..count).map(|k| format!("CREATE TABLE p{k} PARTITION OF p FOR VALUES IN ({k});")),
    ));
}

/// Runs a query whose reply the relay is told took a second.
fn run_slowly(pair: &mut Pair, sql: &str, value: usize) {
    // This shows the relay how long a run usually takes.
    pair.run(&numbered(sql, 7));
    let sql = &numbered(sql, value);
    pair.relayed.send(&query(sql));
    pair.relayed.clock_skew += Duration::from_secs(1 + 9 * u64::from(value == 0));
    pair.direct.send(&query(sql));
    assert_eq!(transcript(&mut pair.relayed), transcript(&mut pair.direct));
}

#[test]
fn a_plan_that_filters_many_rows_on_a_parameter_is_never_used() {
    let mut pair = with_big_table();
    for (sql, is_safe) in [
        ("SELECT id FROM big WHERE tenant = {n} ORDER BY id LIMIT 1", false),
        ("SELECT count(*) FROM big WHERE state LIKE '{n}%'", false),
        (
            "SELECT a.id FROM big a JOIN big b ON b.id = a.hidden WHERE b.tenant = {n} ORDER BY a.id LIMIT 1",
            false,
        ),
        ("SELECT * FROM big WHERE id = {n} AND tenant = {n}", true),
        ("SELECT * FROM big WHERE id > {n} ORDER BY id LIMIT 20", true),
        ("UPDATE big SET state = 'a{n}' WHERE id = {n}", true),
    ] {
        for open in ["SELECT", "BEGIN"] {
            pair.run(open);
            pair.warm(sql);
            pair.warm(&sql.replace("{n}", "{n}0"));
            assert_eq!(
                pair.reason_for(&numbered(sql, 21)),
                (!is_safe).then_some(Reason::RiskyPlan),
                "{sql}"
            );
            pair.run("ROLLBACK");
        }
    }
}

#[test]
fn nor_is_one_that_filters_inside_an_index_or_suits_one_tenant() {
    let mut pair = with_big_table();
    pair.run("CREATE INDEX ON big (md5(id::text), tenant); CREATE INDEX ON big (hidden, id)");
    pair.run("VACUUM big");
    pair.run("SET app.tenant = 3");
    let mine = "tenant = current_setting('app.tenant')::int";
    for (sql, is_safe) in [
        ("SELECT id FROM big WHERE tenant = {n} ORDER BY md5(id::text) LIMIT 1", false),
        ("SELECT id FROM big WHERE hidden <= {n} AND id >= {n}", false),
        ("SELECT id FROM big WHERE {mine} ORDER BY id LIMIT 5", false),
        ("SELECT max(id + hidden) FROM big WHERE {mine}", false),
        ("SELECT * FROM big WHERE {mine} AND id = {n}", true),
        ("SELECT * FROM big WHERE id > {n} AND id < {n}0 ORDER BY id LIMIT 20", true),
    ] {
        let sql = &sql.replace("{mine}", mine);
        pair.warm(sql);
        let reason = pair.reason_for(&numbered(sql, 21));
        assert_eq!(reason, (!is_safe).then_some(Reason::RiskyPlan), "{sql}");
    }
}

#[test]
fn a_heavy_value_goes_as_it_came_from_its_first_run_and_the_rest_stay_prepared() {
    let sql = "SELECT id FROM t WHERE a = {n} AND b = {n}1";
    let mut pair = Pair::new();
    pair.run(
        "CREATE TABLE t AS SELECT n AS id, CASE WHEN n % 3 = 0 THEN 0 ELSE n END AS a,
         n % 3000 AS b FROM generate_series(1, 30000) n;
         CREATE INDEX ON t (a); CREATE INDEX ON t (b); ANALYZE t",
    );
    assert!(pair.warm(sql));
    for _ in 0..20 {
        assert_eq!(pair.reason_for(&numbered(sql, 0)), Some(Reason::HeavyValue));
        assert!(pair.is_prepared(&numbered(sql, 7)));
    }
}

#[test]
fn a_long_array_is_not_searched_for_each_row_that_a_lookup_finds() {
    let mut pair = with_big_table();
    let sql = |length: usize| {
        let ids = Vec::from_iter((0..length).map(|index| index.to_string())).join(",");
        format!(
            "SELECT count(*) FROM big WHERE hidden = {{n}}1 AND tenant = ANY ('{{{ids},{{n}}}}')"
        )
    };
    assert!(pair.warm(&sql(3)) && !pair.warm(&sql(300)));
}

#[test]
fn the_length_of_an_array_is_part_of_its_statement() {
    let mut pair = with_big_table();
    let sql = |length: usize, n: usize| {
        let ids = Vec::from_iter((0..length).map(|index| (n + index * 7).to_string())).join(",");
        format!("SELECT count(*) FROM big WHERE id = ANY ('{{{ids}}}')")
    };
    (0..40).for_each(|n| pair.run(&sql([2, 600][n % 2], n)));
    assert_eq!(
        pair.group
            .statements()
            .iter()
            .filter(|it| it.simple_runs() + it.prepared_runs() > 9)
            .count(),
        2
    );
}

#[test]
fn a_statement_that_stays_slow_is_backed_out_only_if_it_is_quick_as_a_simple_query() {
    for is_server_busy in [false, true] {
        let mut rig = Rig::new(eager(), usize::MAX);
        let sql = query("SELECT a FROM t WHERE a = 1");
        rig.exchange(&sql);
        for _ in 0..150 {
            rig.send(&sql).unwrap();
            rig.latency = Duration::from_millis((is_server_busy || rig.relay.is_busy()).into());
            rig.settle().unwrap();
        }
        let reason = rig.group.statements()[0].reason();
        assert_eq!(reason, (!is_server_busy).then_some(Reason::SlowRun));
    }
}

#[test]
fn a_risky_parameter_with_few_values_stays_inline_and_the_rest_are_bound() {
    let mut pair = with_big_table();
    for n in 0..100 {
        let state = ["new", "old0", "old1", "old2", "old3"][n % 5];
        let sql =
            format!("SELECT id FROM big WHERE state = '{state}' AND id > {n} ORDER BY id LIMIT 1");
        assert!(pair.is_prepared(&sql) || n < 70, "{sql}");
    }
    assert_eq!(pair.statements_like("%state =  'new'  AND id > $2%"), 1);
    assert_eq!(pair.statements_like("%state = $%"), 0);
}

#[test]
fn a_slow_run_backs_a_statement_out_everywhere_only_if_its_plan_is_to_blame() {
    let sql = "SELECT id FROM big WHERE hidden = {n} ORDER BY id DESC LIMIT 5";
    let mut pair = with_big_table();
    // The statistics that would have shown the heavy value are hidden from this role.
    pair.run("ALTER TABLE big ENABLE ROW LEVEL SECURITY; CREATE POLICY open ON big USING (true)");
    pair.run("SET ROLE pg_read_all_data");
    let mut other = pair.another();
    other.run("SET ROLE pg_read_all_data");
    assert!(pair.warm(&sql.replace("{n}", "{n}1")) && other.warm(&sql.replace("{n}", "{n}1")));
    run_slowly(&mut pair, sql, 3);
    assert!(pair.is_prepared(&numbered(sql, 7)));
    run_slowly(&mut other, sql, 0);
    assert_eq!(pair.reason_for(&numbered(sql, 7)), Some(Reason::SlowRun));

    let report = &pair.group.statements()[0];
    assert_eq!(report.text(), "SELECT id FROM big WHERE hidden = $1 ORDER BY id DESC LIMIT $2");
    assert_eq!((report.state(), report.reason()), (StatementState::Simple, Some(Reason::SlowRun)));
}

#[test]
fn a_plan_is_made_again_when_its_table_has_grown_or_been_analysed() {
    let sql = "SELECT * FROM grows WHERE id = {n}";
    let mut pair = Pair::new();
    pair.run("CREATE TABLE grows (id int PRIMARY KEY, other int); INSERT INTO grows VALUES (0, 0); ANALYZE grows");
    assert!(pair.warm(sql) && pair.warm(&sql.replace("id =", "other =")));
    pair.run("INSERT INTO grows SELECT n, n FROM generate_series(1, 30000) n");
    run_slowly(&mut pair, sql, 1);
    let prepares = pair.group.stats().prepares();
    assert!(pair.is_prepared(&numbered(sql, 2)));
    assert_eq!(pair.group.stats().prepares(), prepares + 1);

    pair.behind_its_back("ANALYZE grows");
    assert!(!pair.warm(&sql.replace("id =", "other =")));
}

#[test]
fn no_partition_is_locked_that_the_query_would_not_have_locked() {
    for count in [4, 40] {
        let mut pair = Pair::new();
        partition(&mut pair, count);
        let mut holder = pair.another();
        for sql in
            ["SELECT * FROM p WHERE k = {n} % 3 AND id = {n}", "SELECT * FROM v WHERE k = {n} % 3"]
        {
            pair.run("BEGIN");
            pair.warm(&sql.replace("{n} % 3", "{n}0"));
            assert_eq!(
                pair.reason_for(&numbered(&sql.replace("{n} % 3", "1"), 1)),
                Some(Reason::Partitions)
            );
            holder.run("BEGIN; LOCK p3 NOWAIT; COMMIT");
            pair.run("COMMIT");
        }
        assert!(pair.warm("INSERT INTO p VALUES (1, {n})"));
        // The values of this one rule out no partition.
        assert_eq!(pair.warm("SELECT * FROM p WHERE id = {n}"), count == 4);
    }
}

#[test]
fn the_server_keeps_a_generic_plan_that_it_would_otherwise_make_anew_each_time() {
    let sql = "SELECT * FROM big WHERE id > {n} ORDER BY id LIMIT 20";
    let mut pair = with_big_table();
    assert!(pair.warm(sql) && pair.warm(sql));
    let plans = "SELECT custom_plans FROM pg_prepared_statements WHERE statement LIKE '%id > $1%'";
    assert_eq!(pair.relayed.value(plans), "5");
}

#[test]
fn a_verdict_is_paid_for_once_and_renewed_with_age_only_on_request() {
    let sql = query("SELECT a FROM t WHERE a = 1");
    for (config, is_renewed) in [(eager(), false), (eager().max_age(Duration::from_secs(60)), true)]
    {
        let mut rig = Rig::new(config, usize::MAX);
        let start = rig.now;
        let explains_at = |seconds| {
            rig.relay = Relay::after_startup(&rig.group, Dialect::default());
            rig.now = start + Duration::from_secs(seconds);
            rig.exchange(&sql);
            String::from_utf8_lossy(&rig.exchange(&sql).0).contains("EXPLAIN")
        };
        assert_eq!([0, 44, 61].map(explains_at), [true, false, is_renewed]);
    }
}
