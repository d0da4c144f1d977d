//! Settings, which C gives as text so that a new one does not change the binary interface.

use std::ffi::c_char;

use pg_parameterize::{Fingerprint, Literals, RelayConfig, RewriterConfig};

use crate::arguments;
use crate::error::Failure;

pub(crate) fn rewriter_setting(
    config: RewriterConfig,
    name: &str,
    value: &str,
) -> Result<RewriterConfig, &'static str> {
    Ok(match (name, value) {
        ("literals", "varying") => config.literals(Literals::Varying),
        ("literals", "all") => config.literals(Literals::All),
        ("literals", _) => return Err("the value must be `varying` or `all`"),
        ("drop_comments", _) => config.drop_comments(switch(value)?),
        ("skip_first_sight", _) => config.skip_first_sight(switch(value)?),
        ("max_shapes", _) => match number(value)? {
            // The cache reserves room for its shapes when it is made.
            shapes @ ..=1_000_000 => config.max_shapes(shapes),
            _ => return Err("the value must be at most 1000000"),
        },
        ("max_bytes", _) => config.max_bytes(number(value)?),
        _ => return Err("a rewriter has no such setting"),
    })
}

pub(crate) fn group_setting(
    config: RelayConfig,
    name: &str,
    value: &str,
) -> Result<RelayConfig, &'static str> {
    Ok(match name {
        "capacity" => config.capacity(number(value)?),
        "max_server_bytes" => config.max_server_bytes(number(value)?),
        "max_query_bytes" => config.max_query_bytes(number(value)?),
        "observe" => config.observe(switch(value)?),
        "eager" => config.eager(switch(value)?),
        "forbid" => config
            .forbid(value.split_terminator(',').map(fingerprint).collect::<Result<Vec<_>, _>>()?),
        _ => return Err("a group has no such setting"),
    })
}

/// Applies each `name=value` to the default. `settings` must be NULL or a valid C string.
pub(crate) unsafe fn read<Config: Default>(
    settings: *const c_char,
    apply: fn(Config, &str, &str) -> Result<Config, &'static str>,
) -> Result<Config, Failure> {
    if settings.is_null() {
        return Ok(Config::default());
    }
    // SAFETY: passed on from the caller.
    let settings = unsafe { arguments::string(settings, "settings") }?;
    settings.split_whitespace().try_fold(Config::default(), |config, setting| {
        let pair = setting.split_once('=').ok_or("write it as name=value");
        pair.and_then(|(name, value)| apply(config, name, value))
            .map_err(|problem| Failure::argument(format!("bad setting `{setting}`: {problem}")))
    })
}

fn switch(value: &str) -> Result<bool, &'static str> {
    match value {
        "on" => Ok(true),
        "off" => Ok(false),
        _ => Err("the value must be `on` or `off`"),
    }
}

fn number(value: &str) -> Result<usize, &'static str> {
    let number =
        value.parse::<u32>().map_err(|_| "the value must be a number from 0 to 4294967295");
    Ok(number? as usize)
}

fn fingerprint(digits: &str) -> Result<Fingerprint, &'static str> {
    let value = u64::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 16);
    value.map(Fingerprint::from).ok_or("each fingerprint must be 16 hexadecimal digits")
}
