//! The text of one XHTML file: a line for each block, without markup, scripts or ruby readings.

use std::ops::Range;

use foldhash::HashMap;
use inkdex_text::Notice;

use crate::heading_line::MAX_HEADINGS;
use crate::xml::{Element, XmlEvent, is_note_number, raised, walk};

/// Offsets are into the text of the whole book.
#[derive(Default)]
pub(super) struct XhtmlFile {
    pub range: Range<usize>,
    pub ids: HashMap<String, usize>,
    pub headings: Vec<(u8, Range<usize>)>,
    /// Where `epub:type` says that the story (`false`) or other matter (`true`) starts.
    pub matter: Vec<(usize, bool)>,
}

/// Why an element may hold a note's number.
#[derive(Clone, Copy, PartialEq)]
enum Marker {
    /// It says so.
    Stated,
    /// It links to a place in the book.
    Linked,
    /// It is set above the line.
    Raised,
}

impl Marker {
    fn of(element: &Element) -> Option<Self> {
        let class = element.get("class").unwrap_or_default();
        if element.has("type", "noteref") || element.has("role", "doc-noteref") {
            Some(Self::Stated)
        } else if element.name == "a" && element.get("href").is_some_and(|to| to.contains('#')) {
            Some(Self::Linked)
        } else {
            let is_raised = || {
                class.contains("sup")
                    || element.get("style").is_some_and(|style| style.contains("super"))
            };
            (element.name == "sup" || (element.name == "span" && is_raised()))
                .then_some(Self::Raised)
        }
    }
}

struct Extractor<'a> {
    text: &'a mut String,
    page: XhtmlFile,
    /// The element whose content is left out, and how many of that name are open.
    skipped: Option<(String, usize)>,
    heading: Option<(u8, usize)>,
    preformatted: usize,
    link_start: Option<usize>,
    /// The open element that may hold a note's number, where its text starts, and what it is.
    marker: Option<(String, usize, Marker)>,
    /// A note's own number has just ended, and its first word must not fuse with it.
    after_number: bool,
    links: usize,
    link_bytes: usize,
}

/// Appends the page to `text`, unless it is a list of links: a contents page is not prose.
pub(super) fn extract(source: &str, text: &mut String) -> Result<XhtmlFile, Notice> {
    let start = text.len();
    let mut extractor = Extractor {
        text,
        page: XhtmlFile::default(),
        skipped: None,
        heading: None,
        preformatted: 0,
        link_start: None,
        marker: None,
        after_number: false,
        links: 0,
        link_bytes: 0,
    };
    walk(source, |markup| match markup {
        XmlEvent::Open(element) => extractor.open(element),
        XmlEvent::Close(name) => extractor.close(name),
        XmlEvent::Text(_) if extractor.skipped.is_some() => {}
        XmlEvent::Text(words) if extractor.preformatted > 0 => extractor.text.push_str(words),
        XmlEvent::Text(words) => extractor.write(words),
    })?;
    extractor.end_line();
    let Extractor { text, page, links, link_bytes, .. } = extractor;
    if links >= 2 && link_bytes * 10 >= (text.len() - start).saturating_sub(links + 20) * 8 {
        text.truncate(start);
        return Ok(XhtmlFile { range: start..start, ..XhtmlFile::default() });
    }
    Ok(XhtmlFile { range: start..text.len(), ..page })
}

impl Extractor<'_> {
    fn open(&mut self, element: &Element) {
        let name = element.name.as_str();
        // HTML lets these end without an end tag.
        self.skipped.take_if(|(open, _)| {
            open == "head" && name == "body"
                || is_reading(open) && matches!(name, "rt" | "rp" | "rb")
        });
        if let Some((open, depth)) = &mut self.skipped {
            *depth += usize::from(open == name);
            return;
        }
        if is_block(name) {
            self.end_line();
        }
        if element.has_attributes() {
            self.note_attributes(element);
        }
        if let Some(marker) = Marker::of(element)
            && self.marker.as_ref().is_none_or(|open| open.2 == Marker::Raised)
        {
            self.marker = Some((name.to_owned(), self.text.len(), marker));
        }
        let is_page_number = name == "span"
            && (element.has("type", "pagebreak")
                || element.has("role", "doc-pagebreak")
                || element.has("class", "pagenum"));
        match name {
            "head" | "title" | "script" | "style" | "nav" | "template" | "annotation" => {
                self.skip(name)
            }
            _ if is_reading(name) || is_page_number => self.skip(name),
            "br" if self.heading.is_some() => self.write(" "),
            "br" => self.end_line(),
            "td" | "th" => self.write(" "),
            "pre" => self.preformatted += 1,
            _ => {
                self.heading =
                    heading_level(name).map(|level| (level, self.text.len())).or(self.heading)
            }
        }
    }

    fn skip(&mut self, name: &str) {
        self.skipped = Some((name.to_owned(), 1));
    }

    fn note_attributes(&mut self, element: &Element) {
        let at = self.text.len();
        let is_anchor = element.name == "a";
        for id in element.get("id").into_iter().chain(element.get("name").filter(|_| is_anchor)) {
            self.page.ids.entry(id.to_owned()).or_insert(at);
        }
        if is_anchor && element.get("href").is_some_and(|href| !href.contains(':')) {
            self.link_start = Some(at);
        }
        for word in element.get("type").unwrap_or_default().split_ascii_whitespace() {
            match word {
                "bodymatter" | "chapter" | "prologue" | "epilogue" => {
                    self.page.matter.push((at, false))
                }
                "frontmatter" | "backmatter" | "cover" | "titlepage" | "copyright-page" | "toc"
                | "dedication" | "colophon" | "endnotes" | "rearnotes" => {
                    self.page.matter.push((at, true))
                }
                _ => {}
            }
        }
    }

    fn close(&mut self, name: &str) {
        if let Some((open, depth)) = &mut self.skipped {
            *depth -= usize::from(open == name);
            let is_inline = is_reading(open) || open == "span";
            if *depth == 0 || is_inline && (name == "ruby" || is_block(name)) {
                self.skipped = None;
            }
            if !(is_inline && is_block(name)) {
                return;
            }
        }
        if let Some((_, start, marker)) = self.marker.take_if(|open| open.0 == name) {
            self.set_apart(start, marker);
        }
        match name {
            "a" => {
                if let Some(start) = self.link_start.take().filter(|&start| start < self.text.len())
                {
                    self.links += 1;
                    self.link_bytes += self.text.len() - start;
                }
            }
            "pre" => self.preformatted = self.preformatted.saturating_sub(1),
            _ => {}
        }
        if is_block(name) {
            self.end_line();
        }
        if let Some((level, start)) = self.heading.take_if(|_| heading_level(name).is_some())
            && start < self.text.len()
            && self.page.headings.len() < MAX_HEADINGS
        {
            self.page.headings.push((level, start..self.text.len()));
        }
    }

    /// Writes a note's number, which is the text from `start` on, so that it fuses with no word.
    fn set_apart(&mut self, start: usize, marker: Marker) {
        let Some((before, label)) = self.text.split_at_checked(start) else { return };
        let is_number = is_note_number(label);
        if before.is_empty() || before.ends_with('\n') {
            self.after_number = is_number;
            return;
        }
        let is_label =
            (1..=4).contains(&label.chars().count()) && !label.contains(['[', '【', '〔', ' ']);
        let written = match marker {
            Marker::Raised if is_number => raised(label),
            Marker::Linked if is_number && !before.ends_with(' ') => format!("[{label}]"),
            Marker::Stated if is_number => format!("[{label}]"),
            Marker::Stated if is_label => format!("[^{label}]"),
            _ => return,
        };
        self.text.replace_range(start.., &written);
    }

    /// Appends `words` with each run of white space as one space.
    fn write(&mut self, words: &str) {
        if std::mem::take(&mut self.after_number) && words.starts_with(char::is_alphabetic) {
            self.text.push(' ');
        }
        let is_gap = |text: &str| text.is_empty() || text.ends_with([' ', '\n']);
        let mut from = 0;
        // Single spaces are copied with the words around them.
        let odd = memchr::memchr3_iter(b'\n', b'\t', b'\r', words.as_bytes());
        for end in odd.chain([words.len()]) {
            let mut piece = &words[from..end];
            if is_gap(self.text) {
                piece = piece.trim_start_matches(' ');
            }
            if has_double_space(piece) {
                let spaced = piece.split_inclusive(' ').enumerate();
                self.text.extend(
                    spaced.filter(|(at, word)| *at == 0 || *word != " ").map(|(_, word)| word),
                );
            } else {
                self.text.push_str(piece);
            }
            from = end + 1;
            // Chinese and Japanese are wrapped inside words.
            let is_wide =
                |c| ('\u{2e80}'..'\u{a000}').contains(&c) || ('\u{ff00}'..'\u{fff0}').contains(&c);
            if end < words.len() && !is_gap(self.text) && !self.text.ends_with(is_wide) {
                self.text.push(' ');
            }
        }
    }

    fn end_line(&mut self) {
        (self.marker, self.after_number) = (None, false);
        if self.text.ends_with(' ') {
            self.text.pop();
        }
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }
}

/// Written without an early exit, so that it compiles to vector instructions.
fn has_double_space(text: &str) -> bool {
    let bytes = text.as_bytes();
    let next = bytes.get(1..).unwrap_or_default();
    bytes.iter().zip(next).fold(false, |found, (&a, &b)| found | (a == b' ') & (b == b' '))
}

fn is_reading(name: &str) -> bool {
    matches!(name, "rt" | "rp")
}

fn heading_level(name: &str) -> Option<u8> {
    match name.as_bytes() {
        [b'h', level @ b'1'..=b'6'] => Some(level - b'0'),
        _ => None,
    }
}

fn is_block(name: &str) -> bool {
    heading_level(name).is_some()
        || matches!(
            name,
            "p" | "div"
                | "section"
                | "article"
                | "aside"
                | "header"
                | "footer"
                | "blockquote"
                | "li"
                | "ul"
                | "ol"
                | "dt"
                | "dd"
                | "tr"
                | "table"
                | "caption"
                | "figure"
                | "figcaption"
                | "pre"
                | "hr"
                | "address"
                | "center"
                | "hgroup"
                | "body"
                | "text"
        )
}
