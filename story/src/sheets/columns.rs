//! What a column of a table, a labelled line or a key of an object means.
//!
//! Authors name their columns freely, so a label is known by the words in it, and a column whose
//! label says nothing by what its cells hold.

use std::ops::Range;

use super::markup::{Markup, Row};
use super::status::Verdict;
use super::words::Words;

/// What a record's field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Id,
    /// The name of a hook.
    Hook,
    Title,
    /// What happens in a chapter.
    Events,
    /// Any other description.
    Text,
    Status,
    Chapter,
    Planted,
    Echoed,
    LastAdvanced,
    Resolved,
    /// When or how a hook is meant to be paid off.
    Due,
    Other,
}

const PAYOFF: &str = "payoff*|pay off|pays off|paid|resol*|reveal*|closed|answer*|回收|收回|揭晓|揭示|揭露|兑现|解决";
const EXPECTED: &str =
    "expect*|intend*|plan|planned|target|latest|by|预期|预计|预定|计划|最迟|目标|拟";

const MEANINGS: [(Meaning, &str); 13] = [
    (
        Meaning::Other,
        "core|timing|pace|type|arc|changes|activity|how|节奏|类型|变化|动态|方式|级别|情绪|回收卷",
    ),
    (Meaning::Id, "id|no|number|编号|序号|代号"),
    (Meaning::Status, "status|state|done|状态|是否|进度"),
    (Meaning::Due, "due|deadline"),
    (Meaning::LastAdvanced, "last|latest|最近|最后"),
    (
        Meaning::Planted,
        "plant*|setup|set up|seeded|sown|introduc*|first|start*|opened|raised|created|埋|起始|首次|铺垫|设置|出现",
    ),
    (Meaning::Echoed, "echo*|advanc*|reinforc*|remind*|callback*|develop*|touched|推进|呼应|强化"),
    (Meaning::Resolved, PAYOFF),
    (
        Meaning::Hook,
        "hook*|foreshadow*|clue*|thread*|promise|mystery|question|seed|伏笔|线索|悬念|暗线|钩子",
    ),
    (
        Meaning::Events,
        "event*|summary|synopsis|recap|happen*|beat*|plot|事件|概要|梗概|摘要|情节|剧情",
    ),
    (Meaning::Title, "title|name|标题|章名|名称"),
    (Meaning::Chapter, "chapter*|ch|chap|章|回目"),
    (Meaning::Text, "descri*|content*|detail*|what|goal|purpose|内容|描述|说明|要点|任务|目标"),
];

impl Meaning {
    pub fn of(label: &Words) -> Self {
        match label.meaning(&MEANINGS) {
            _ if label.has(PAYOFF) && label.has(EXPECTED) => Self::Due,
            Some(Self::Id) if label.has("chapter|ch|章") => Self::Chapter,
            // `#` has no word.
            None if label.is_empty() => Self::Id,
            meaning => meaning.unwrap_or(Self::Other),
        }
    }
}

/// One field of a record.
#[derive(Clone)]
pub(super) struct Cell {
    pub meaning: Meaning,
    pub label: Range<usize>,
    pub value: Range<usize>,
}

/// A table's row, the labelled lines of a section or an item, or a JSON object.
pub(super) struct Record {
    pub range: Range<usize>,
    pub cells: Vec<Cell>,
}

impl Record {
    pub fn new(
        page: &Markup,
        range: Range<usize>,
        fields: impl Iterator<Item = (Range<usize>, Range<usize>)>,
    ) -> Self {
        let cell =
            |(label, value)| Cell { meaning: Meaning::of(&page.words(&label)), label, value };
        Self { range, cells: fields.map(cell).collect() }
    }

    /// The labelled lines in `lines`, as a record of all of `range`.
    pub fn of_lines(page: &Markup, range: Range<usize>, lines: Range<usize>) -> Self {
        Self::new(page, range, page.fields(lines).map(|field| (field.label, field.value)))
    }

    pub fn has(&self, meaning: Meaning) -> bool {
        self.cells.iter().any(|cell| cell.meaning == meaning)
    }

    /// The first value of this meaning that is not blank.
    pub fn get(&self, page: &Markup, meaning: Meaning) -> Option<Range<usize>> {
        let values = self.cells.iter().filter(|cell| cell.meaning == meaning);
        values.map(|cell| cell.value.clone()).find(|value| !is_blank(page, value))
    }

    /// The value with one of these very labels, blank or not.
    pub fn labelled(&self, page: &Markup, labels: &str) -> Option<Range<usize>> {
        self.cells
            .iter()
            .find(|cell| page.is_label(&cell.label, labels))
            .map(|cell| cell.value.clone())
    }

    /// The positions of the chapters in all its fields of this meaning.
    pub fn chapters(&self, page: &Markup, meaning: Meaning) -> Vec<u32> {
        let values = self.cells.iter().filter(|cell| cell.meaning == meaning);
        values.flat_map(|cell| page.calendar.read(&page.text[cell.value.clone()])).collect()
    }
}

pub(super) fn is_blank(page: &Markup, value: &Range<usize>) -> bool {
    page.trim(value.clone(), &['-', '—', '.', '…']).is_empty()
        || page.is_label(value, "tbd|na|none|无|待定")
}

/// The rows of each table as records. Loose rows go under the last header of their width.
pub(super) fn tables(page: &Markup) -> Vec<Vec<Record>> {
    let records = |header: &Row, rows: &[&Row]| {
        let meanings: Vec<_> = header.cells.iter().map(|it| Meaning::of(&page.words(it))).collect();
        let record = |row: &&Row| {
            let cells = meanings.iter().zip(&header.cells).zip(&row.cells);
            let cell = |((&meaning, label), value): ((_, &Range<usize>), &Range<usize>)| Cell {
                meaning,
                label: label.clone(),
                value: value.clone(),
            };
            Record { range: row.range.clone(), cells: cells.map(cell).collect() }
        };
        rows.iter().map(record).collect()
    };
    let loose = page.loose_rows();
    let mut tables: Vec<(&Row, Vec<&Row>)> =
        page.tables.iter().map(|table| (&table[0], table[1..].iter().collect())).collect();
    for row in &loose {
        let is_label = |cell: &&Range<usize>| {
            cell.len() < 32
                && !page.text[(*cell).clone()].contains(|c: char| c.is_ascii_digit())
                && Meaning::of(&page.words(cell)) != Meaning::Other
        };
        let above = tables.partition_point(|table| table.0.range.start < row.range.start);
        if row.cells.iter().filter(is_label).count() * 2 > row.cells.len() {
            tables.insert(above, (row, Vec::new()));
        } else if let Some(table) =
            tables[..above].last_mut().filter(|it| it.0.cells.len() == row.cells.len())
        {
            table.1.push(row);
        }
    }
    tables.iter().map(|(header, rows)| records(header, rows)).collect()
}

/// In a table that is known to list hooks, gives a meaning to the columns whose labels have none:
/// one of statuses is the status, and those of chapters say where a hook is planted and paid off.
pub(super) fn infer(page: &Markup, table: &mut [Record]) {
    for column in 0..table.first().map_or(0, |first| first.cells.len()) {
        let values = table.iter().filter_map(|row| row.cells.get(column)).map(|it| &it.value);
        let values: Vec<&str> =
            values.filter(|it| !is_blank(page, it)).map(|it| &page.text[it.clone()]).collect();
        let mostly = |test: &dyn Fn(&str) -> bool| {
            values.iter().filter(|value| value.len() < 40 && test(value)).count() * 3
                > values.len() * 2
        };
        let lacks = |meaning: &Meaning| !table[0].has(*meaning);
        let counts_rows =
            column == 0 && values.iter().zip(1..).all(|(value, row)| value.parse() == Ok(row));
        let meaning = match table[0].cells[column].meaning {
            Meaning::Other | Meaning::Chapter
                if !counts_rows && mostly(&|it| !page.calendar.read(it).is_empty()) =>
            {
                [Meaning::Planted, Meaning::Resolved].into_iter().find(lacks)
            }
            Meaning::Other if mostly(&|it| Verdict::of(it).is_some()) => {
                Some(Meaning::Status).filter(lacks)
            }
            _ => None,
        };
        for cell in table.iter_mut().filter_map(|row| row.cells.get_mut(column)) {
            cell.meaning = meaning.unwrap_or(cell.meaning);
        }
    }
}
