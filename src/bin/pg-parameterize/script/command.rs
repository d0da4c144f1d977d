//! Reads one of psql's backslash commands: its name, its arguments and where it ends.

/// The commands of psql 15 to 18, apart from `\copy` and the listings.
const COMMANDS: &str = "! ? a bind bind_named C c cd close_prepared connect conninfo copyright \
    crosstabview e echo edit ef elif else encoding endif endpipeline errverbose ev f flush \
    flushrequest g gdesc getenv getresults gexec gset gx H h help html i if include \
    include_relative ir lo_export lo_import lo_unlink o out p parse password print prompt pset q \
    qecho quit r reset restrict s sendpipeline set setenv sf sf+ startpipeline sv sv+ \
    syncpipeline T t timing unrestrict unset w warn watch write x";

/// The commands that take the rest of the line as it is.
const WHOLE_LINE: &str = "! ef ev h help sf sf+ sv sv+";

pub struct Command<'a> {
    pub name: &'a str,
    /// They have no single quotes around them.
    pub arguments: Vec<&'a str>,
    /// The number of bytes that it takes, with the `\\` that may close it.
    pub length: usize,
}

/// Reads the command at the start of `line`, which runs from just after a backslash to the end of
/// the line. An error says why the whole line is refused.
pub fn read(line: &str) -> Result<Command<'_>, &'static str> {
    let name_length = line.find(|c| is_space(c) || c == '\\').unwrap_or(line.len());
    let (name, mut rest) = line.split_at(name_length);
    let mut command = Command { name, arguments: Vec::new(), length: line.len() };
    if name.eq_ignore_ascii_case("copy") {
        return Ok(Command { name: "copy", ..command });
    }
    if !is_among(name, COMMANDS) && !is_listing(name) {
        return Err("psql has no such backslash command, and skips the rest of its line");
    }
    if is_among(name, WHOLE_LINE) {
        return Ok(command);
    }
    // The arguments end at a backslash outside quotes, or with the line.
    loop {
        rest = rest.trim_start_matches(is_space);
        if rest.is_empty() || rest.starts_with('\\') {
            command.length -= rest.strip_prefix("\\\\").unwrap_or(rest).len();
            return Ok(command);
        }
        let Some(length) = word_length(rest) else { break };
        command.arguments.push(rest[..length].trim_matches('\''));
        rest = &rest[length..];
    }
    // An open quote only matters if it takes in what looks like SQL or another command.
    if rest.contains([';', '\\']) {
        return Err(
            "a quote in this backslash command is not closed, and takes the rest of its line",
        );
    }
    Ok(command)
}

/// Whether this is `\l`, `\z`, `\lo_list` or one of the `\d` family, with any modifiers.
fn is_listing(name: &str) -> bool {
    let stem = name.trim_end_matches(['+', 'x', 'S']);
    let describes = stem.starts_with('d') && stem.bytes().all(|byte| byte.is_ascii_alphabetic());
    describes || is_among(stem, "l list lo_list z")
}

/// The length of the argument at the start of `text`, or `None` if a quote in it is not closed.
fn word_length(text: &str) -> Option<usize> {
    let mut open_quote = None;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match (open_quote, character) {
            (None, '\'' | '"' | '`') => open_quote = Some(character),
            (None, _) if character == '\\' || is_space(character) => return Some(at),
            (Some('\''), '\\') => _ = characters.next(),
            (Some(quote), _) if character == quote => open_quote = None,
            _ => {}
        }
    }
    open_quote.is_none().then_some(text.len())
}

fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t'..='\r')
}

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}
