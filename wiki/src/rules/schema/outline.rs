//! A schema file as the CommonMark parser divides it: headings, list items, lines and tables.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::SEPARATORS;

/// One piece of the file. Its text keeps the marks of code and emphasis, which tell names from prose.
pub(super) enum Part {
    Heading {
        level: usize,
        title: String,
    },
    /// The first line of a list item.
    Item {
        text: String,
        heads_a_group: bool,
    },
    /// Any other line of prose.
    Line(String),
    /// A line of fenced code.
    Code(String),
    /// The cells of each row, the header first.
    Table(Vec<Vec<String>>),
}

/// The parts of `text` in their order.
pub(super) fn outline(text: &str) -> Vec<Part> {
    let mut reader = Reader::default();
    reader.read(&as_typed(text));
    reader.parts
}

/// `text` with the spaces and bullets of a word processor or a web page as plain ones.
fn as_typed(text: &str) -> String {
    let plain = text.chars().filter_map(|character| match character {
        '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => None,
        space if space.is_whitespace() && !space.is_ascii() => Some(' '),
        other => Some(other),
    });
    let plain = plain.collect::<String>().replace("&nbsp;", " ");
    let lines = plain.split_inclusive('\n').map(|line| {
        let item = line.trim_start_matches([' ', '\t']);
        match item.strip_prefix(['•', '◦', '▪', '–', '・']) {
            Some(text) => format!("{}- {text}", &line[..line.len() - item.len()]),
            None => line.to_owned(),
        }
    });
    lines.collect()
}

#[derive(Default)]
struct Reader {
    parts: Vec<Part>,
    /// The text since the last part ended.
    text: String,
    opens_item: bool,
    /// How many lists are open.
    depth: usize,
    /// Whether this is the second reading, of an indented block.
    is_indented: bool,
}

impl Reader {
    fn read(&mut self, text: &str) {
        let (mut rows, mut is_fenced) = (Vec::<Vec<String>>::new(), false);
        for event in Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS) {
            match event {
                Event::Text(text) => self.text += &text,
                Event::Code(name) => self.text.extend(["`", &name, "`"]),
                Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => self.text += "**",
                Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => self.text += "*",
                Event::InlineHtml(tag) if tag.starts_with("<br") => self.text += ", ",
                // A list of names may be wrapped after a comma.
                Event::SoftBreak if self.text.ends_with(SEPARATORS) => self.text += " ",
                Event::SoftBreak
                | Event::HardBreak
                | Event::End(TagEnd::Paragraph | TagEnd::Item) => {
                    self.end_line();
                }
                Event::Start(Tag::Item) => self.opens_item = true,
                Event::Start(Tag::List(_)) => {
                    self.end_line();
                    if let Some(Part::Item { heads_a_group, .. }) = self.parts.last_mut() {
                        *heads_a_group |= self.depth > 0;
                    }
                    self.depth += 1;
                }
                Event::End(TagEnd::List(_)) => self.depth -= 1,
                Event::Start(Tag::Heading { .. } | Tag::Table(_) | Tag::BlockQuote(_)) => {
                    self.end_line()
                }
                Event::End(TagEnd::Heading(level)) => {
                    let title = std::mem::take(&mut self.text);
                    self.parts.push(Part::Heading { level: level as usize, title });
                }
                Event::Start(Tag::TableHead | Tag::TableRow) => rows.push(Vec::new()),
                Event::End(TagEnd::TableCell) => {
                    let cell = std::mem::take(&mut self.text);
                    rows.last_mut().into_iter().for_each(|row| row.push(cell.clone()));
                }
                Event::End(TagEnd::Table) => {
                    self.parts.push(Part::Table(std::mem::take(&mut rows)))
                }
                Event::Start(Tag::CodeBlock(kind)) => {
                    self.end_line();
                    is_fenced = kind != CodeBlockKind::Indented;
                }
                Event::End(TagEnd::CodeBlock) => {
                    let code = std::mem::take(&mut self.text);
                    let lines = code.lines().map(str::trim_start);
                    match is_fenced {
                        true => self.parts.extend(lines.map(|line| Part::Code(line.to_owned()))),
                        // What is indented here is meant as a list.
                        false if !self.is_indented => {
                            self.is_indented = true;
                            self.read(&code);
                            self.is_indented = false;
                        }
                        false => {}
                    }
                }
                _ => {}
            }
        }
    }

    fn end_line(&mut self) {
        let text = std::mem::take(&mut self.text).trim().to_owned();
        match std::mem::take(&mut self.opens_item) {
            _ if text.is_empty() => {}
            true => self.parts.push(Part::Item { text, heads_a_group: false }),
            false => self.parts.push(Part::Line(text)),
        }
    }
}
