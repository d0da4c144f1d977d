//! The proxy's command line.

use std::num::{NonZeroU16, NonZeroU32};
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use pg_parameterize::{RelayConfig, RewriterConfig};

#[derive(clap::Args)]
pub struct Options {
    /// Where to listen: host:port, a bare port for loopback, or the path of a Unix socket
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:6432")]
    pub listen: String,
    /// The PostgreSQL server, in the same forms
    #[arg(long, value_name = "ADDR")]
    pub upstream: String,
    /// Serve /metrics and /statements over HTTP; a bare port means loopback
    #[arg(long, value_name = "ADDR")]
    pub metrics: Option<String>,
    /// Send everything unchanged, and report what would have been prepared
    #[arg(long)]
    pub observe: bool,
    /// A file of fingerprints never to prepare, one on each line; SIGHUP rereads it
    #[arg(long, value_name = "FILE")]
    pub forbid: Option<PathBuf>,
    /// The most clients at once [default: 10000, or as many as descriptors allow]
    #[arg(long, value_name = "N")]
    pub max_clients: Option<NonZeroU32>,
    /// The threads that relay queries [default: one for every four cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroU16>,
    /// Over a Unix upstream, let clients from other machines in with no password
    #[arg(long)]
    pub trust_remote_clients: bool,
    #[command(flatten)]
    pub tls: TlsOptions,
    #[command(flatten)]
    tuning: Tuning,
}

#[derive(clap::Args)]
#[command(next_help_heading = "TLS")]
pub struct TlsOptions {
    /// The certificate chain to show to clients, as PEM; SIGHUP rereads it
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    pub tls_cert: Option<PathBuf>,
    /// Its private key, as PEM with no passphrase
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,
    /// Refuse TCP clients that do not use TLS
    #[arg(long, requires = "tls_cert")]
    pub require_tls: bool,
    /// Whether to use TLS to the server
    #[arg(long, value_enum, value_name = "MODE", default_value = "disable")]
    pub upstream_tls: UpstreamTls,
    /// The authorities that verify-full trusts, as PEM [default: the system's]
    #[arg(long, value_name = "FILE")]
    pub upstream_ca: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum UpstreamTls {
    /// Do not encrypt
    Disable,
    /// Encrypt, and accept any certificate
    Require,
    /// Encrypt, and check the certificate's authority and host name
    VerifyFull,
}

/// The library's settings. One that is not given keeps the library's default.
#[derive(clap::Args)]
#[command(next_help_heading = "Preparing")]
struct Tuning {
    /// The most prepared statements on each connection; 0 turns rewriting off
    #[arg(long, value_name = "N", default_value_t = 512)]
    statement_cache_capacity: usize,
    /// Which literals become parameters
    #[arg(long, value_enum, default_value = "varying")]
    literals: Literals,
    /// Drop comments other than planner hints from prepared statements
    #[arg(long)]
    drop_comments: bool,
    /// The first run of a statement that may be a prepared one [default: 5]
    #[arg(long, value_name = "RUNS")]
    hot_after: Option<u32>,
    /// The age at which a statement is prepared afresh [default: 60]
    #[arg(long, value_name = "SECONDS")]
    max_age: Option<NonZeroU32>,
    /// The longest query that is read; a longer one passes through [default: 24576]
    #[arg(long, value_name = "BYTES")]
    max_query_bytes: Option<u32>,
    /// The most SQL in each connection's statements [default: 4194304]
    #[arg(long, value_name = "BYTES")]
    max_statement_bytes: Option<u32>,
    /// The most server memory for each connection's statements [default: 16777216]
    #[arg(long, value_name = "BYTES")]
    max_server_bytes: Option<u32>,
    /// The most query shapes that the proxy remembers [default: 16384]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    max_shapes: Option<u32>,
    /// The most memory for those shapes [default: 33554432]
    #[arg(long, value_name = "BYTES")]
    max_shape_bytes: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Literals {
    /// Those that have shown several values
    Varying,
    /// All that are safe to lift
    All,
}

impl Options {
    pub fn rewriter_config(&self) -> RewriterConfig {
        let tuning = &self.tuning;
        let literals = match tuning.literals {
            Literals::Varying => pg_parameterize::Literals::Varying,
            Literals::All => pg_parameterize::Literals::All,
        };
        let mut config = RewriterConfig::default()
            .literals(literals)
            .drop_comments(tuning.drop_comments)
            .skip_first_sight(true);
        if let Some(shapes) = tuning.max_shapes {
            config = config.max_shapes(shapes as usize);
        }
        if let Some(bytes) = tuning.max_shape_bytes {
            config = config.max_bytes(bytes as usize);
        }
        config
    }

    /// All but the forbidden fingerprints, which come from a file.
    pub fn relay_config(&self) -> RelayConfig {
        let tuning = &self.tuning;
        let mut config =
            RelayConfig::default().capacity(tuning.statement_cache_capacity).observe(self.observe);
        if let Some(runs) = tuning.hot_after {
            config = config.hot_after(runs);
        }
        if let Some(seconds) = tuning.max_age {
            config = config.max_age(Duration::from_secs(seconds.get().into()));
        }
        if let Some(bytes) = tuning.max_query_bytes {
            config = config.max_query_bytes(bytes as usize);
        }
        if let Some(bytes) = tuning.max_statement_bytes {
            config = config.max_bytes(bytes as usize);
        }
        if let Some(bytes) = tuning.max_server_bytes {
            config = config.max_server_bytes(bytes as usize);
        }
        config
    }
}
