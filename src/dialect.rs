//! The server settings that change how text is read.

use crate::ParseMode;

/// The server settings that change how SQL text is read.
///
/// The default is right for any server from 15 to 18 that uses UTF-8 and standard-conforming
/// strings. Telling it the version lets more spellings become parameters.
///
/// ```
/// use pg_parameterize::{Dialect, Parser};
///
/// let mut dialect = Dialect::default();
/// dialect.set_parameter("server_version", "18.6");
/// let statement = Parser::new().dialect(dialect).parameterize("SELECT 0x1F")?;
/// assert_eq!(statement.params().iter().next().unwrap().value(), "31");
/// # Ok::<(), pg_parameterize::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    version: u8,
    pub(crate) standard_strings: bool,
    pub(crate) utf8_client: bool,
    pub(crate) utf8_server: bool,
    /// What the text is. It is `Statements` except within a call of `Parser::parse_as`.
    pub(crate) mode: ParseMode,
}

impl Default for Dialect {
    fn default() -> Dialect {
        Dialect {
            version: Dialect::OLDEST,
            standard_strings: true,
            utf8_client: true,
            utf8_server: true,
            mode: ParseMode::Statements,
        }
    }
}

impl Dialect {
    const OLDEST: u8 = 15;
    const NEWEST: u8 = 18;

    /// Sets the server's major version, such as 18. Statements for a server before 15 or after 18
    /// are skipped.
    #[must_use]
    pub fn server_version(self, major: u32) -> Dialect {
        Dialect { version: u8::try_from(major).unwrap_or(u8::MAX), ..self }
    }

    /// Sets `standard_conforming_strings`.
    #[must_use]
    pub fn standard_conforming_strings(self, on: bool) -> Dialect {
        Dialect { standard_strings: on, ..self }
    }

    /// Takes in one ParameterStatus message. Settings that do not affect reading are ignored.
    pub fn set_parameter(&mut self, name: &str, value: &str) {
        let is_utf8 = || {
            ["UTF8", "UTF-8", "UNICODE"].iter().any(|spelling| value.eq_ignore_ascii_case(spelling))
        };
        match name {
            "server_version" => {
                let major = value
                    .split(|c: char| !c.is_ascii_digit())
                    .next()
                    .and_then(|digits| digits.parse().ok());
                *self = self.server_version(major.unwrap_or(Dialect::OLDEST.into()));
            }
            "standard_conforming_strings" => self.standard_strings = value == "on",
            "client_encoding" => self.utf8_client = is_utf8(),
            "server_encoding" => self.utf8_server = is_utf8(),
            _ => {}
        }
    }

    /// Whether the rules for rewriting are known to hold on this version.
    pub(crate) fn has_known_version(self) -> bool {
        (Dialect::OLDEST..=Dialect::NEWEST).contains(&self.version)
    }

    /// Whether a statement rewritten for this dialect is right for a server that has the other.
    pub(crate) fn suits(self, server: Dialect) -> bool {
        server.has_known_version()
            && self.version <= server.version
            && server == Dialect { version: server.version, ..self }
    }

    /// A number that differs for each dialect.
    pub(crate) fn as_number(self) -> u32 {
        let flags = [self.standard_strings, self.utf8_client, self.utf8_server].map(u8::from);
        u32::from_le_bytes([self.version, flags[0], flags[1], flags[2]])
    }

    /// `0x1F`, `0o17`, `0b1` and `1_000`.
    pub(crate) fn has_modern_numbers(self) -> bool {
        self.version >= 16
    }
}
