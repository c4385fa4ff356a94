//! Tags and text from XHTML or XML, however ill-formed. An HTML tokenizer forgives `&nbsp;` and a
//! bare `&`, and since no tree is built, `<title/>` and `<script/>` cannot swallow the body.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, State, Tokenizer};
use inkdex_storage::Notice;

use super::archive::{MAX_NESTING, too_deep};

/// Names are in lower case and have no prefix. `<a/>` gives `Open` and then `Close`.
pub(super) enum Markup<'a> {
    Open(&'a Element),
    Close(&'a str),
    Text(&'a str),
}

#[derive(Default)]
pub(super) struct Element {
    pub name: String,
    /// Each attribute as NUL, name, `=`, value. The tokenizer lets no NUL through.
    attributes: String,
}

impl Element {
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.attributes.split('\0').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    /// Whether an attribute that lists words has `word`.
    pub(super) fn has(&self, name: &str, word: &str) -> bool {
        self.get(name)
            .is_some_and(|words| words.split_ascii_whitespace().any(|found| found == word))
    }

    pub(super) fn has_attributes(&self) -> bool {
        !self.attributes.is_empty()
    }
}

fn utf8(bytes: &[u8]) -> &str {
    simdutf8::basic::from_utf8(bytes).unwrap_or_default()
}

fn local(name: &[u8]) -> &str {
    utf8(name.rsplit(|&byte| byte == b':').next().unwrap_or(name))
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

enum Pause {
    RawText,
    TooDeep,
}

pub(super) fn walk(source: &str, mut visit: impl FnMut(Markup)) -> Result<(), Notice> {
    let (mut element, mut depth) = (Element::default(), 0usize);
    let emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                local(name).clone_into(&mut element.name);
                element.attributes.clear();
            }
            CallbackEvent::AttributeName { name } => {
                element.attributes.extend(["\0", local(name), "="])
            }
            CallbackEvent::AttributeValue { value } => element.attributes.push_str(utf8(value)),
            CallbackEvent::CloseStartTag { self_closing } => {
                visit(Markup::Open(&element));
                if self_closing {
                    visit(Markup::Close(&element.name));
                    return None;
                }
                depth += usize::from(nests(&element.name));
                if depth > MAX_NESTING {
                    return Some(Pause::TooDeep);
                }
                return matches!(element.name.as_str(), "script" | "style")
                    .then_some(Pause::RawText);
            }
            CallbackEvent::EndTag { name } => {
                depth = depth.saturating_sub(usize::from(nests(local(name))));
                visit(Markup::Close(local(name)));
            }
            CallbackEvent::String { value } => visit(Markup::Text(utf8(value))),
            // To HTML, CDATA is a comment.
            CallbackEvent::Comment { value } => {
                let data = value.strip_prefix(b"[CDATA[")?;
                visit(Markup::Text(utf8(data.strip_suffix(b"]]").unwrap_or(data))));
            }
            _ => {}
        }
        None
    });
    let mut tokenizer = Tokenizer::new_with_emitter(source, emitter);
    while let Some(Ok(pause)) = tokenizer.next() {
        match pause {
            Pause::RawText => tokenizer.set_state(State::RawText),
            Pause::TooDeep => return Err(too_deep()),
        }
    }
    Ok(())
}

/// `text` on one line, with single spaces.
pub(super) fn one_line(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}
