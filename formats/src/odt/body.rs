//! The paragraphs of an OpenDocument text.

use regex::Regex;

use super::styles::{Style, Styles};
use crate::Content;
use crate::flow::{Flow, Paragraph};
use crate::typeset::Purpose;
use crate::xml::{Element, XmlEvent};

/// More spaces in a row than this only place the text on the page.
const MAX_SPACES: usize = 16;

/// Elements whose text a reader does not see in the paragraphs: deleted text, comments, readings
/// above Chinese and Japanese characters, generated numbers, and what describes a picture.
const UNSEEN: [&str; 10] = [
    "tracked-changes",
    "annotation",
    "ruby-text",
    "number",
    "note-citation",
    "hidden-text",
    "title",
    "desc",
    "binary-data",
    "object",
];

/// What holds inside an element.
#[derive(Clone, Default)]
struct Scope {
    style: Style,
    is_unseen: bool,
    in_note: bool,
    in_contents: bool,
    /// Above 1 inside a text box or a note, whose paragraphs lie in another.
    paragraphs: usize,
}

#[derive(Default)]
pub(super) struct Body {
    /// One for each open element, from `office:body` inwards.
    scopes: Vec<Scope>,
    is_complete: bool,
    paragraph: Paragraph,
    /// The last character written was white space, or there was none: more of it is not shown.
    after_space: bool,
    /// How many numbered headings each level of the outline has had.
    counts: [u32; 10],
    flow: Flow,
}

impl Body {
    pub(super) fn is_open(&self) -> bool {
        !self.scopes.is_empty()
    }

    /// Opens the text if `event` is its start.
    pub(super) fn opens_with(&mut self, event: &XmlEvent) -> bool {
        let opens = matches!(event, XmlEvent::Open(element) if element.name == "body");
        self.scopes.extend(opens.then(Scope::default));
        opens
    }

    pub(super) fn take(&mut self, event: XmlEvent, styles: &mut Styles) {
        match event {
            XmlEvent::Open(element) => self.open(element, styles),
            XmlEvent::Close(name) => self.close(name),
            XmlEvent::Text(text) => self.write_collapsed(text),
        }
    }

    fn open(&mut self, element: &Element, styles: &mut Styles) {
        let mut scope = self.scopes.last().cloned().unwrap_or_default();
        match element.name.as_str() {
            _ if scope.is_unseen => {}
            "p" | "h" => {
                (scope.style, scope.paragraphs) = (styles.of(element), scope.paragraphs + 1);
                if scope.paragraphs == 1 {
                    self.start_paragraph(element, &scope, styles);
                }
            }
            "span" => scope.style = styles.of(element).over(&scope.style),
            "note" | "footnote" | "endnote" => scope.in_note = true,
            "table-of-content" => scope.in_contents = true,
            "section" => scope.is_unseen = element.get("display") == Some("none"),
            "s" => {
                let count = element.get("c").and_then(|count| count.parse().ok()).unwrap_or(1);
                self.write(&" ".repeat(MAX_SPACES.min(count)));
            }
            "tab" => self.write("\t"),
            "line-break" if scope.paragraphs == 1 => self.flow.break_line(),
            "line-break" => self.write(" "),
            name => scope.is_unseen = UNSEEN.contains(&name),
        }
        self.scopes.push(scope);
    }

    fn start_paragraph(&mut self, element: &Element, scope: &Scope, styles: &Styles) {
        let style = &scope.style;
        let level = element.get("outline-level").and_then(|level| level.parse::<u8>().ok());
        let level = (element.name == "h").then(|| level.unwrap_or(1).clamp(1, 10));
        let is_counted = element.get("is-list-header") != Some("true");
        let numbering = level.and_then(|level| Some((level, styles.numberings.get(&level)?)));
        let number = numbering.filter(|_| is_counted).map(|(level, numbering)| {
            let (count, below) = self.counts[usize::from(level) - 1..].split_at_mut(1);
            count[0] += 1;
            below.fill(0);
            format!("{}{}{}", numbering.prefix, count[0], numbering.suffix).trim().to_owned()
        });
        let by_style =
            style.purpose.filter(|purpose| level.is_none() || *purpose == Purpose::Title);
        let purpose = by_style.or(level.map(Purpose::Heading)).unwrap_or_default();
        self.after_space = true;
        self.paragraph = Paragraph {
            style: style.name.clone().unwrap_or_default(),
            purpose: if scope.in_contents { Purpose::Contents } else { purpose },
            centred: style.centred == Some(true),
            starts_page: style.starts_page == Some(true),
            number: number.unwrap_or_default(),
        };
    }

    fn close(&mut self, name: &str) {
        let Some(scope) = self.scopes.pop() else { return };
        self.is_complete = self.scopes.is_empty() && name == "body";
        match (name, scope.paragraphs) {
            _ if scope.is_unseen => {}
            ("p" | "h", _) if scope.in_note => self.flow.notes.push('\n'),
            ("p" | "h", 1) => {
                self.flow.end_paragraph(std::mem::take(&mut self.paragraph));
                if scope.style.ends_page == Some(true) {
                    self.flow.break_page();
                }
            }
            ("p" | "h", _) => self.write(" "),
            _ => {}
        }
    }

    /// Writes text as XML holds it, where any run of white space stands for one space.
    fn write_collapsed(&mut self, text: &str) {
        let is_plain = memchr::memchr2(b'\n', b'\t', text.as_bytes()).is_none()
            && !text.contains("  ")
            && !(self.after_space && text.starts_with(' '));
        if is_plain {
            return self.write(text);
        }
        for (index, word) in text.split([' ', '\n', '\t', '\r']).enumerate() {
            if index > 0 && !self.after_space {
                self.write(" ");
            }
            self.write(word);
        }
    }

    fn write(&mut self, words: &str) {
        let Some(scope) = self.scopes.last() else { return };
        let is_hidden = scope.is_unseen || scope.style.hidden == Some(true);
        if is_hidden || scope.paragraphs == 0 || words.is_empty() {
            return;
        }
        if scope.in_note {
            return self.flow.notes.push_str(words);
        }
        self.after_space = words.ends_with(' ');
        self.flow.write(words, scope.style.run());
    }

    /// `None` if the document has no text, or ends inside it.
    pub(super) fn into_content(self, pattern: Option<&Regex>) -> Option<Content> {
        self.is_complete.then(|| self.flow.into_content(pattern))
    }
}
