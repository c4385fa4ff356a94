//! DOCX: one line for each paragraph, so that line numbers are paragraph numbers, with tracked
//! changes read as accepted.

use std::ops::Range;

use foldhash::HashMap;
use inkdex_text::numerals::strip_prefix_ignoring_case;
use inkdex_text::{Code, Notice};
use quick_xml::events::{BytesStart, Event};

use crate::archive::{Archive, MAX_NESTING, resolve, too_deep};
use crate::heading_line::MAX_HEADINGS;
use crate::xml::{XmlEvent, is_note_number, raised, unescape, walk};
use crate::{Content, Format, HeadingLine, Source};

const INVALID: Code = Code::DocxInvalid;

/// What a paragraph's style makes of it.
#[derive(Clone, Copy, Default, PartialEq)]
enum Purpose {
    #[default]
    Text,
    Title,
    Heading(u8),
    /// A line of a generated table of contents.
    Contents,
}

impl Purpose {
    fn of_style_name(name: &str) -> Option<Self> {
        let level = |prefix| strip_prefix_ignoring_case(name, prefix)?.trim().parse::<u8>().ok();
        let title = name.eq_ignore_ascii_case("title").then_some(Self::Title);
        title.or(level("heading").map(Self::Heading)).or(level("toc").map(|_| Self::Contents))
    }

    /// Level 9 is body text.
    fn of_outline_level(level: &str) -> Self {
        level
            .parse()
            .ok()
            .filter(|level| *level < 9)
            .map_or(Self::Text, |level: u8| Self::Heading(level + 1))
    }
}

/// What a style, or formatting applied directly, says. What it leaves unsaid is inherited.
#[derive(Clone, Copy, Default)]
struct Formatting {
    purpose: Option<Purpose>,
    hidden: Option<bool>,
    raised: Option<bool>,
    /// The paragraph is the large first letter of the next.
    drop_cap: Option<bool>,
}

impl Formatting {
    /// Takes in one element of a paragraph's or a run's properties.
    fn set(&mut self, property: &str, attribute: impl Fn(&str) -> Option<String>) {
        let is = |name: &str| property.eq_ignore_ascii_case(name);
        let value = || attribute("val").unwrap_or_default();
        if is("vanish") {
            self.hidden = Some(!matches!(&*value(), "0" | "false" | "off"));
        } else if is("vertAlign") {
            self.raised = Some(value() == "superscript");
        } else if is("framePr") {
            self.drop_cap = attribute("dropcap").map(|kind| kind != "none");
        }
    }

    fn over(self, base: Self) -> Self {
        Self {
            purpose: self.purpose.or(base.purpose),
            hidden: self.hidden.or(base.hidden),
            raised: self.raised.or(base.raised),
            drop_cap: self.drop_cap.or(base.drop_cap),
        }
    }
}

pub(crate) struct Docx;

impl Format for Docx {
    fn name(&self) -> &'static str {
        "docx"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["docx"]
    }

    fn read(&self, source: Source) -> Result<Content, Notice> {
        read(source)
    }
}

fn read(source: Source) -> Result<Content, Notice> {
    let pattern = source.pattern;
    let mut archive = Archive::open(source, INVALID)?;
    let main = main_part(&mut archive)?;
    let mut part = |name: &str| archive.text(&resolve(&main, name).0);
    let mut body = Paragraphs {
        styles: styles(&part("styles.xml")?.unwrap_or_default())?,
        ..Paragraphs::default()
    };
    body.read(&part("")?.ok_or_else(|| invalid(&format!("{main} is missing")))?)?;
    let (special, notes_start) = (std::mem::take(&mut body.special), body.text.len());
    for notes in ["footnotes.xml", "endnotes.xml"] {
        body.read(&part(notes)?.unwrap_or_default())?;
    }

    let text = body.text;
    let written = |line: &Range<usize>| text[line.clone()].trim();
    let headings = special.iter().filter_map(|(purpose, line)| match purpose {
        Purpose::Heading(level) => {
            Some(HeadingLine::heading(&text, line.clone(), written(line), *level, pattern))
        }
        _ => None,
    });
    let title = special
        .iter()
        .find(|(purpose, line)| *purpose == Purpose::Title && !written(line).is_empty());
    let (title, headings) = (title.map(|(_, line)| written(line).to_owned()), headings.collect());
    let notes_start = Some(notes_start as u64).filter(|_| notes_start < text.len());
    let mut content = Content::of_paragraphs(text, headings, pattern);
    content.marks.retain(|mark| {
        let found = special.binary_search_by_key(&mark.start, |(_, line)| line.start as u64);
        !found.is_ok_and(|at| special[at].0 == Purpose::Contents)
    });
    Ok(Content { hash: archive.hash(), title, notes_start, ..content })
}

fn invalid(cause: &str) -> Notice {
    Notice::new(INVALID, format!("{cause}; open it in a word processor and save it again as DOCX"))
}

fn main_part(archive: &mut Archive) -> Result<String, Notice> {
    let mut main = "word/document.xml".to_owned();
    walk(&archive.text("_rels/.rels")?.unwrap_or_default(), |markup| {
        if let XmlEvent::Open(element) = markup
            && element.get("type").is_some_and(|kind| kind.ends_with("/officeDocument"))
            && let Some(target) = element.get("target")
        {
            main = resolve("", target).0;
        }
    })?;
    Ok(main)
}

/// Ids differ with the language of Word, but the built-in names do not.
fn styles(source: &str) -> Result<HashMap<String, Formatting>, Notice> {
    let mut styles: HashMap<String, (Formatting, String)> = HashMap::default();
    let mut current = None;
    walk(source, |markup| {
        let XmlEvent::Open(element) = markup else { return };
        if element.name == "style" {
            current = element.get("styleid").map(str::to_owned);
        }
        let Some(id) = &current else { return };
        let (style, base) = styles.entry(id.clone()).or_default();
        let value = element.get("val").unwrap_or_default();
        match element.name.as_str() {
            "name" => style.purpose = Purpose::of_style_name(value),
            "basedon" => value.clone_into(base),
            "outlinelvl" => _ = style.purpose.get_or_insert(Purpose::of_outline_level(value)),
            property => style.set(property, |name| element.get(name).map(str::to_owned)),
        }
    })?;
    let inherited = |style| {
        let lineage =
            std::iter::successors(Some(style), |(_, base): &&(_, String)| styles.get(base));
        lineage.take(16).fold(Formatting::default(), |style, (base, _)| style.over(*base))
    };
    Ok(styles.iter().map(|(id, style)| (id.clone(), inherited(style))).collect())
}

#[derive(Default)]
struct Paragraphs {
    styles: HashMap<String, Formatting>,
    text: String,
    /// The paragraphs that are not plain text.
    special: Vec<(Purpose, Range<usize>)>,
    line_start: usize,
    paragraph: Formatting,
    /// The open run's own style. The properties of a paragraph's end mark belong to no run.
    run: Option<Formatting>,
    numbered: bool,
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
    fn read(&mut self, source: &str) -> Result<(), Notice> {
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
            "r" => self.run = Some(Formatting::default()),
            "rStyle" => {
                let style = self.styles.get(&attribute("val").unwrap_or_default());
                self.run = self.run.map(|run| run.over(style.copied().unwrap_or_default()));
            }
            name @ ("vanish" | "vertAlign") => {
                self.run.iter_mut().for_each(|run| run.set(name, attribute))
            }
            "framePr" if is_outer => self.paragraph.set("framePr", attribute),
            "tab" | "ptab" | "br" | "cr" | "noBreakHyphen"
                if self.run_style().hidden == Some(true) => {}
            "tab" | "ptab" => self.text.push('\t'),
            "br" | "cr" if self.text.len() > self.line_start => self.text.push(' '),
            "noBreakHyphen" => self.text.push('-'),
            "pStyle" if is_outer => {
                let id = attribute("val").unwrap_or_default();
                let named =
                    || Formatting { purpose: Purpose::of_style_name(&id), ..Formatting::default() };
                self.paragraph = self.styles.get(&id).copied().unwrap_or_else(named);
            }
            "outlineLvl" if is_outer => {
                self.paragraph.purpose =
                    Some(Purpose::of_outline_level(&attribute("val").unwrap_or_default()))
            }
            "numPr" => self.numbered = true,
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

    fn end_paragraph(&mut self) {
        self.open_paragraphs = self.open_paragraphs.saturating_sub(1);
        if self.open_paragraphs > 0 {
            return self.text.push(' ');
        }
        let (style, numbered) =
            (std::mem::take(&mut self.paragraph), std::mem::take(&mut self.numbered));
        let purpose = style.purpose.unwrap_or_default();
        if std::mem::take(&mut self.joins_next) {
            return;
        }
        if style.drop_cap == Some(true) {
            // The letter moves to its word and leaves an empty line, so paragraphs keep their numbers.
            self.text.insert(self.line_start, '\n');
            self.line_start += 1;
            return;
        }
        let line = self.line_start..self.text.len();
        // An empty heading is a stray, unless Word prints a number in it.
        let is_shown = numbered || !self.text[line.clone()].trim().is_empty();
        if purpose != Purpose::Text && is_shown && self.special.len() < MAX_HEADINGS {
            self.special.push((purpose, line));
        }
        self.text.push('\n');
        self.line_start = self.text.len();
    }

    fn run_style(&self) -> Formatting {
        self.run.unwrap_or_default().over(self.paragraph)
    }

    fn write(&mut self, words: &str) {
        let style = self.run_style();
        match memchr::memchr2(b'\n', b'\r', words.as_bytes()) {
            _ if style.hidden == Some(true) => {}
            _ if style.raised == Some(true) && is_note_number(words) => {
                self.text.push_str(&raised(words))
            }
            None => self.text.push_str(words),
            Some(_) => self.text.push_str(&words.replace(['\n', '\r'], " ")),
        }
    }
}
