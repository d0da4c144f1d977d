//! Our lexer as the grammar's source of tokens, in place of PostgreSQL's scanner.
//!
//! It gives exactly the scanner's tokens, values and locations, or else it declines. It declines
//! whatever the scanner could reject, and a few rare spellings such as `U&'…'` and `0x1F`.

use std::ffi::c_int;
use std::{mem, slice};

use super::keywords::{KEYWORDS, Keywords};
use super::{Arena, sys};
use crate::Dialect;
use crate::lex::window::{WIDTH, Window};
use crate::lex::{
    self, Class, Lexeme, Tokens, byte_at, is_operator_byte, is_space, is_word_byte, is_word_start,
    quick,
};

pub(super) const END: u32 = 0;
/// The grammar has no token with this code, so it stops with a syntax error.
pub(super) const DECLINED: u32 = 1;

/// PostgreSQL cuts a longer name short.
const LONGEST_NAME: usize = 63;
/// The most that is taken from the arena at once for short strings. It stays a small chunk there.
const ROOM: usize = 1000;

/// Mirrors `Token` in the shim. As a pair of words, it is returned in registers.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Token {
    /// The location is in the high half, and the grammar's code for the token in the low half.
    pub location_and_code: u64,
    /// An integer, or the address of a NUL-terminated string.
    pub value: usize,
}

impl Token {
    #[inline(always)]
    fn new(code: u32, start: usize, value: usize) -> Token {
        Token { location_and_code: (start as u64) << 32 | u64::from(code), value }
    }

    #[inline(always)]
    fn bare(code: u32, start: usize) -> Token {
        Token::new(code, start, 0)
    }

    #[inline(always)]
    fn text(code: u32, start: usize, text: *const u8) -> Token {
        Token::new(code, start, text.expose_provenance())
    }

    #[inline(always)]
    fn number(code: u32, start: usize, number: c_int) -> Token {
        Token::new(code, start, number as usize)
    }
}

pub(super) struct Lexer<'a> {
    /// It holds no NUL, so a NUL stands for its end.
    sql: &'a str,
    /// The end of the last token.
    at: usize,
    dialect: Dialect,
    keywords: &'static Keywords,
    arena: &'a Arena,
    /// Unused memory of the arena, for the tokens' strings.
    room: &'a mut [u8],
}

impl<'a> Lexer<'a> {
    pub fn new(sql: &'a str, dialect: Dialect, arena: &'a Arena) -> Lexer<'a> {
        Lexer { sql, at: 0, dialect, keywords: &KEYWORDS, arena, room: &mut [] }
    }

    /// Each kind of token has a function of its own, so that this one has no registers to save.
    #[inline(always)]
    pub fn next_token(&mut self) -> Token {
        let text = self.sql.as_bytes();
        let mut start = self.at;
        loop {
            let Some(&first) = text.get(start) else { return Token::bare(END, start) };
            return match first {
                _ if is_space(first) => {
                    start += 1;
                    continue;
                }
                _ if is_word_start(first) => self.word(start),
                b',' | b'(' | b')' | b';' | b'[' | b']' => self.symbol(first.into(), start, 1),
                b'0'..=b'9' => self.integer(start),
                b'"' => self.quoted_name(start),
                b'\'' => self.string(start),
                b'.' | b':' => self.dot_or_colon(start),
                _ if is_operator_byte(first) => self.operator(start),
                _ => self.rare(start),
            };
        }
    }

    #[inline(always)]
    fn symbol(&mut self, code: u32, start: usize, length: usize) -> Token {
        self.at = start + length;
        Token::bare(code, start)
    }

    /// A keyword or an unquoted name.
    #[inline(never)]
    fn word(&mut self, start: usize) -> Token {
        let text = self.sql.as_bytes();
        let window = Window::at(text, start);
        let length = window.word_length();
        if length == WIDTH || (length == 1 && matches!(byte_at(text, start + 1), b'\'' | b'&')) {
            return self.long_word_or_prefix(start);
        }
        self.at = start + length;
        let folded = window.to_lowercase().truncate(length);
        match self.keywords.find(folded) {
            Some(keyword) => self.keyword(keyword.code, start, keyword.spelling.as_ptr().cast()),
            None => self.short_name(start, folded, length),
        }
    }

    #[inline(never)]
    fn long_word_or_prefix(&mut self, start: usize) -> Token {
        let text = self.sql.as_bytes();
        match text[start..] {
            [b'b' | b'B' | b'e' | b'E' | b'x' | b'X', b'\'', ..] => return self.rare(start),
            [b'n' | b'N', b'\'', ..] => {
                self.at = start + 1;
                return Token::text(sys::NCHAR, start, c"nchar".as_ptr().cast());
            }
            [b'u' | b'U', b'&', ..] => return Token::bare(DECLINED, start),
            _ => self.at = run_end(text, start, Window::word_length),
        }
        let word = &self.sql[start..self.at];
        let folded = Window::at(text, start).to_lowercase().truncate(word.len());
        match self.keywords.find(folded).filter(|keyword| keyword.is(word)) {
            Some(keyword) => self.keyword(keyword.code, start, keyword.spelling.as_ptr().cast()),
            None => self.long_name(start, cut_short(word)),
        }
    }

    #[inline(always)]
    fn keyword(&mut self, code: u32, start: usize, spelling: *const u8) -> Token {
        match code {
            sys::FORMAT | sys::NOT | sys::NULLS_P | sys::WITH | sys::WITHOUT => {
                self.look_ahead(code, start, spelling)
            }
            _ => Token::text(code, start, spelling),
        }
    }

    /// The grammar has a second code for each of these keywords, for when certain words follow.
    #[inline(never)]
    fn look_ahead(&self, code: u32, start: usize, spelling: *const u8) -> Token {
        let (second_code, followers): (u32, &[&str]) = match code {
            sys::FORMAT => (sys::FORMAT_LA, &["json"]),
            sys::NOT => (sys::NOT_LA, &["between", "in", "like", "ilike", "similar"]),
            sys::NULLS_P => (sys::NULLS_LA, &["first", "last"]),
            sys::WITH => (sys::WITH_LA, &["time", "ordinality"]),
            _ => (sys::WITHOUT_LA, &["time"]),
        };
        let text = self.sql.as_bytes();
        let next = Tokens::starting_at(text, self.at, self.dialect).without_comments().next();
        let is_followed = next.is_some_and(|next| next.is_any(text, followers));
        Token::text(if is_followed { second_code } else { code }, start, spelling)
    }

    #[inline(never)]
    fn quoted_name(&mut self, start: usize) -> Token {
        let text = self.sql.as_bytes();
        let end = run_end(text, start + 1, Window::quoted_length);
        let length = end - (start + 1);
        if length == 0 || byte_at(text, end) != b'"' || byte_at(text, end + 1) == b'"' {
            return self.rare(start);
        }
        self.at = end + 1;
        if length < WIDTH {
            return self.short_name(start, Window::at(text, start + 1).truncate(length), length);
        }
        self.store(sys::IDENT, start, cut_short(&self.sql[start + 1..end]))
    }

    #[inline(never)]
    fn integer(&mut self, start: usize) -> Token {
        let text = self.sql.as_bytes();
        let Some(end) = quick::integer_end(text, start) else { return self.rare(start) };
        self.at = end;
        Token::number(sys::ICONST, start, quick::integer_value(text, start, end - start) as c_int)
    }

    #[inline(never)]
    fn string(&mut self, start: usize) -> Token {
        let text = self.sql.as_bytes();
        let Some(end) = quick::plain_string_end(text, start) else { return self.rare(start) };
        self.at = end;
        self.store(sys::SCONST, start, &text[start + 1..end - 1])
    }

    #[inline(never)]
    fn dot_or_colon(&mut self, start: usize) -> Token {
        let text = self.sql.as_bytes();
        match [byte_at(text, start), byte_at(text, start + 1)] {
            [b'.', b'0'..=b'9'] => self.rare(start),
            [b'.', b'.'] => self.symbol(sys::DOT_DOT, start, 2),
            [b':', b':'] => self.symbol(sys::TYPECAST, start, 2),
            [b':', b'='] => self.symbol(sys::COLON_EQUALS, start, 2),
            [first, _] => self.symbol(first.into(), start, 1),
        }
    }

    /// An operator, or the token after a comment.
    #[inline(never)]
    fn operator(&mut self, start: usize) -> Token {
        let rest = &self.sql.as_bytes()[start..];
        let length = match rest {
            [b'-', b'-', ..] | [b'/', b'*', ..] => return self.after_comments(start),
            _ if !is_operator_byte(byte_at(rest, 1)) => Some(1),
            _ => lex::operator_length(rest),
        };
        let Some(length) = length else { return Token::bare(DECLINED, start) };
        let code = match &rest[..length] {
            &[sign @ (b'+' | b'-' | b'*' | b'/' | b'%' | b'^' | b'<' | b'>' | b'=')] => sign.into(),
            b"<=" => sys::LESS_EQUALS,
            b">=" => sys::GREATER_EQUALS,
            b"<>" | b"!=" => sys::NOT_EQUALS,
            b"=>" => sys::EQUALS_GREATER,
            name => {
                self.at = start + length;
                return self.store(sys::Op, start, name);
            }
        };
        self.symbol(code, start, length)
    }

    /// It passes all the comments in a row, so it recurses only once.
    #[inline(never)]
    fn after_comments(&mut self, start: usize) -> Token {
        let text = self.sql.as_bytes();
        self.at = start;
        loop {
            match lex::comment_end(text, self.at) {
                Some(Ok(end)) => self.at = end,
                Some(Err(_)) => return Token::bare(DECLINED, start),
                None if is_space(byte_at(text, self.at)) => self.at += 1,
                None => return self.next_token(),
            }
        }
    }

    /// Reads what the shortcuts above have left, with the general lexer.
    #[inline(never)]
    fn rare(&mut self, start: usize) -> Token {
        self.read_in_full(start).unwrap_or(Token::bare(DECLINED, start))
    }

    fn read_in_full(&mut self, start: usize) -> Option<Token> {
        let text = self.sql.as_bytes();
        let token = Tokens::starting_at(text, start, self.dialect).next();
        let token = token.filter(|token| !token.is_broken)?;
        let spelling = &self.sql[token.span()];
        self.at = token.end;
        Some(match token.kind {
            Lexeme::Param | Lexeme::Literal(Class::Number)
                if is_word_byte(byte_at(text, token.end)) =>
            {
                return None;
            }
            Lexeme::Param => Token::number(sys::PARAM, start, spelling[1..].parse().ok()?),
            Lexeme::Literal(Class::Number) => match spelling.parse() {
                Ok(number) => Token::number(sys::ICONST, start, number),
                Err(_) if spelling.bytes().all(is_plain_number_byte) => {
                    self.store(sys::FCONST, start, spelling.as_bytes())
                }
                Err(_) => return None,
            },
            Lexeme::Literal(class) => {
                let mut buffer = String::new();
                let decoded =
                    lex::decode(self.sql, token.span(), class, false, self.dialect, &mut buffer)?;
                let value = decoded.text.get(self.sql, &buffer);
                let code = match class {
                    Class::Bits if value.starts_with('b') => sys::BCONST,
                    Class::Bits => sys::XCONST,
                    _ => sys::SCONST,
                };
                self.store(code, start, value.as_bytes())
            }
            Lexeme::QuotedName if spelling != "\"\"" => {
                let name = spelling[1..spelling.len() - 1].replace("\"\"", "\"");
                self.store(sys::IDENT, start, cut_short(&name))
            }
            _ => return None,
        })
    }

    /// `name` has `length` bytes and then zeros.
    #[inline(always)]
    fn short_name(&mut self, start: usize, name: Window, length: usize) -> Token {
        let Some(target) = self.room.first_chunk_mut() else {
            return self.store(sys::IDENT, start, &name.bytes()[..length]);
        };
        *target = name.bytes();
        Token::text(sys::IDENT, start, self.take_room(length + 1))
    }

    /// Makes a token of a NUL-terminated copy of `value`.
    #[inline(never)]
    fn store(&mut self, code: u32, start: usize, value: &[u8]) -> Token {
        let size = value.len() + 1;
        if self.room.len() < size && self.make_room(size).is_none() {
            return Token::bare(DECLINED, start);
        }
        self.room[..value.len()].copy_from_slice(value);
        self.room[value.len()] = 0;
        Token::text(code, start, self.take_room(size))
    }

    /// Makes a token of a NUL-terminated copy of `name` in lower case.
    fn long_name(&mut self, start: usize, name: &[u8]) -> Token {
        let size = name.len() + WIDTH;
        if self.room.len() < size && self.make_room(size).is_none() {
            return Token::bare(DECLINED, start);
        }
        for (index, target) in self.room[..size].as_chunks_mut().0.iter_mut().enumerate() {
            *target = Window::at(name, index * WIDTH).to_lowercase().bytes();
        }
        Token::text(sys::IDENT, start, self.take_room(name.len() + 1))
    }

    /// Gives up the first bytes of the room, which hold a string.
    #[inline(always)]
    fn take_room(&mut self, size: usize) -> *const u8 {
        let (taken, rest) = mem::take(&mut self.room).split_at_mut(size);
        self.room = rest;
        taken.as_mut_ptr()
    }

    #[cold]
    fn make_room(&mut self, least: usize) -> Option<()> {
        let size = least + (self.sql.len() - self.at + WIDTH).min(ROOM.saturating_sub(least));
        let memory = self.arena.allocate(size).ok()?;
        // SAFETY: the memory is zeroed, nothing else refers to it, and it lasts as long as the arena.
        self.room = unsafe { slice::from_raw_parts_mut(memory.as_ptr(), size) };
        Some(())
    }
}

/// The end of the bytes from `at` that `length_in` counts, window by window.
#[inline(always)]
fn run_end(text: &[u8], mut at: usize, length_in: impl Fn(Window) -> usize) -> usize {
    loop {
        let length = length_in(Window::at(text, at));
        at += length;
        if length < WIDTH {
            return at;
        }
    }
}

/// As much of a name as PostgreSQL keeps.
fn cut_short(name: &str) -> &[u8] {
    let mut length = name.len().min(LONGEST_NAME);
    while !name.is_char_boundary(length) {
        length -= 1;
    }
    &name.as_bytes()[..length]
}

/// Whether the byte can be in a decimal number that has no underscores.
fn is_plain_number_byte(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-')
}
