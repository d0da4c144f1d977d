//! Reads the files that the options name.

use std::fmt::Display;
use std::fs;
use std::io;
use std::path::Path;

use encoding_rs::UTF_8;
use pg_parameterize::Fingerprint;

/// An error that names its file.
pub fn error_in(path: &Path, problem: impl Display) -> io::Error {
    io::Error::other(format!("{}: {problem}", path.display()))
}

/// The file's text, with LF for each line end. It is UTF-8 unless a byte order mark says otherwise.
pub fn text(path: &Path) -> io::Result<String> {
    // A pipe or a device could not be read again, and might never end.
    if !fs::metadata(path).map_err(|error| error_in(path, error))?.is_file() {
        return Err(error_in(path, "it is not a regular file"));
    }
    let bytes = fs::read(path).map_err(|error| error_in(path, error))?;
    let (text, _, _) = UTF_8.decode(&bytes);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// One fingerprint on each line. `#` or `--` starts a comment.
pub fn fingerprints(path: &Path) -> io::Result<Vec<Fingerprint>> {
    let mut fingerprints = Vec::new();
    for (index, line) in text(path)?.lines().enumerate() {
        let end = [line.find('#'), line.find("--")].into_iter().flatten().min();
        let word = line[..end.unwrap_or(line.len())].trim();
        if word.is_empty() {
            continue;
        }
        match u64::from_str_radix(word, 16) {
            Ok(value) if word.len() == 16 && !word.starts_with('+') => {
                fingerprints.push(Fingerprint::from(value));
            }
            // The line is not repeated, since it may be SQL with values.
            _ => {
                let problem = format!(
                    "line {} is not a fingerprint, which is 16 hexadecimal digits as \
                     `pg-parameterize fingerprint` prints them",
                    index + 1
                );
                return Err(error_in(path, problem));
            }
        }
    }
    Ok(fingerprints)
}
