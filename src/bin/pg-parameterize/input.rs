//! Opens the input, and reads it as text with any kind of line end.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::args::Input;

/// What ended a [`Chunk`].
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// The line goes on. The semicolon is the last character of the chunk.
    Semicolon,
    /// An LF with no CR before it, which is not part of the chunk.
    LineFeed,
    /// A CR and an LF, which are not part of the chunk.
    CrLf,
    /// A CR with no LF after it, which is not part of the chunk.
    CarriageReturn,
    EndOfInput,
}

/// It is called before each read that may block.
pub type BeforeWaiting<'a> = &'a mut dyn FnMut() -> io::Result<()>;

/// How far to read.
#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    LineEnd,
    /// A statement may change the encoding of the rest of its line.
    SemicolonOrLineEnd,
}

/// A line, or a part of one.
pub struct Chunk {
    pub text: String,
    pub ending: Ending,
    /// The encoding in which some of its bytes were invalid. The text has U+FFFD in their place.
    pub invalid_in: Option<&'static Encoding>,
}

/// The file, argument or standard input.
pub struct Source {
    /// What messages call it.
    pub name: String,
    /// The encoding that a byte order mark or `--encoding` gave. `bytes` is then UTF-8.
    stated: Option<&'static Encoding>,
    bytes: BufReader<Box<dyn Read>>,
}

impl Source {
    pub fn open(input: &Input) -> io::Result<Source> {
        let path_argument = input.sql.as_deref().filter(|text| is_path(text)).map(Path::new);
        match (input.file.as_deref().or(path_argument), &input.sql) {
            (Some(path), _) if path != Path::new("-") => {
                let name = path.display().to_string();
                let named = |error: io::Error| {
                    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
                };
                let file = File::open(path).map_err(named)?;
                Source::new(name, file, input.encoding).map_err(named)
            }
            (None, Some(sql)) => {
                Source::new("<argument>".to_owned(), Cursor::new(sql.clone()), Some(UTF_8))
            }
            _ => Source::new("<stdin>".to_owned(), io::stdin(), input.encoding),
        }
    }

    fn new(
        name: String,
        mut reader: impl Read + 'static,
        option: Option<&'static Encoding>,
    ) -> io::Result<Source> {
        let mut start = Vec::new();
        reader.by_ref().take(3).read_to_end(&mut start)?;
        let stated = Encoding::for_bom(&start).map(|(encoding, _)| encoding).or(option);
        // UTF-8 passes through unchanged, so that `read` can tell where it is invalid.
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(stated.filter(|&encoding| encoding != UTF_8))
            .utf8_passthru(true)
            .strip_bom(true)
            .build(Cursor::new(start).chain(reader));
        let bytes = BufReader::with_capacity(64 << 10, Box::new(decoded) as Box<dyn Read>);
        Ok(Source { name, stated, bytes })
    }

    /// The encoding, if it is settled so that a script's `client_encoding` does not apply.
    pub fn stated_encoding(&self) -> Option<&'static Encoding> {
        self.stated
    }

    /// Reads the next chunk, in the encoding `declared` unless another was stated.
    pub fn read(
        &mut self,
        until: Until,
        declared: &'static Encoding,
        before_waiting: BeforeWaiting<'_>,
    ) -> io::Result<Chunk> {
        let mut bytes = Vec::new();
        let ending = self.read_bytes(until, &mut bytes, before_waiting)?;
        let encoding = if self.stated.is_some() { UTF_8 } else { declared };
        let (text, had_errors) = encoding.decode_without_bom_handling(&bytes);
        let original = self.stated.unwrap_or(declared);
        // The converting reader leaves no other trace of invalid bytes.
        let was_replaced = original != encoding && text.contains(char::REPLACEMENT_CHARACTER);
        let invalid_in = (had_errors || was_replaced).then_some(original);
        Ok(Chunk { text: text.into_owned(), ending, invalid_in })
    }

    /// No encoding that a script can declare uses CR, LF or `;` within another character.
    fn read_bytes(
        &mut self,
        until: Until,
        out: &mut Vec<u8>,
        before_waiting: BeforeWaiting<'_>,
    ) -> io::Result<Ending> {
        let stops_at_semicolon = until == Until::SemicolonOrLineEnd;
        let is_stop =
            |&byte: &u8| byte == b'\n' || byte == b'\r' || byte == b';' && stops_at_semicolon;
        let stop = loop {
            let available = self.available(before_waiting)?;
            if available.is_empty() {
                return Ok(Ending::EndOfInput);
            }
            let length = available.iter().position(is_stop).unwrap_or(available.len());
            let stop = available.get(length).copied();
            out.extend_from_slice(&available[..length]);
            self.bytes.consume(length);
            if let Some(stop) = stop {
                self.bytes.consume(1);
                break stop;
            }
        };
        match stop {
            b';' => {
                out.push(stop);
                Ok(Ending::Semicolon)
            }
            b'\n' => Ok(Ending::LineFeed),
            _ if self.available(before_waiting)?.starts_with(b"\n") => {
                self.bytes.consume(1);
                Ok(Ending::CrLf)
            }
            _ => Ok(Ending::CarriageReturn),
        }
    }

    fn available(&mut self, before_waiting: BeforeWaiting<'_>) -> io::Result<&[u8]> {
        if self.bytes.buffer().is_empty() {
            before_waiting()?;
        }
        self.bytes.fill_buf()
    }
}

fn is_path(argument: &str) -> bool {
    let looks_like_one = argument.ends_with(".sql") && !argument.contains(char::is_whitespace);
    argument == "-" || looks_like_one || Path::new(argument).exists()
}

/// The message for text that is not valid in this encoding.
pub fn invalid_text(encoding: &'static Encoding) -> String {
    format!(
        "the text is not valid {}; name the file's encoding with --encoding, \
         as in --encoding windows-1252",
        encoding.name()
    )
}

/// The message for a NUL, which is how UTF-16 with no byte order mark shows.
pub const NUL_IN_TEXT: &str =
    "the text holds a NUL byte; if the file is UTF-16, pass --encoding utf-16le or utf-16be";

/// The encoding with this name in PostgreSQL, or with this label in the WHATWG Encoding Standard.
pub fn encoding_named(name: &str) -> Option<&'static Encoding> {
    let bare = name.replace(['-', '_'], "").to_ascii_lowercase();
    let label = match bare.as_str() {
        // With SQL_ASCII the server takes the bytes as they are.
        "unicode" | "sqlascii" => "utf-8",
        "latin7" => "iso-8859-13",
        "latin8" => "iso-8859-14",
        "latin9" => "iso-8859-15",
        "latin10" => "iso-8859-16",
        "koi8r" => "koi8-r",
        "koi8u" => "koi8-u",
        "win866" => "ibm866",
        "euccn" => "gbk",
        "eucjp" => "euc-jp",
        "euckr" | "uhc" => "euc-kr",
        _ => match bare.strip_prefix("windows").or(bare.strip_prefix("win")) {
            Some(code_page) => &format!("windows-{code_page}"),
            None => &bare,
        },
    };
    let find = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
    find(label).or_else(|| find(name))
}
