//! The tokens of RTF. Its text is bytes, whose encoding only the fonts tell.

#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    Open,
    Close,
    /// A control word or symbol without its backslash, and its number.
    Control(&'a [u8], Option<i32>),
    /// Bytes of text, with no line end among them.
    Text(&'a [u8]),
    /// A byte of text that is written `\'e9`, `\\`, `\{` or `\}`.
    Byte(u8),
}

/// The tokens of the bytes that are left. The data after `\bin` is passed over.
pub(super) struct Tokens<'a>(pub &'a [u8]);

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        while let [b'\r' | b'\n' | 0, rest @ ..] = self.0 {
            self.0 = rest;
        }
        let (token, length) = match *self.0 {
            [] | [b'\\'] => return None,
            [b'{', ..] => (Token::Open, 1),
            [b'}', ..] => (Token::Close, 1),
            [b'\\', letter, ..] if letter.is_ascii_alphabetic() => return Some(self.word()),
            [b'\\', b'\'', high, low, ..] if let Some(byte) = hex(high, low) => {
                (Token::Byte(byte), 4)
            }
            [b'\\', byte @ (b'\\' | b'{' | b'}'), ..] => (Token::Byte(byte), 2),
            [b'\\', b'\r' | b'\n', ..] => (Token::Control(b"par", None), 2),
            [b'\\', ..] => (Token::Control(&self.0[1..2], None), 2),
            _ => {
                // The first search is bounded, since the second may find a much earlier end.
                let near = &self.0[..self.0.len().min(512)];
                let line = &near[..memchr::memchr3(b'\\', b'\n', b'}', near).unwrap_or(near.len())];
                let length = memchr::memchr3(b'{', b'\r', 0, line).unwrap_or(line.len());
                (Token::Text(&line[..length]), length)
            }
        };
        self.0 = &self.0[length..];
        Some(token)
    }
}

impl<'a> Tokens<'a> {
    fn word(&mut self) -> Token<'a> {
        let letters = self.0[1..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let (name, rest) = self.0[1..].split_at(letters);
        let is_negative = matches!(rest, [b'-', b'0'..=b'9', ..]);
        let rest = &rest[usize::from(is_negative)..];
        let (digits, rest) = rest.split_at(rest.iter().take_while(|b| b.is_ascii_digit()).count());
        let size = digits.iter().fold(0i32, |size, digit| {
            size.saturating_mul(10).saturating_add(i32::from(digit - b'0'))
        });
        self.0 = rest.strip_prefix(b" ").unwrap_or(rest);
        if name == b"bin" {
            self.0 = self.0.get(size as usize..).unwrap_or_default();
        }
        Token::Control(name, (!digits.is_empty()).then_some(if is_negative { -size } else { size }))
    }

    /// Passes over the rest of the open group, up to its closing brace.
    pub(super) fn skip_group(&mut self) {
        let mut depth = 0usize;
        loop {
            let before = self.0;
            match self.next() {
                Some(Token::Open) => depth += 1,
                Some(Token::Close) if depth == 0 => return self.0 = before,
                Some(Token::Close) => depth -= 1,
                Some(_) => {}
                None => return,
            }
        }
    }
}

fn hex(high: u8, low: u8) -> Option<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    Some((digit(high)? * 16 + digit(low)?) as u8)
}
