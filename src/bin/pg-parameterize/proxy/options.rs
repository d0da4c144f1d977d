//! The proxy's options. Each is a flag, an environment variable and a key of the `--config` file.

use std::num::{NonZeroU16, NonZeroU32};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::BoolishValueParser;
use clap::{Arg, ValueEnum, value_parser};
use pg_parameterize::{RelayConfig, RewriterConfig};
use socket2::TcpKeepalive;

const OTHER_SOURCES: &str = "Each option is also a key of the --config file, such as max-clients, \
    and an environment variable, such as PG_PARAMETERIZE_MAX_CLIENTS. A flag wins over a variable, \
    and a variable over the file. SIGHUP rereads every file.";

#[derive(Clone, clap::Args)]
#[command(mut_args = with_variable, after_help = OTHER_SOURCES)]
pub struct Options {
    /// The PostgreSQL server: host:port, a bare port for loopback, or the path of a Unix socket
    #[arg(long, value_name = "ADDR", required_unless_present = "config")]
    pub upstream: Option<String>,
    /// Where clients connect, in the same forms
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:6432")]
    pub listen: String,
    /// Serve a status page, /metrics, /statements and /health over HTTP
    #[arg(long, value_name = "ADDR")]
    pub metrics: Option<String>,
    /// Read further options from this TOML file
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Check the options and the files that they name, and exit
    #[arg(long)]
    pub check: bool,
    /// Send everything unchanged, and report what would have been prepared
    #[arg(long)]
    pub observe: bool,
    /// A file of fingerprints never to prepare, one on each line
    #[arg(long, value_name = "FILE")]
    pub forbid: Option<PathBuf>,
    /// The most clients at once [default: 10000, or as many as descriptors allow]
    #[arg(long, value_name = "N")]
    pub max_clients: Option<NonZeroU32>,
    /// The threads that relay queries [default: one for each core, up to 16]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroU16>,
    /// Let clients from other machines in when the server asks for no password
    #[arg(long)]
    pub trust_remote_clients: bool,
    /// The least severe lines to log
    #[arg(long, value_enum, value_name = "LEVEL", default_value = "info")]
    pub log_level: LogLevel,
    /// The form of each line of the log
    #[arg(long, value_enum, value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
    #[command(flatten)]
    keepalive: Keepalive,
    #[command(flatten)]
    pub tls: TlsOptions,
    #[command(flatten)]
    tuning: Tuning,
}

/// Whether the file may hold the option.
pub fn is_setting(option: &Arg) -> bool {
    !matches!(option.get_long(), None | Some("config" | "check"))
}

fn with_variable(option: Arg) -> Arg {
    if option.get_id() == "check" {
        return option;
    }
    let name = format!("PG_PARAMETERIZE_{}", option.get_id().as_str().to_uppercase());
    let option = option.env(name).hide_env(true);
    if option.get_action().takes_values() {
        option
    } else {
        option.value_parser(BoolishValueParser::new())
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogLevel {
    Error,
    Warn,
    Info,
    Debug,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

/// The ranges are those that Linux takes.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "TCP keepalives, on both sides")]
struct Keepalive {
    /// The silence after which the other end is probed
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    #[arg(value_parser = value_parser!(u64).range(1..=32_767))]
    tcp_keepalive_idle: u64,
    /// The time between probes
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    #[arg(value_parser = value_parser!(u64).range(1..=32_767))]
    tcp_keepalive_interval: u64,
    /// The unanswered probes after which the connection is closed
    #[arg(long, value_name = "N", default_value_t = 6)]
    #[arg(value_parser = value_parser!(u32).range(1..=127))]
    tcp_keepalive_count: u32,
}

/// Which of these need each other is checked when they are loaded, since one may be a flag and the
/// other in the file.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "TLS")]
pub struct TlsOptions {
    /// The certificate chain to show to clients, as PEM
    #[arg(long, value_name = "FILE")]
    pub tls_cert: Option<PathBuf>,
    /// Its private key, as PEM with no passphrase
    #[arg(long, value_name = "FILE")]
    pub tls_key: Option<PathBuf>,
    /// Refuse TCP clients that do not use TLS
    #[arg(long)]
    pub require_tls: bool,
    /// Whether to use TLS to the server
    #[arg(long, value_enum, value_name = "MODE", default_value = "disable")]
    pub upstream_tls: UpstreamTls,
    /// The authorities to trust, as PEM [default: the system's]
    #[arg(long, value_name = "FILE")]
    pub upstream_ca: Option<PathBuf>,
    /// The client certificate chain to show to the server, as PEM
    #[arg(long, value_name = "FILE")]
    pub upstream_cert: Option<PathBuf>,
    /// Its private key, as PEM with no passphrase
    #[arg(long, value_name = "FILE")]
    pub upstream_key: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum UpstreamTls {
    /// Do not encrypt
    Disable,
    /// Encrypt, and accept any certificate
    Require,
    /// Encrypt, and check the certificate's authority
    VerifyCa,
    /// Encrypt, and check the certificate's authority and host name
    VerifyFull,
}

/// The library's settings. One that is not given keeps the library's default.
#[derive(Clone, clap::Args)]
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
    /// Prepare whatever is safe as soon as it repeats, even where that does not pay; for tests
    #[arg(long)]
    eager: bool,
    /// The first run of a statement that may be a prepared one [default: 5]
    #[arg(long, value_name = "RUNS")]
    hot_after: Option<u32>,
    /// The age at which a statement is prepared afresh, even if nothing has changed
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
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=1_000_000))]
    max_shapes: Option<u32>,
    /// The most memory for those shapes [default: 33554432]
    #[arg(long, value_name = "BYTES")]
    max_shape_bytes: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Literals {
    /// Those that have shown several values
    Varying,
    /// All that are safe to lift
    All,
}

impl Options {
    /// The options that differ from those at the start, and that a running proxy cannot change.
    pub fn needs_restart(&self, first: &Options) -> impl Iterator<Item = &'static str> {
        let changes = [
            ("listen", self.listen != first.listen),
            ("metrics", self.metrics != first.metrics),
            ("threads", self.threads != first.threads),
            ("log-format", self.log_format != first.log_format),
            ("literals", self.tuning.literals != first.tuning.literals),
            ("drop-comments", self.tuning.drop_comments != first.tuning.drop_comments),
            ("max-shapes", self.tuning.max_shapes != first.tuning.max_shapes),
            ("max-shape-bytes", self.tuning.max_shape_bytes != first.tuning.max_shape_bytes),
        ];
        changes.into_iter().filter_map(|(key, has_changed)| has_changed.then_some(key))
    }

    pub fn keepalive(&self) -> TcpKeepalive {
        TcpKeepalive::new()
            .with_time(Duration::from_secs(self.keepalive.tcp_keepalive_idle))
            .with_interval(Duration::from_secs(self.keepalive.tcp_keepalive_interval))
            .with_retries(self.keepalive.tcp_keepalive_count)
    }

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
        let mut config = RelayConfig::default()
            .capacity(tuning.statement_cache_capacity)
            .observe(self.observe)
            .eager(tuning.eager);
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
