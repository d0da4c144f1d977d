#![allow(dead_code)]

#[cfg(any(feature = "tokio", feature = "postgres-types"))]
use crate::support::server::SERVER;

#[cfg(feature = "tokio-postgres")]
#[path = "../../examples/driver.rs"]
mod driver;
#[cfg(feature = "tokio")]
#[path = "../../examples/pooler.rs"]
mod pooler;
#[cfg(feature = "postgres-types")]
#[path = "../../examples/statement_cache.rs"]
mod statement_cache;

#[cfg(feature = "postgres-types")]
#[tokio::test]
async fn the_cache_reuses_its_statement_and_declines_inexact_ones() {
    use pg_parameterize::{Literals, Rewriter, RewriterConfig};

    let config =
        format!("host=127.0.0.1 user=postgres port={} dbname={}", SERVER.port, SERVER.database());
    assert_eq!(statement_cache::demonstrate(&config).await.unwrap(), 4);

    let rewriter = Rewriter::new(RewriterConfig::default().literals(Literals::All));
    let mut session = statement_cache::Session::connect(&config).await.unwrap();
    for (sql, expected) in [
        ("UPDATE kinds SET iv_day = '3' RETURNING iv_day::text", "3 days"),
        ("SELECT concat(1.50, true, B'10', 3000000000, '{1}'::int[])", "1.50t103000000000{1}"),
    ] {
        assert_eq!(session.query(&rewriter, sql).await.unwrap()[0].get::<_, &str>(0), expected);
    }
}

#[cfg(feature = "tokio-postgres")]
#[tokio::test]
async fn the_driver_prepares_most_queries() {
    let settings = format!("host=127.0.0.1 user=postgres port={}", SERVER.port);
    let stats = driver::demonstrate(&settings).await.unwrap();
    assert!(stats.prepared_runs() > 5000 && stats.fallbacks() == 0, "{stats:?}");
}

#[test]
fn the_manual_shows_the_drivers_own_lines_and_at_most_ten() {
    let manual = include_str!("../../docs/drivers.md");
    let (_, rest) = manual.split_once("```rust\n").unwrap();
    let (shown, _) = rest.split_once("```").unwrap();
    assert!((1..=10).contains(&shown.lines().count()));
    let example = Vec::from_iter(include_str!("../../examples/driver.rs").lines().map(str::trim));
    for line in shown.lines() {
        assert!(example.contains(&line), "{line}");
    }
}

#[cfg(feature = "tokio")]
#[tokio::test]
async fn the_pooler_prepares_its_queries() {
    use pg_parameterize::{RelayConfig, RelayGroup};

    // With the default settings, how soon it prepares would depend on how busy the machine is.
    let group = RelayGroup::new(RelayConfig::default().eager(true));
    let address = format!("127.0.0.1:{}", SERVER.port);
    pooler::demonstrate(&address, "postgres", &group).await.unwrap();
    let stats = group.stats();
    assert!(stats.prepared_runs() > 200 && stats.fallbacks() == 0, "{stats:?}");
}

#[cfg(feature = "tokio")]
#[tokio::test]
async fn the_pooler_passes_on_a_syntax_error_and_keeps_its_connection() {
    use crate::support::client::query;

    let address = format!("127.0.0.1:{}", SERVER.port);
    let pool = pooler::Pool::connect(&address, "postgres", 1, &Default::default()).await.unwrap();
    let mut held = None;
    let reply = pool.run(&mut held, &query("SELECT * FORM t")).await.unwrap();
    assert!(String::from_utf8_lossy(&reply).contains("C42601\0"));
    assert!(held.is_none());
    let reply = pool.run(&mut held, &query("SELECT 1")).await.unwrap();
    assert!(reply.ends_with(b"SELECT 1\0Z\0\0\0\x05I"));
}
