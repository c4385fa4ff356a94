//! The parts of a Markdown page that sheets are made of: sections, tables and labelled lines.

use std::ops::Range;

use inkdex_formats::markdown::FrontMatter;
use inkdex_text::fold;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::Calendar;
use super::words::Words;

pub struct Markup<'a> {
    pub text: &'a str,
    /// Where the text starts, below any front matter.
    pub body: usize,
    pub sections: Vec<Section>,
    pub tables: Vec<Table>,
    /// The items of its lists, each with all that is nested in it.
    pub items: Vec<Item>,
    /// Of the book that the page is about.
    pub calendar: &'a Calendar,
}

pub struct Section {
    pub level: usize,
    /// The heading's words.
    pub title: Range<usize>,
    /// From the heading to the next one of its level or above.
    pub range: Range<usize>,
    /// From below the heading to the next one of any level.
    pub own: Range<usize>,
    /// The section that encloses it, as an index.
    pub parent: Option<usize>,
}

/// The first row is the header.
pub type Table = Vec<Row>;

pub struct Row {
    pub range: Range<usize>,
    pub cells: Vec<Range<usize>>,
}

/// An item of a list.
pub struct Item {
    pub range: Range<usize>,
    pub is_nested: bool,
}

/// A line such as `- **Aliases**: Annie`.
pub struct Field {
    pub line: Range<usize>,
    pub label: Range<usize>,
    pub value: Range<usize>,
}

impl<'a> Markup<'a> {
    pub fn parse(text: &'a str, calendar: &'a Calendar) -> Self {
        let body = FrontMatter::find(text).map_or(0, |front| front.range.end);
        let mut page = Self {
            text,
            body,
            sections: Vec::new(),
            tables: Vec::new(),
            items: Vec::new(),
            calendar,
        };
        let mut depth = 0;
        for (event, range) in
            Parser::new_ext(&text[body..], Options::ENABLE_TABLES).into_offset_iter()
        {
            let range = page.trim(range.start + body..range.end + body, &[]);
            match event {
                Event::Start(Tag::Heading { level, .. }) => {
                    page.open_section(level as usize, range)
                }
                Event::Start(Tag::Item) => {
                    page.items.push(Item { range, is_nested: depth > 0 });
                    depth += 1;
                }
                Event::End(TagEnd::Item) => depth -= 1,
                Event::Start(Tag::Table(_)) => page.tables.push(Vec::new()),
                Event::Start(Tag::TableHead | Tag::TableRow) => {
                    let row = Row { range, cells: Vec::new() };
                    page.tables
                        .last_mut()
                        .into_iter()
                        .zip([row])
                        .for_each(|(table, row)| table.push(row));
                }
                Event::End(TagEnd::TableCell) => {
                    if let Some(row) = page.tables.last_mut().and_then(|table| table.last_mut()) {
                        row.cells.push(range);
                    }
                }
                _ => {}
            }
        }
        page
    }

    /// A page of no markup, for text that is read in another way.
    pub fn bare(text: &'a str, calendar: &'a Calendar) -> Self {
        Self {
            text,
            body: 0,
            sections: Vec::new(),
            tables: Vec::new(),
            items: Vec::new(),
            calendar,
        }
    }

    /// Lines of three or more cells between `|` that Markdown takes for no table: rows after a blank
    /// line, or a ledger typed in columns.
    pub fn loose_rows(&self) -> Vec<Row> {
        let lines = self.lines(self.body..self.text.len());
        let rows = lines.filter(|line| self.text[line.clone()].matches('|').nth(1).is_some());
        let split = |range: Range<usize>| {
            let text = &self.text[range.clone()];
            let inner = range.start + usize::from(text.starts_with('|'))
                ..range.end - usize::from(text.ends_with('|'));
            let ends = self.text[inner.clone()].match_indices('|').map(|(at, _)| inner.start + at);
            let mut start = inner.start;
            let cells = ends
                .chain([inner.end])
                .map(|end| self.trim(std::mem::replace(&mut start, end + 1)..end, &[]));
            Row { cells: cells.collect(), range }
        };
        let is_rule = |line: &Range<usize>| self.trim(line.clone(), &['|', '-', ':']).is_empty();
        rows.filter(|line| self.row_at(line.start).is_none() && !is_rule(line)).map(split).collect()
    }

    fn row_at(&self, offset: usize) -> Option<&Row> {
        let table =
            self.tables[..self.tables.partition_point(|it| it[0].range.start <= offset)].last()?;
        table[..table.partition_point(|row| row.range.start <= offset)]
            .last()
            .filter(|row| offset < row.range.end)
    }

    /// The sections that hold an offset, the innermost first.
    pub fn sections_at(&self, offset: usize) -> impl Iterator<Item = &Section> {
        let innermost = self.sections.partition_point(|it| it.range.start <= offset).checked_sub(1);
        std::iter::successors(innermost, |&at| self.sections[at].parent)
            .map(|at| &self.sections[at])
    }

    /// The outermost items of the lists in a range.
    pub fn items_in(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let from = self.items.partition_point(|item| item.range.start < range.start);
        let inside = self.items[from..].iter().take_while(move |item| item.range.start < range.end);
        inside.filter(|item| !item.is_nested).map(|item| item.range.clone())
    }

    /// Whether an offset lies in an item of a list within a list.
    pub fn is_in_nested_item(&self, offset: usize) -> bool {
        let before = &self.items[..self.items.partition_point(|item| item.range.start <= offset)];
        before.last().is_some_and(|item| item.is_nested && offset < item.range.end)
    }

    pub fn words(&self, range: &Range<usize>) -> Words {
        Words::of(&self.text[range.clone()])
    }

    fn open_section(&mut self, level: usize, heading: Range<usize>) {
        let (start, end) = (heading.start, self.text.len());
        if let Some(last) = self.sections.last_mut() {
            last.own.end = start;
        }
        let mut parent = self.sections.len().checked_sub(1);
        while let Some(ended) =
            parent.map(|at| &mut self.sections[at]).filter(|it| it.level >= level)
        {
            (ended.range.end, parent) = (start, ended.parent);
        }
        let line = self.text[heading.clone()].lines().next().map_or(0, str::len);
        let title = self.trim(start..start + line, &['#', '*', '_']);
        self.sections.push(Section {
            level,
            title,
            range: start..end,
            own: heading.end..end,
            parent,
        });
    }

    /// The range without white space and `marks` at its ends.
    pub fn trim(&self, range: Range<usize>, marks: &[char]) -> Range<usize> {
        let is_edge = |c: char| c.is_whitespace() || marks.contains(&c);
        let text = &self.text[range.clone()];
        let start = range.end - text.trim_start_matches(is_edge).len();
        start..start + text.trim_matches(is_edge).len()
    }

    /// The words of a range, without emphasis and link marks.
    pub fn plain(&self, range: &Range<usize>) -> String {
        let text = self.text[range.clone()].replace("\\|", "|").replace("[[", "").replace("]]", "");
        text.replace(['*', '`'], "").trim().to_owned()
    }

    /// Whether the range is one of the `|`-separated labels, in any case, script or spacing.
    pub fn is_label(&self, range: &Range<usize>, labels: &str) -> bool {
        range.len() < 80 && self.words(range).is(labels)
    }

    /// The lines of a range that hold anything, without list marks.
    pub fn lines(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut start = range.start;
        self.text[range].split_inclusive('\n').filter_map(move |line| {
            let end = start + line.len();
            let item = line
                .trim_start()
                .strip_prefix(['-', '*', '+', '>'])
                .filter(|rest| rest.starts_with(' '));
            let line = self.trim(end - item.unwrap_or(line).len()..end, &[]);
            start = end;
            (!line.is_empty()).then_some(line)
        })
    }

    /// The labelled lines of a range, and its table rows of a label and a value.
    pub fn fields(&self, range: Range<usize>) -> impl Iterator<Item = Field> {
        self.lines(range).filter_map(|line| {
            match self.row_at(line.start).map(|row| &row.cells[..]) {
                Some([label, value]) => {
                    Some(Field { line, label: label.clone(), value: value.clone() })
                }
                Some(_) => None,
                None => self.field(line),
            }
        })
    }

    pub fn field(&self, line: Range<usize>) -> Option<Field> {
        let text = &self.text[line.clone()];
        let marks = [":", "：", " — ", " – ", " - ", "——"].into_iter();
        let (at, mark) = marks.filter_map(|mark| Some((text.find(mark)?, mark))).min()?;
        let label = self.trim(line.start..line.start + at, &['*', '_', '【', '】']);
        let value = self.trim(line.start + at + mark.len()..line.end, &['*']);
        (!label.is_empty() && !text.starts_with(['|', '#'])).then_some(Field { line, label, value })
    }

    /// The value of the first line in `range` with one of these labels.
    pub fn value_of(&self, range: Range<usize>, labels: &str) -> Option<Range<usize>> {
        self.fields(range)
            .find(|field| self.is_label(&field.label, labels))
            .map(|field| field.value)
    }

    pub fn aliases_in(&self, range: Range<usize>) -> Vec<String> {
        let lines = self.fields(range).filter(|field| self.is_label(&field.label, ALIASES));
        lines.flat_map(|field| self.list(&field.value)).collect()
    }

    pub fn list(&self, range: &Range<usize>) -> Vec<String> {
        let text = self.plain(range);
        let items = text.split([',', ';', '/', '，', '、', '；']).map(|item| {
            let item = item.split(['(', '（']).next().unwrap_or(item);
            item.trim_matches(|c: char| c.is_whitespace() || "[]\"“”「」。.".contains(c))
        });
        let is_none = |item: &str| ["", "-", "—", "none", "无"].contains(&fold(item).as_str());
        items.filter(|item| !is_none(item)).map(str::to_owned).collect()
    }
}

pub const ALIASES: &str = "alias|aliases|aka|alsoknownas|nickname|nicknames|knownas|\
    别名|别称|又名|昵称|绰号|外号|化名|小名|称号|曾用名|alternatenames|othernames|aliasesspellings";
