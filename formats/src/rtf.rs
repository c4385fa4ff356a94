//! RTF, as Word, WordPad, TextEdit and Scrivener write it, with tracked changes read as accepted.
//!
//! The crates that parse RTF take its bytes for Latin-1, or leave them undecoded. Most of the work
//! lies in the encodings, which change with the font.

mod encodings;
mod scrivener;
mod tokens;

use std::rc::Rc;

use encoding_rs::{Encoding, WINDOWS_1252};
use foldhash::HashMap;
use inkdex_text::{Code, Notice};

use self::tokens::{Token, Tokens};
use crate::archive::{MAX_NESTING, too_deep};
use crate::decode::damage;
use crate::flow::{Flow, Paragraph, Run};
use crate::typeset::Purpose;
use crate::{Content, Format, Source, too_large};

const INVALID: Code = Code::RtfInvalid;
/// Pictures are written in hexadecimal digits, so a novel's file can be large.
const MAX_BYTES: u64 = 256 << 20;

pub(crate) struct Rtf;

impl Format for Rtf {
    fn extensions(&self) -> &'static [&'static str] {
        &["rtf"]
    }

    fn read(&self, source: Source) -> Result<Content, Notice> {
        if source.size > MAX_BYTES {
            return Err(too_large("the file", MAX_BYTES));
        }
        let bytes = source.bytes()?;
        let rtf = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii_start();
        if !rtf.is_empty() && !rtf.starts_with(br"{\rtf") {
            let message = "it does not start as RTF does; give it the extension of its real \
                           format, or save it again as RTF";
            return Err(Notice::new(INVALID, message));
        }
        let mut reader = Reader { encoding: source.encoding, ..Reader::default() };
        reader.read(Tokens(rtf))?;
        Ok(Content { hash: crate::hash::of_bytes(&bytes), ..reader.into_content(&source) })
    }
}

/// Where the text of a group goes.
#[derive(Clone, Copy, Default, PartialEq)]
enum Destination {
    #[default]
    Body,
    Note,
    /// The number that a list prints before a paragraph.
    Label,
    Fonts,
    Styles,
}

/// What holds until the end of a group.
#[derive(Clone, Copy, Default)]
struct Group {
    destination: Destination,
    font: Option<i32>,
    /// The font for characters of two bytes, and whether the run consists of such.
    wide_font: Option<i32>,
    is_wide: bool,
    /// How many characters follow each `\u`, for programs that do not know Unicode.
    substitutes: Option<usize>,
    run: Run,
    is_hidden: bool,
    is_deleted: bool,
    style: i32,
    outline_level: Option<u8>,
    centred: bool,
    starts_page: bool,
}

#[derive(Default)]
struct Reader {
    group: Group,
    outer: Vec<Group>,
    /// The document's own encoding and font, and the encodings of the fonts that state one.
    encoding: Option<&'static Encoding>,
    default_font: i32,
    fonts: HashMap<i32, &'static Encoding>,
    styles: HashMap<i32, Rc<str>>,
    /// The text since the last change of formatting: what is decoded, and then what is not yet.
    words: String,
    bytes: Vec<u8>,
    /// The first half of a character that is written as two `\u`.
    surrogate: Option<u16>,
    to_skip: usize,
    /// The last encoding that met invalid bytes, and how many there were in all.
    replaced: Option<(&'static Encoding, usize)>,
    marks: scrivener::Marks,
    /// The name of a style, or the number of a paragraph, as far as it is read.
    label: String,
    flow: Flow,
}

impl Reader {
    fn read(&mut self, mut tokens: Tokens) -> Result<(), Notice> {
        while let Some(token) = tokens.next() {
            match token {
                Token::Open if self.outer.len() == MAX_NESTING => return Err(too_deep()),
                Token::Open => {
                    self.flush();
                    self.outer.push(self.group);
                    self.to_skip = 0;
                }
                Token::Close => {
                    self.close();
                    if self.outer.is_empty() {
                        break;
                    }
                }
                Token::Text(text) => {
                    let skipped = text.len().min(self.to_skip);
                    self.to_skip -= skipped;
                    self.bytes.extend_from_slice(&text[skipped..]);
                }
                _ if self.to_skip > 0 => self.to_skip -= 1,
                Token::Byte(byte) => self.bytes.push(byte),
                // The group is optional. Of such groups, only these two hold text.
                Token::Control(b"*", _) if tokens.0.starts_with(br"\ud") => {}
                Token::Control(b"*", _) if tokens.0.starts_with(br"\footnote") => {}
                Token::Control(name, _) if holds_no_text(name) => tokens.skip_group(),
                Token::Control(b"u", Some(code)) => self.unicode(code as u16),
                Token::Control(name, number) => match character(name) {
                    Some(character) => {
                        self.decode();
                        self.words.push_str(character);
                    }
                    None => self.control(name, number),
                },
            }
        }
        self.flush();
        Ok(())
    }

    fn close(&mut self) {
        self.flush();
        let closed = self.group;
        // The last paragraph needs no `\par`, and its formatting ends with the document.
        if self.outer.len() == 1 && self.flow.is_in_paragraph() {
            self.end_paragraph();
        }
        (self.group, self.to_skip) = (self.outer.pop().unwrap_or_default(), 0);
        match closed.destination {
            Destination::Styles if !self.label.is_empty() => {
                let name = std::mem::take(&mut self.label);
                // Other names for the style follow a comma.
                let name = name.split([';', ',']).next().unwrap_or_default().trim();
                self.styles.entry(closed.style).or_insert(name.into());
            }
            Destination::Note if self.group.destination != Destination::Note => {
                self.flow.notes.push('\n')
            }
            _ => {}
        }
    }

    fn unicode(&mut self, unit: u16) {
        self.decode();
        self.to_skip = self.group.substitutes.unwrap_or(1);
        let first_half = self.surrogate.take();
        if (0xD800..0xDC00).contains(&unit) {
            self.surrogate = Some(unit);
        } else {
            let characters = char::decode_utf16(first_half.into_iter().chain([unit]));
            self.words.extend(characters.map(|found| found.unwrap_or('\u{fffd}')));
        }
    }

    fn control(&mut self, name: &[u8], number: Option<i32>) {
        let (value, is_on) = (number.unwrap_or(0), number != Some(0));
        let mut group = self.group;
        match name {
            b"f" if group.is_wide => (group.font, group.wide_font) = (number, number),
            b"f" => group.font = number,
            b"af" if group.is_wide => group.wide_font = number,
            b"dbch" | b"loch" | b"hich" => group.is_wide = name == b"dbch",
            b"b" => group.run.bold = is_on,
            b"fs" => group.run.size = value.try_into().unwrap_or(0),
            b"super" | b"nosupersub" | b"sub" => group.run.raised = name == b"super" && is_on,
            b"v" => group.is_hidden = is_on,
            b"upr" | b"ud" => group.is_hidden = name == b"upr",
            b"deleted" => group.is_deleted = is_on,
            b"plain" => {
                (group.font, group.wide_font, group.is_wide) = (None, None, false);
                (group.run, group.is_hidden, group.is_deleted) = (Run::default(), false, false);
            }
            b"footnote" => group.destination = Destination::Note,
            b"listtext" | b"pntext" => group.destination = Destination::Label,
            b"fonttbl" => group.destination = Destination::Fonts,
            b"stylesheet" => group.destination = Destination::Styles,
            b"par" | b"sect" | b"cell" | b"nestcell" | b"line" | b"page" | b"column" => {
                return self.add_break(name);
            }
            _ => return self.setting(name, value, is_on),
        }
        self.flush();
        self.group = group;
    }

    /// Takes in a control word that does not bear on the text before it.
    fn setting(&mut self, name: &[u8], value: i32, is_on: bool) {
        let group = &mut self.group;
        match name {
            b"uc" => group.substitutes = value.try_into().ok(),
            b"pard" => {
                (group.style, group.outline_level) = (0, None);
                (group.centred, group.starts_page) = (false, false);
            }
            b"s" => group.style = value,
            b"outlinelevel" => group.outline_level = value.try_into().ok(),
            b"qc" | b"ql" | b"qr" | b"qj" => group.centred = name == b"qc",
            b"pagebb" => group.starts_page = is_on,
            b"deff" => self.default_font = value,
            b"mac" => self.encoding = Some(encoding_rs::MACINTOSH),
            b"ansicpg" => self.encoding = encodings::of_code_page(value).or(self.encoding),
            b"fcharset" => self.fonts.extend(group.font.zip(encodings::of_character_set(value))),
            b"cpg" => self.fonts.extend(group.font.zip(encodings::of_code_page(value))),
            _ => {}
        }
    }

    fn add_break(&mut self, name: &[u8]) {
        self.flush();
        match (self.group.destination, name) {
            _ if self.group.is_deleted => {}
            (Destination::Note, b"line") => self.flow.notes.push(' '),
            (Destination::Note, _) => self.flow.notes.push('\n'),
            (Destination::Body, b"line" | b"column") => self.flow.break_line(),
            (Destination::Body, b"sect" | b"page") => {
                // Right after a paragraph, these add none.
                if self.flow.is_in_paragraph() {
                    self.end_paragraph();
                }
                self.flow.break_page();
            }
            (Destination::Body, _) => self.end_paragraph(),
            _ => {}
        }
    }

    fn end_paragraph(&mut self) {
        let Group { style, outline_level, centred, starts_page, .. } = self.group;
        let style = self.styles.get(&style).cloned().unwrap_or_default();
        // Level 9 is body text.
        let by_level = outline_level.filter(|level| *level < 9).map(|level| level + 1);
        let purpose = Purpose::of_style_name(&style).or(by_level.map(Purpose::Heading));
        // A bullet is no number.
        let label = std::mem::take(&mut self.label);
        let number = Some(label.trim()).filter(|label| label.contains(char::is_alphanumeric));
        let (purpose, number) = (purpose.unwrap_or_default(), number.unwrap_or_default().into());
        self.flow.end_paragraph(Paragraph { style, purpose, centred, starts_page, number });
    }

    /// Decodes the bytes that wait, in the encoding of their font.
    fn decode(&mut self) {
        if self.bytes.is_empty() {
            return;
        }
        if self.group.destination != Destination::Fonts {
            let wide_font = self.group.wide_font.filter(|_| self.group.is_wide);
            let font = wide_font.or(self.group.font).unwrap_or(self.default_font);
            let encoding = self.fonts.get(&font).copied().or(self.encoding).unwrap_or(WINDOWS_1252);
            let (words, is_damaged) = encoding.decode_without_bom_handling(&self.bytes);
            if is_damaged && self.group.destination == Destination::Body {
                let before = self.replaced.map_or(0, |(_, count)| count);
                self.replaced = Some((encoding, before + words.matches('\u{fffd}').count()));
            }
            self.words.push_str(&words);
        }
        self.bytes.clear();
    }

    /// Sends the text that waits to its destination, before its formatting changes.
    fn flush(&mut self) {
        self.decode();
        if self.words.is_empty() {
            return;
        }
        let mut words = std::mem::take(&mut self.words);
        // TextEdit writes a line break as U+2028.
        if memchr::memchr2(b'\n', b'\r', words.as_bytes()).is_some() || words.contains('\u{2028}') {
            words = words.replace(['\n', '\r', '\u{2028}'], " ");
        }
        match self.group.destination {
            _ if self.group.is_hidden || self.group.is_deleted => {}
            Destination::Body => {
                self.marks.remove_from(&mut words, &mut self.flow.notes);
                self.flow.write(&words, self.group.run);
            }
            Destination::Note => self.flow.notes.push_str(&words),
            Destination::Label | Destination::Styles => self.label.push_str(&words),
            Destination::Fonts => {}
        }
        words.clear();
        self.words = words;
    }

    fn into_content(self, source: &Source) -> Content {
        let mut content = self.flow.into_content(source.pattern);
        content.notices.extend(self.replaced.and_then(|(encoding, count)| damage(encoding, count)));
        if !self.outer.is_empty() {
            let message = "it ends before its last brace, so text may be missing; if so, restore \
                           it from a backup";
            content.notices.push(Notice::new(Code::RtfCutShort, message));
        }
        content
    }
}

/// Whether a group that has this control word holds nothing that a reader sees in the text.
fn holds_no_text(name: &[u8]) -> bool {
    matches!(
        name,
        b"*" | b"info"
            | b"colortbl"
            | b"pict"
            | b"objdata"
            | b"nonshppict"
            | b"NeXTGraphic"
            | b"fldinst"
            | b"annotation"
            | b"nonesttables"
            | b"xe"
            | b"tc"
            | b"header"
            | b"headerl"
            | b"headerr"
            | b"headerf"
            | b"footer"
            | b"footerl"
            | b"footerr"
            | b"footerf"
    )
}

/// The character that a control word stands for.
fn character(name: &[u8]) -> Option<&'static str> {
    Some(match name {
        b"tab" => "\t",
        b"emdash" => "—",
        b"endash" => "–",
        b"lquote" => "‘",
        b"rquote" => "’",
        b"ldblquote" => "“",
        b"rdblquote" => "”",
        b"bullet" => "•",
        b"emspace" | b"enspace" | b"qmspace" => " ",
        b"~" => "\u{a0}",
        b"_" => "-",
        _ => return None,
    })
}
