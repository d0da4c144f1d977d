#![allow(dead_code)]

use crate::support::server::SERVER;

#[cfg(feature = "postgres-types")]
#[path = "../../examples/driver.rs"]
mod driver;
#[path = "../../examples/pooler.rs"]
mod pooler;

#[cfg(feature = "postgres-types")]
#[tokio::test]
async fn the_driver_reuses_its_statement_and_declines_inexact_ones() {
    use pg_parameterize::{Literals, Rewriter, RewriterConfig};

    let config =
        format!("host=127.0.0.1 user=postgres port={} dbname={}", SERVER.port, SERVER.database());
    assert_eq!(driver::demonstrate(&config).await.unwrap(), 4);

    let rewriter = Rewriter::new(RewriterConfig::default().literals(Literals::All));
    let mut session = driver::Session::connect(&config).await.unwrap();
    for (sql, expected) in [
        ("UPDATE kinds SET iv_day = '3' RETURNING iv_day::text", "3 days"),
        ("SELECT concat(1.50, true, B'10', 3000000000, '{1}'::int[])", "1.50t103000000000{1}"),
    ] {
        assert_eq!(session.query(&rewriter, sql).await.unwrap()[0].get::<_, &str>(0), expected);
    }
}

#[test]
fn the_pooler_prepares_nearly_every_query() {
    let stats = pooler::demonstrate(&format!("127.0.0.1:{}", SERVER.port), "postgres").unwrap();
    assert!(stats.prepared_runs() > 350 && stats.fallbacks() == 0, "{stats:?}");
}
