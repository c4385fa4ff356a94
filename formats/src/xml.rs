//! Tags and text from XHTML or XML, however ill-formed. No tree is built, so `<title/>` and
//! `<script/>` cannot swallow the body, and HTML's entities, a bare `&` or `<`, unquoted
//! attributes and unclosed elements are all forgiven.

use std::borrow::Cow;

use inkdex_text::numerals::strip_prefix_ignoring_case;
use inkdex_text::{Code, Notice};
use quick_xml::events::{BytesStart, Event};

use crate::archive::{MAX_NESTING, too_deep};

/// Names are in lower case and have no prefix. `<a/>` gives `Open` and then `Close`.
pub(crate) enum XmlEvent<'a> {
    Open(&'a Element),
    Close(&'a str),
    Text(&'a str),
}

#[derive(Default)]
pub(crate) struct Element {
    pub name: String,
    /// Each attribute as NUL, name, `=`, value.
    attributes: String,
}

impl Element {
    fn set(&mut self, tag: &BytesStart) {
        set_lowercase(&mut self.name, tag.local_name().as_ref());
        self.attributes.clear();
        for attribute in tag.html_attributes().with_checks(false).flatten() {
            let start = self.attributes.len();
            self.attributes.extend(["\0", attribute.key.local_name().as_ref(), "="]);
            self.attributes[start..].make_ascii_lowercase();
            self.attributes.push_str(&unescape(&attribute.value));
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.attributes.split('\0').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    /// Whether an attribute that lists words has `word`.
    pub(crate) fn has(&self, name: &str, word: &str) -> bool {
        self.get(name)
            .is_some_and(|words| words.split_ascii_whitespace().any(|found| found == word))
    }

    pub(crate) fn has_attributes(&self) -> bool {
        !self.attributes.is_empty()
    }
}

fn set_lowercase(name: &mut String, written: &str) {
    written.clone_into(name);
    name.make_ascii_lowercase();
}

/// Decodes the references that HTML knows, and leaves any other `&` as it is.
pub(crate) fn unescape(text: &str) -> Cow<'_, str> {
    quick_xml::escape::unescape(text).unwrap_or_else(|_| {
        let escaped = text.replace('<', "&lt;");
        let strings =
            html5gum::Tokenizer::new(&escaped).flatten().filter_map(|token| match token {
                html5gum::Token::String(string) => {
                    Some(String::from_utf8_lossy(&string).into_owned())
                }
                _ => None,
            });
        strings.collect()
    })
}

/// Elements that real books leave open by the thousand do not count as nesting.
fn nests(name: &str) -> bool {
    !matches!(
        name,
        "p" | "br"
            | "hr"
            | "img"
            | "a"
            | "font"
            | "li"
            | "dd"
            | "dt"
            | "td"
            | "th"
            | "tr"
            | "rt"
            | "rp"
            | "wbr"
    )
}

/// Each fault may cost a search to the end of the source, so their number is bounded.
const MAX_FAULTS: usize = 100;

pub(crate) fn walk(mut source: &str, mut visit: impl FnMut(XmlEvent)) -> Result<(), Notice> {
    let (mut element, mut depth, mut faults) = (Element::default(), 0usize, 0);
    // The reader starts afresh after whatever is not XML.
    'restart: loop {
        source = source.trim_start_matches('\u{feff}');
        let mut reader = quick_xml::Reader::from_str(source);
        let config = reader.config_mut();
        (config.allow_dangling_amp, config.allow_unmatched_ends, config.check_end_names) =
            (true, true, false);
        loop {
            let rest = source.get(reader.buffer_position() as usize..).unwrap_or_default();
            if let [b'<', next, ..] = rest.as_bytes()
                && !(next.is_ascii_alphabetic() || b"/!?".contains(next))
            {
                visit(XmlEvent::Text("<"));
                source = &rest[1..];
                continue 'restart;
            }
            match reader.read_event() {
                Ok(Event::Start(tag)) => {
                    element.set(&tag);
                    visit(XmlEvent::Open(&element));
                    depth += usize::from(nests(&element.name));
                    if depth > MAX_NESTING {
                        return Err(too_deep());
                    }
                    if matches!(element.name.as_str(), "script" | "style")
                        && tag.name().prefix().is_none()
                    {
                        source = from_end_tag(rest, &element.name);
                        continue 'restart;
                    }
                }
                Ok(Event::Empty(tag)) => {
                    element.set(&tag);
                    visit(XmlEvent::Open(&element));
                    visit(XmlEvent::Close(&element.name));
                }
                Ok(Event::End(tag)) => {
                    set_lowercase(&mut element.name, tag.local_name().as_ref());
                    depth = depth.saturating_sub(usize::from(nests(&element.name)));
                    visit(XmlEvent::Close(&element.name));
                }
                Ok(Event::Text(text)) => visit(XmlEvent::Text(&text)),
                Ok(Event::CData(text)) => visit(XmlEvent::Text(&text)),
                Ok(Event::GeneralRef(name)) => {
                    visit(XmlEvent::Text(&unescape(&format!("&{};", &*name))))
                }
                Ok(Event::Eof) => return Ok(()),
                Ok(_) => {}
                Err(error) if faults == MAX_FAULTS => {
                    let message = format!("its markup is too damaged ({error}); convert it again");
                    return Err(Notice::new(Code::MarkupInvalid, message));
                }
                Err(_) => {
                    faults += 1;
                    source = rest.split_once('>').map_or("", |(_, after)| after);
                    continue 'restart;
                }
            }
        }
    }
}

/// `source` from the end tag of a script or style on, since their content is not markup.
fn from_end_tag<'a>(source: &'a str, name: &str) -> &'a str {
    let mut end_tags = memchr::memmem::find_iter(source.as_bytes(), b"</").map(|at| &source[at..]);
    end_tags.find(|tag| strip_prefix_ignoring_case(&tag[2..], name).is_some()).unwrap_or_default()
}

/// `text` on one line, with single spaces.
pub(crate) fn one_line(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether raised or linked text can be the number of a note.
pub(crate) fn is_note_number(text: &str) -> bool {
    (1..=4).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A number in superscript digits, which search does not take for a part of the word before.
pub(crate) fn raised(number: &str) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    number.chars().map(|c| c.to_digit(10).map_or(c, |digit| DIGITS[digit as usize])).collect()
}
