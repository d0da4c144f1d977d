//! What a relay makes the server hold, and when it prepares.

use super::*;

fn eager_with(config: RelayConfig) -> Pair {
    Pair::with(RewriterConfig::default().literals(Literals::All), config.eager(true))
}

fn backend_mib(client: &mut Client) -> f64 {
    let bytes: f64 =
        client.value("SELECT sum(total_bytes) FROM pg_backend_memory_contexts").parse().unwrap();
    bytes / f64::from(1 << 20)
}

#[test]
fn the_server_holds_no_more_statements_than_the_bounds_allow() {
    for config in [RelayConfig::default().capacity(4), RelayConfig::default().max_bytes(120)] {
        let mut pair = eager_with(config);
        for n in 0..30 {
            let sql = format!("SELECT 1 AS column_no_{n:02}");
            assert_eq!([(); 2].map(|()| pair.is_prepared(&sql)), [false, true]);
        }
        assert_eq!(pair.statements_like("%column_no%"), 4);
    }
}

#[test]
fn the_estimate_of_the_servers_memory_is_not_too_low_or_far_too_high() {
    let list = Vec::from_iter((0..512).map(|item| format!("{{n}}{item:03}"))).join(", ");
    let wide = Vec::from_iter((0..120).map(|column| format!("c{column} text"))).join(", ");
    let columns = Vec::from_iter((0..120).map(|column| format!("a.c{column}"))).join(", ");
    let statements = [
format!("SELECT {columns}, a.id AS {{name}} FROM wide a WHERE id = {{n}}"),
"SELECT a.id AS {name} FROM wide a JOIN wide b USING (id) JOIN wide c USING (id) WHERE id = {n}".to_owned(),
        "SELECT name AS {name} FROM users WHERE id = {n}".to_owned(),
        format!("SELECT id AS {{name}} FROM wide WHERE id IN ({list})"),
        "SELECT *, id AS {name} FROM wide WHERE id = {n}".to_owned(),
        "UPDATE wide SET c1 = 'a{n}' WHERE id = {n} RETURNING id AS {name}".to_owned(),
        "SELECT *, u.id AS {name} FROM adults u JOIN orders o ON o.user_id = u.id JOIN subs s USING (user_id) WHERE u.id = {n}".to_owned(),
        "SELECT count(*) AS {name} FROM pg_tables WHERE tablename = 'a{n}'".to_owned(),
    ];
    for sql in statements {
        let pair = eager_with(RelayConfig::default().max_server_bytes(6 << 20));
        let mut client = pair.relayed;
        client.run(&format!("CREATE TABLE wide (id int PRIMARY KEY, {wide}); INSERT INTO wide SELECT generate_series(1, 20000); ANALYZE wide"));
        client.run("SET plan_cache_mode = force_generic_plan");
        let mut before = 0.0;
        for name in 0..300 {
            (1..3).for_each(|n| {
                drop(client.run(&numbered(&sql.replace("{name}", &format!("c_{name}")), n)))
            });
            if name == 0 {
                before = backend_mib(&mut client);
            }
            if pair.group.stats().prepares()
                > 20 + client
                    .value("SELECT count(*) FROM pg_prepared_statements WHERE name ~ '_[0-9]+$'")
                    .parse::<u64>()
                    .unwrap()
            {
                break;
            }
        }
        let growth = backend_mib(&mut client) - before;
        assert!((1.5..6.0).contains(&growth), "{growth} MiB for {sql:.80}");
    }
}

#[test]
fn a_long_query_is_not_read() {
    let mut pair = eager_with(RelayConfig::default().max_query_bytes(200));
    assert!(pair.warm("SELECT {n}"));
    assert_eq!(pair.reason_for(&format!("SELECT 1 {}", "+ 1".repeat(100))), Some(Reason::TooLong));
    assert_eq!(pair.rewriter.stats().misses(), 1);
}
