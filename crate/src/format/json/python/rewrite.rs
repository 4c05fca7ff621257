//! Translating Python literals to JSON, one token at a time.

use std::io::Write;

use memchr::{memchr_iter, memchr3};

use crate::value::syntax::skip_whitespace;

/// `python` as JSON with the same lines. JSON and invalid text are left unchanged.
/// `is_line_delimited` says that no value continues past the end of its line.
pub fn to_json(python: &[u8], is_line_delimited: bool) -> Vec<u8> {
    let mut json = Vec::with_capacity(python.len() + python.len() / 8);
    for part in python.split_inclusive(|&byte| is_line_delimited && byte == b'\n') {
        translate(part, &mut json, &mut |_| {});
    }
    json
}

/// A position after a closing bracket, in both texts, at which translation could restart.
pub struct SyncPoint {
    pub python_offset: usize,
    pub json_offset: usize,
}

/// Appends the translation of `python` to `json`, and calls `on_sync_point` with each one.
pub fn translate(python: &[u8], json: &mut Vec<u8>, on_sync_point: &mut dyn FnMut(SyncPoint)) {
    let mut translator = Translator { python, offset: 0, json, open_brackets: Vec::new() };
    while let Some(&first) = python.get(translator.offset) {
        translator.translate_token();
        if matches!(first, b'}' | b']' | b')') && translator.open_brackets.is_empty() {
            on_sync_point(SyncPoint {
                python_offset: translator.offset,
                json_offset: translator.json.len(),
            });
        }
    }
}

/// What a bracket has opened.
#[derive(PartialEq)]
enum Bracket {
    Call,
    Tuple,
    Dict,
}

struct Translator<'a> {
    python: &'a [u8],
    offset: usize,
    json: &'a mut Vec<u8>,
    /// The brackets from the outermost call inward. Outside calls, every `)` ends a tuple.
    open_brackets: Vec<Bracket>,
}

impl<'a> Translator<'a> {
    /// The next byte that is not whitespace.
    fn peek_non_whitespace(&self) -> Option<u8> {
        self.python.get(skip_whitespace(self.python, self.offset)).copied()
    }

    fn translate_token(&mut self) {
        let byte = self.python[self.offset];
        if byte.is_ascii_alphanumeric() || byte == b'-' {
            return self.translate_word();
        }
        self.offset += 1;
        match byte {
            b'\'' | b'"' => self.translate_string(byte),
            b'(' => self.open_bracket(Bracket::Tuple, b'['),
            b'{' => self.open_bracket(Bracket::Dict, b'{'),
            b')' if self.open_brackets.pop_if(|open| *open != Bracket::Dict)
                == Some(Bracket::Call) => {}
            b')' => self.json.push(b']'),
            b'}' => self.close_dict(),
            b',' if matches!(self.peek_non_whitespace(), Some(b')' | b']' | b'}')) => {}
            _ => self.json.push(byte),
        }
    }

    fn open_bracket(&mut self, open: Bracket, bracket: u8) {
        if !self.open_brackets.is_empty() {
            self.open_brackets.push(open);
        }
        self.json.push(bracket);
    }

    /// Drops the parentheses that were left open in the dict, and a call that should end with it
    /// and does not, so that an invalid record cannot affect later ones.
    fn close_dict(&mut self) {
        while self.open_brackets.pop().is_some_and(|open| open != Bracket::Dict) {}
        if self.peek_non_whitespace() != Some(b')') {
            while self.open_brackets.pop_if(|open| *open == Bracket::Call).is_some() {}
        }
        self.json.push(b'}');
    }

    fn take_while(&mut self, predicate: impl Fn(u8) -> bool) -> &'a [u8] {
        let start = self.offset;
        self.offset += self.python[start..].iter().take_while(|&&byte| predicate(byte)).count();
        &self.python[start..self.offset]
    }

    /// A number, a constant, a string's prefix or the name in a call.
    fn translate_word(&mut self) {
        let word = self.take_while(|byte| byte.is_ascii_alphanumeric() || b"_.+-".contains(&byte));
        match (word, self.python.get(self.offset)) {
            (b"u" | b"b", Some(b'\'' | b'"')) => {}
            (b"datetime.datetime" | b"datetime.date" | b"datetime", Some(b'(')) => {
                self.translate_datetime()
            }
            // `Decimal('4.5')` and `np.float64(4.5)` stand for their argument.
            (_, Some(b'(')) => {
                self.offset += 1;
                self.open_brackets.push(Bracket::Call);
            }
            (_, Some(b':')) => self.json.extend([b"\"", word, b"\""].concat()),
            (b"True", _) => self.json.extend(b"true"),
            (b"False", _) => self.json.extend(b"false"),
            (b"None" | b"nan" | b"NaT" | b"inf" | b"-inf", _) => self.json.extend(b"null"),
            ([digits @ .., b'0'..=b'9', b'L'], _) => self.json.extend(&word[..=digits.len()]),
            _ => self.json.extend(word),
        }
    }

    /// The arguments of `datetime(2024, 1, 31, 9, 30)`. A zone is taken to be UTC.
    fn translate_datetime(&mut self) {
        let arguments = self.take_while(|byte| byte != b')' && byte != b'}' && byte != b'\n');
        if self.python.get(self.offset) != Some(&b')') {
            return self.json.extend(arguments);
        }
        self.offset += 1;
        self.open_brackets.extend(memchr_iter(b'(', &arguments[1..]).map(|_| Bracket::Call));
        let arguments = String::from_utf8_lossy(&arguments[1..]);
        let mut numbers =
            arguments.split(',').map_while(|number| number.trim().parse::<u32>().ok());
        let [year, month, day, hour, minute, second] =
            [(); 6].map(|()| numbers.next().unwrap_or(0));
        write!(self.json, "\"{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}\"")
            .expect("writing to a Vec cannot fail");
    }

    /// The rest of a string, and the strings that `pprint` continues it with on further lines.
    fn translate_string(&mut self, mut quote: u8) {
        let mut line_count = 0;
        self.json.push(b'"');
        while self.copy_string_content(quote) {
            let next = skip_whitespace(self.python, self.offset);
            let line_ending_count = bytecount::count(&self.python[self.offset..next], b'\n');
            let Some(&opener @ (b'\'' | b'"')) =
                self.python.get(next).filter(|_| line_ending_count > 0)
            else {
                self.json.push(b'"');
                break;
            };
            (self.offset, quote, line_count) = (next + 1, opener, line_count + line_ending_count);
        }
        self.json.extend(std::iter::repeat_n(b'\n', line_count));
    }

    /// Copies up to the closing `quote`, and returns whether there was one on the line.
    fn copy_string_content(&mut self, quote: u8) -> bool {
        loop {
            let rest = &self.python[self.offset..];
            let literal = &rest[..memchr3(quote, b'\\', b'\n', rest).unwrap_or(rest.len())];
            for part in literal.split_inclusive(|&byte| byte == b'"' || byte == b'\t') {
                match part {
                    [before @ .., b'"'] => self.json.extend([before, b"\\\""].concat()),
                    [before @ .., b'\t'] => self.json.extend([before, b"\\t"].concat()),
                    _ => self.json.extend(part),
                }
            }
            self.offset += literal.len();
            match self.python.get(self.offset) {
                Some(b'\\') => self.translate_escape(),
                Some(b'\n') | None => return false,
                Some(_) => {
                    self.offset += 1;
                    return true;
                }
            }
        }
    }

    /// The number in the `length` hexadecimal digits of an escape of `kind` at `offset`.
    fn parse_hex_escape(&self, offset: usize, kind: u8, length: usize) -> Option<u32> {
        let digits = self.python.get(offset..offset + 2 + length)?.strip_prefix(&[b'\\', kind])?;
        digits.iter().try_fold(0, |code, &digit| Some(code << 4 | char::from(digit).to_digit(16)?))
    }

    fn translate_escape(&mut self) {
        // Python 2 writes the bytes of UTF-8 one by one.
        let bytes =
            (0..4).map_while(|index| self.parse_hex_escape(self.offset + 4 * index, b'x', 2));
        let bytes: Vec<u8> = bytes.map(|byte| byte as u8).collect();
        let (character, length) = if let Some(chunk) = bytes.utf8_chunks().next() {
            chunk
                .valid()
                .chars()
                .next()
                .map_or((bytes[0].into(), 4), |next| (next, 4 * next.len_utf8()))
        } else if let Some(code) = self.parse_hex_escape(self.offset, b'U', 8) {
            (char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER), 10)
        } else {
            match self.python.get(self.offset + 1) {
                Some(b'\'') => ('\'', 2),
                Some(&known @ (b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' | b'u')) => {
                    self.offset += 2;
                    return self.json.extend([b'\\', known]);
                }
                _ => ('\\', 1),
            }
        };
        self.offset += length;
        for unit in character.encode_utf16(&mut [0; 2]) {
            write!(self.json, "\\u{unit:04x}").expect("writing to a Vec cannot fail");
        }
    }
}
