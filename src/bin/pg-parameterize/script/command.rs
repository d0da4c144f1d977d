//! Reads one of psql's backslash commands: where it ends, and what it means for the SQL around it.

/// What a command does, as far as that changes which statements run or how they are read.
pub enum Action<'a> {
    /// It does not bear on the SQL.
    Nothing,
    /// Ends the statement before it, as a semicolon does.
    Send,
    /// `\gset` also makes a variable of each column.
    SendAndStore {
        prefix: &'a str,
    },
    /// `\r` forgets the text that has not been sent.
    Reset,
    Quit,
    Connect,
    /// `\copy`, which is given whole and without its backslash.
    Copy(&'a str),
    SetEncoding(&'a str),
    SetVariable(&'a str),
    UnsetVariable(&'a str),
    If,
    Else,
    EndIf,
    /// We cannot tell what psql would run. This says why.
    Refuse(String),
}

/// The commands that take the rest of the line as it is.
const WHOLE_LINE: &str = "! ef ev h help sf sf+ sv sv+";

/// The commands of psql 15 to 18 that do not bear on the SQL, apart from the listings.
const HARMLESS: &str = "! ? a bind bind_named C cd close_prepared conninfo copyright echo \
    endpipeline errverbose f flush flushrequest getresults H h help html lo_export lo_import \
    lo_unlink o out p password print pset qecho restrict s setenv sf sf+ startpipeline sv sv+ \
    syncpipeline T t timing unrestrict w warn write x";

/// Reads the command at the start of `line`, which runs from just after a backslash to the end of
/// the line. Also returns the number of bytes that it takes, with the `\\` that may close it.
pub fn read(line: &str) -> (Action<'_>, usize) {
    let name_length = line.find(|c| is_space(c) || c == '\\').unwrap_or(line.len());
    let (name, rest) = line.split_at(name_length);
    if name.eq_ignore_ascii_case("copy") {
        return (Action::Copy(line), line.len());
    }
    let arguments = if is_among(name, WHOLE_LINE) {
        Arguments { words: Vec::new(), length: rest.len(), hides_sql: false }
    } else {
        Arguments::read(rest)
    };
    let Some(action) = action_of(name, &arguments.words) else {
        let why = "psql has no such backslash command, and skips the rest of its line";
        return (Action::Refuse(why.to_owned()), line.len());
    };
    if arguments.hides_sql {
        let why = "a quote in this backslash command is not closed, and takes the rest of its line";
        return (Action::Refuse(why.to_owned()), line.len());
    }
    (action, name_length + arguments.length)
}

/// `None` if psql has no such command.
fn action_of<'a>(name: &str, words: &[&'a str]) -> Option<Action<'a>> {
    let first = words.first().copied();
    Some(match name {
        "g" | "gx" | "gexec" | "gdesc" | "crosstabview" | "watch" | "parse" | "sendpipeline" => {
            Action::Send
        }
        "gset" => Action::SendAndStore { prefix: first.unwrap_or_default() },
        "r" | "reset" => Action::Reset,
        "q" | "quit" => Action::Quit,
        "c" | "connect" => Action::Connect,
        "encoding" => first.map_or(Action::Nothing, Action::SetEncoding),
        "set" | "getenv" => first.map_or(Action::Nothing, Action::SetVariable),
        "prompt" => words.last().copied().map_or(Action::Nothing, Action::SetVariable),
        "unset" => first.map_or(Action::Nothing, Action::UnsetVariable),
        "if" => Action::If,
        "elif" | "else" => Action::Else,
        "endif" => Action::EndIf,
        "i" | "ir" | "include" | "include_relative" => Action::Refuse(format!(
            "psql's \\{name} includes another file, which is not read; pass that file separately"
        )),
        "e" | "edit" | "ef" | "ev" => {
            Action::Refuse(format!("psql's \\{name} takes SQL from an editor, which is not run"))
        }
        _ if is_among(name, HARMLESS) || is_listing(name) => Action::Nothing,
        _ => return None,
    })
}

/// Whether this is `\l`, `\z`, `\lo_list` or one of the `\d` family, with any modifiers.
fn is_listing(name: &str) -> bool {
    let stem = name.trim_end_matches(['+', 'x', 'S']);
    let describes = stem.starts_with('d') && stem.bytes().all(|byte| byte.is_ascii_alphabetic());
    describes || is_among(stem, "l list lo_list z")
}

struct Arguments<'a> {
    /// Without their single quotes.
    words: Vec<&'a str>,
    length: usize,
    /// An open quote takes in what looks like SQL or another command.
    hides_sql: bool,
}

impl<'a> Arguments<'a> {
    /// The arguments end at a backslash outside quotes, or with the line.
    fn read(text: &'a str) -> Arguments<'a> {
        let mut words = Vec::new();
        let mut rest = text;
        loop {
            rest = rest.trim_start_matches(is_space);
            if rest.is_empty() {
                return Arguments { words, length: text.len(), hides_sql: false };
            }
            if rest.starts_with('\\') {
                let after = rest.strip_prefix("\\\\").unwrap_or(rest);
                return Arguments { words, length: text.len() - after.len(), hides_sql: false };
            }
            let Some(length) = word_length(rest) else {
                let hides_sql = rest.contains([';', '\\']);
                return Arguments { words, length: text.len(), hides_sql };
            };
            words.push(rest[..length].trim_matches('\''));
            rest = &rest[length..];
        }
    }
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
