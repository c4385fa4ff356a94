//! The text of a part of a Word file, and how each of its paragraphs is set.

use std::mem::take;
use std::rc::Rc;

use inkdex_text::numerals::lowercase_word;
use inkdex_text::{Code, Notice};
use quick_xml::events::{BytesStart, Event};

use super::lists::Lists;
use super::styles::{Formatting, NamedStyle, Styles};
use crate::archive::{MAX_NESTING, too_deep};
use crate::typeset::{Block, Look, MAX_TITLE_BYTES, Purpose, Typeset, may_be_title};
use crate::xml::{is_note_number, raised, unescape};

pub(super) const INVALID: Code = Code::DocxInvalid;

pub(super) fn invalid(cause: &str) -> Notice {
    Notice::new(INVALID, format!("{cause}; open it in a word processor and save it again as DOCX"))
}

/// A stretch of a paragraph between breaks.
#[derive(Default)]
struct Stretch {
    start: usize,
    starts_page: bool,
    /// What all of its runs have in common; `None` until it has text.
    formatting: Option<Formatting>,
    /// The name of its first run's character style.
    style: Option<Rc<str>>,
}

#[derive(Default)]
pub(super) struct Paragraphs {
    pub text: String,
    pub typeset: Typeset,
    styles: Styles,
    lists: Lists,
    line_start: usize,
    /// The open paragraph's style, and the formatting applied over it.
    style: NamedStyle,
    paragraph: Formatting,
    /// The open run's formatting and style. The properties of a paragraph's end belong to no run.
    run: Option<(Formatting, Option<Rc<str>>)>,
    /// The open paragraph's stretches before the open one.
    stretches: Vec<Stretch>,
    stretch: Stretch,
    /// The open paragraph is the last of a section, so the next one starts a page.
    ends_section: bool,
    /// The paragraph's end is a tracked deletion, so the next paragraph continues it.
    joins_next: bool,
    /// Above 1 inside a text box, whose paragraphs go into the one that holds it.
    open_paragraphs: usize,
    in_text: bool,
    depth: usize,
    /// Everything is left out until the element that opened at this depth ends.
    skipped_from: Option<usize>,
}

impl Paragraphs {
    pub(super) fn new(styles: Styles, lists: Lists) -> Self {
        Self { style: styles.normal.clone(), styles, lists, ..Self::default() }
    }

    pub(super) fn read(&mut self, source: &str) -> Result<(), Notice> {
        let mut reader = quick_xml::Reader::from_str(source);
        reader.config_mut().allow_dangling_amp = true;
        loop {
            match reader
                .read_event()
                .map_err(|error| invalid(&format!("its XML is damaged ({error})")))?
            {
                Event::Start(element) => {
                    self.depth += 1;
                    if self.depth > MAX_NESTING {
                        return Err(too_deep());
                    }
                    self.open(&element, false);
                }
                Event::Empty(element) => {
                    self.depth += 1;
                    self.open(&element, true);
                    self.close(element.local_name().as_ref());
                }
                Event::End(element) => self.close(element.local_name().as_ref()),
                Event::Text(words) if self.in_text => self.write(&words),
                Event::CData(words) if self.in_text => self.write(&words),
                Event::GeneralRef(name) if self.in_text => {
                    self.write(&unescape(&format!("&{};", &*name)))
                }
                Event::Eof if self.depth > 0 => return Err(invalid("its XML is cut short")),
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn open(&mut self, element: &BytesStart, is_empty: bool) {
        if self.skipped_from.is_some() {
            return;
        }
        let attribute = |name: &str| {
            let mut attributes = element.attributes();
            let found = attributes
                .with_checks(false)
                .flatten()
                .find(|found| found.key.local_name().as_ref().eq_ignore_ascii_case(name));
            found.map(|found| found.value.into_owned())
        };
        let is_outer = self.open_paragraphs == 1;
        match element.local_name().as_ref() {
            "t" => self.in_text = true,
            "p" => (self.open_paragraphs, self.run) = (self.open_paragraphs + 1, None),
            "r" => self.run = Some(Default::default()),
            "rStyle" => {
                let style = self.styles.get(&attribute("val").unwrap_or_default());
                self.run =
                    self.run.take().map(|(run, _)| (run.over(style.formatting), Some(style.name)));
            }
            "pStyle" if is_outer => {
                self.style = self.styles.get(&attribute("val").unwrap_or_default())
            }
            // The look of prose is that of its first runs.
            "b" | "sz" if self.text.len() - self.stretch.start > MAX_TITLE_BYTES => {}
            name @ ("vanish" | "vertAlign" | "b" | "sz") => {
                if let Some((run, _)) = &mut self.run {
                    run.set(lowercase_word(name, &mut [0; 16]), attribute);
                }
            }
            name @ ("jc" | "pageBreakBefore" | "framePr" | "numId" | "ilvl" | "outlineLvl")
                if is_outer =>
            {
                self.paragraph.set(lowercase_word(name, &mut [0; 16]), attribute)
            }
            "sectPr" => self.ends_section = is_outer,
            "type" if attribute("val").is_some_and(|kind| kind == "continuous") => {
                self.ends_section = false
            }
            "tab" | "ptab" | "br" | "cr" | "noBreakHyphen"
                if self.formatting().hidden == Some(true) => {}
            "tab" | "ptab" => self.text.push('\t'),
            "br" | "cr" => self.add_break(attribute("type").is_some_and(|kind| kind == "page")),
            "noBreakHyphen" => self.text.push('-'),
            // Outside a paragraph, it stands in the properties of a deleted table row.
            "del" if is_empty && self.open_paragraphs == 0 => {
                self.skipped_from = Some(self.depth.saturating_sub(2).max(1))
            }
            "del" | "moveFrom" if is_empty => self.joins_next |= is_outer,
            "del" | "moveFrom" | "pPrChange" | "rPrChange" | "tabs" | "rt" | "Fallback" => {
                self.skipped_from = Some(self.depth)
            }
            // The rule above the notes is a note too.
            "footnote" | "endnote" if attribute("type").is_some_and(|kind| kind != "normal") => {
                self.skipped_from = Some(self.depth);
            }
            _ => {}
        }
    }

    fn close(&mut self, name: &str) {
        self.in_text = false;
        if self.skipped_from.is_none() && name == "p" {
            self.end_paragraph();
        }
        self.skipped_from.take_if(|from| *from >= self.depth);
        self.depth = self.depth.saturating_sub(1);
    }

    fn add_break(&mut self, is_page: bool) {
        if self.text.len() > self.line_start {
            self.text.push(' ');
        }
        let next = Stretch { start: self.text.len(), starts_page: is_page, ..Stretch::default() };
        match self.stretch.formatting {
            Some(_) => self.stretches.push(std::mem::replace(&mut self.stretch, next)),
            None => self.stretch.starts_page |= is_page,
        }
    }

    fn end_paragraph(&mut self) {
        self.open_paragraphs = self.open_paragraphs.saturating_sub(1);
        if self.open_paragraphs > 0 {
            return self.text.push(' ');
        }
        let style = std::mem::replace(&mut self.style, self.styles.normal.clone());
        let paragraph = take(&mut self.paragraph).over(style.formatting);
        if take(&mut self.joins_next) {
            return;
        }
        if paragraph.drop_cap == Some(true) {
            // The letter moves to its word and leaves an empty line, so paragraphs keep their numbers.
            self.text.insert(self.line_start, '\n');
            self.line_start += 1;
            self.stretches.clear();
            self.stretch = Stretch { start: self.line_start, ..Stretch::default() };
            return;
        }
        self.add_blocks(&style, paragraph);
        self.text.push('\n');
        self.line_start = self.text.len();
        let starts_page = take(&mut self.ends_section);
        self.stretch = Stretch { start: self.line_start, starts_page, ..Stretch::default() };
    }

    /// Hands on the paragraph that has ended: whole, or in parts if a break sets off a title in it.
    fn add_blocks(&mut self, style: &NamedStyle, paragraph: Formatting) {
        let mut stretches = take(&mut self.stretches);
        stretches.push(take(&mut self.stretch));
        stretches[0].starts_page |= paragraph.starts_page == Some(true);
        let number =
            paragraph.list.and_then(|list| self.lists.next(list, paragraph.list_level, &style.id));
        let mut number = number.unwrap_or_default();
        let end_of = |at: usize| stretches.get(at + 1).map_or(self.text.len(), |next| next.start);
        let is_title = |at: usize| may_be_title(&self.text[stretches[at].start..end_of(at)]);
        let mut first = 0;
        for (at, next) in stretches.iter().skip(1).map(Some).chain([None]).enumerate() {
            // `Chapter 3` and the title below it are one heading.
            let goes_on = |next: &Stretch| !next.starts_page && is_title(at) == is_title(at + 1);
            if next.is_some_and(goes_on) {
                continue;
            }
            let stretch = &stretches[first];
            let formatting = stretch.formatting.unwrap_or(paragraph);
            let is_prose = stretches.len() > 1 && stretch.formatting.is_some() && !is_title(first);
            let is_heading =
                |purpose: &Purpose| *purpose == Purpose::Contents || !is_prose || first == 0;
            let block = Block {
                range: stretch.start..end_of(at),
                purpose: formatting.purpose.filter(is_heading).unwrap_or_default(),
                look: Look {
                    style: stretch.style.clone().unwrap_or_else(|| style.name.clone()),
                    size: formatting.size.unwrap_or(self.styles.size),
                    bold: formatting.bold == Some(true),
                    centred: paragraph.centred == Some(true),
                },
                number: take(&mut number),
                starts_page: stretch.starts_page,
            };
            self.typeset.add(&self.text, block);
            first = at + 1;
        }
        stretches.clear();
        self.stretches = stretches;
    }

    fn formatting(&self) -> Formatting {
        let paragraph = self.paragraph.over(self.style.formatting);
        self.run.as_ref().map_or(paragraph, |(run, _)| run.over(paragraph))
    }

    fn write(&mut self, words: &str) {
        let formatting = self.formatting();
        match memchr::memchr2(b'\n', b'\r', words.as_bytes()) {
            _ if formatting.hidden == Some(true) => return,
            _ if formatting.raised == Some(true) && is_note_number(words) => {
                return self.text.push_str(&raised(words));
            }
            None => self.text.push_str(words),
            Some(_) => self.text.push_str(&words.replace(['\n', '\r'], " ")),
        }
        let style = self.run.as_ref().and_then(|(_, style)| style.as_ref());
        match &mut self.stretch.formatting {
            _ if words.trim_start().is_empty() => {}
            None => {
                (self.stretch.formatting, self.stretch.style) = (Some(formatting), style.cloned())
            }
            Some(common) => {
                common.bold = common.bold.filter(|_| formatting.bold == Some(true));
                if common.purpose != formatting.purpose {
                    common.purpose = self.paragraph.over(self.style.formatting).purpose;
                }
                self.stretch.style.take_if(|first| Some(&*first) != style);
            }
        }
    }
}
