//! All that SIGHUP can replace: the options, and the contents of the files that they name.

use std::io;
use std::sync::Arc;

use pg_parameterize::{Fingerprint, RelayConfig};
use tracing::{error, info, warn};

use super::options::Options;
use super::tls::Identity;
use super::upstream::Upstream;
use super::{Shared, config, files};

/// A connection logs in with the settings that it found when it arrived.
pub struct Settings {
    pub options: Options,
    /// `None` if the proxy has no certificate.
    pub identity: Option<Identity>,
    pub upstream: Arc<Upstream>,
    forbidden: Vec<Fingerprint>,
}

impl Settings {
    pub fn load(options: Options) -> io::Result<Settings> {
        Ok(Settings {
            upstream: Arc::new(Upstream::new(&options)?),
            identity: Identity::load(&options.tls)?,
            forbidden: forbidden(&options)?,
            options,
        })
    }

    pub fn relay_config(&self) -> RelayConfig {
        self.options.relay_config().forbid(self.forbidden.iter().copied())
    }
}

fn forbidden(options: &Options) -> io::Result<Vec<Fingerprint>> {
    options.forbid.as_deref().map_or(Ok(Vec::new()), files::fingerprints)
}

pub fn warn_of_overridden(keys: &[String]) {
    for key in keys {
        warn!("{key} in the --config file has no effect, since a flag or a variable sets it");
    }
}

/// Rereads every file. A bad one changes nothing, and does not hold up the others.
pub fn reload(shared: &Shared) {
    let earlier = shared.settings();
    let mut attempt = Attempt::default();
    let options = match attempt.ok(config::read(&earlier.options)) {
        Some(configured) => {
            warn_of_overridden(&configured.overridden);
            configured.options
        }
        None => earlier.options.clone(),
    };
    for key in options.needs_restart(&shared.first_options) {
        warn!("{key} has changed, and takes effect only after a restart");
    }
    let upstream = attempt.ok(Upstream::new(&options)).map(Arc::new);
    let identity = attempt.ok(Identity::load(&options.tls));
    let forbidden = attempt.ok(forbidden(&options));
    attempt.ok(shared.admission.set_max_clients(options.max_clients));
    let settings = Settings {
        options,
        identity: identity.unwrap_or_else(|| earlier.identity.clone()),
        upstream: upstream.unwrap_or_else(|| earlier.upstream.clone()),
        forbidden: forbidden.unwrap_or_else(|| earlier.forbidden.clone()),
    };
    shared.group.reconfigure(settings.relay_config());
    shared.log.set_level(settings.options.log_level);
    shared.settings.send_replace(Arc::new(settings));

    if attempt.errors.is_empty() {
        info!("reloaded");
    }
    for error in attempt.errors {
        error!("cannot reload, so the earlier contents still apply: {error}");
    }
}

#[derive(Default)]
struct Attempt {
    errors: Vec<io::Error>,
}

impl Attempt {
    fn ok<T>(&mut self, outcome: io::Result<T>) -> Option<T> {
        outcome.map_err(|error| self.errors.push(error)).ok()
    }
}
