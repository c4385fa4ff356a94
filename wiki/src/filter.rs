//! Which notes pass a filter.
//!
//! The first filter on a key gathers that key's values from all notes into a column, where each
//! distinct value stands once. A filter then tests those values, and passes over a flat list of
//! numbers. The columns last until the vault's next revision.

pub mod condition;

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use inkdex_formats::is_canvas;
use inkdex_text::paths::folder_of;
use inkdex_text::{Code, FieldShape, Note, Notice, Task};
use parking_lot::Mutex;
use rayon::prelude::*;

use self::condition::{Condition, Scalar, Test};
use crate::links::graph::{Graph, Node};

/// Past this many, the columns are dropped and gathered again as they are needed.
const MOST_COLUMNS: usize = 32;

/// What a note must be to be listed or found. Every part must hold.
#[derive(Clone, Debug, Default, Hash)]
pub struct Filter {
    /// It lies in this folder, or deeper.
    pub folder: Option<String>,
    /// It has this tag, or one nested under it.
    pub tag: Option<String>,
    /// Its `type`.
    pub kind: Option<String>,
    /// Its `author`.
    pub author: Option<String>,
    /// The entries of `where`.
    pub conditions: Vec<Condition>,
    /// It has a task in this state.
    pub tasks: Option<TaskState>,
}

/// Whether a task's box is ticked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TaskState {
    /// It is not.
    Open,
    /// It is.
    Done,
}

/// What a column holds of each note.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    /// A key of the front matter, in lower case.
    Key(String),
    /// Those of the prose too.
    Tags,
    /// A canvas has none, and so is in no list of notes.
    Folder,
    /// One value if the note has a task in this state.
    Tasks(TaskState),
}

/// The values that the notes have for one source.
#[derive(Default)]
struct Column {
    /// Each distinct value, as written and as it compares.
    values: Vec<(Box<str>, Scalar)>,
    /// A file's number in the catalog and the number of a value, for each value that a note has.
    cells: Vec<[u32; 2]>,
}

/// The columns that filters have asked for in one revision.
#[derive(Default)]
pub(crate) struct Columns(Mutex<HashMap<Source, Arc<Column>>>);

/// The notes that pass a filter, by their numbers in the catalog.
pub struct Passing {
    pub files: FixedBitSet,
    /// One for each key that no note has, which may be misspelt.
    pub notices: Vec<Notice>,
}

impl Graph {
    /// The notes of the revision last followed that pass `filter`.
    pub fn passing(&self, filter: &Filter) -> Passing {
        let folder = Test::Under(filter.folder.clone().unwrap_or_default());
        let mut files =
            self.having(&self.column(Source::Folder), |name, value| folder.passes(name, value));
        if let Some(state) = filter.tasks {
            files.intersect_with(&self.having(&self.column(Source::Tasks(state)), |_, _| true));
        }
        let tag =
            filter.tag.as_ref().map(|tag| Test::Under(tag.trim_start_matches('#').to_owned()));
        let named = [("type", &filter.kind), ("author", &filter.author)].into_iter();
        let named = named.filter_map(|(key, value)| Some(Condition::equal(key, value.as_ref()?)));
        for condition in named.chain(tag.map(|tag| Condition::of("tags", vec![tag]))) {
            self.narrow(&mut files, &condition);
        }
        let unknown =
            filter.conditions.iter().filter(|condition| !self.narrow(&mut files, condition));
        let notices = unknown.map(|Condition { key, .. }| {
            Notice::new(
                Code::FieldUnknown,
                format!("No note has a value for `{key}`; check its spelling."),
            )
        });
        let notices = notices.collect();
        Passing { files, notices }
    }

    /// Drops the files that fail `condition`, and returns whether any note has its key.
    fn narrow(&self, files: &mut FixedBitSet, condition: &Condition) -> bool {
        let Condition { key, any, all, none, allows_blank } = condition;
        let key = key.to_ascii_lowercase();
        let column = self.column(if key == "tags" { Source::Tags } else { Source::Key(key) });
        if !any.is_empty() || !all.is_empty() || *allows_blank {
            let mut passing = self.having(&column, |written, value| {
                (any.iter().any(|test| test.passes(written, value))
                    || any.is_empty() && !all.is_empty())
                    && all.iter().all(|test| test.passes(written, value))
            });
            if *allows_blank {
                let mut blank = self.having(&column, |_, _| true);
                blank.toggle_range(..);
                passing.union_with(&blank);
            }
            files.intersect_with(&passing);
        }
        if !none.is_empty() {
            let is_barred =
                |written: &str, value: &Scalar| none.iter().any(|test| test.passes(written, value));
            files.difference_with(&self.having(&column, is_barred));
        }
        !column.cells.is_empty()
    }

    /// The files with a value in `column` that `passes`.
    fn having(&self, column: &Column, passes: impl Fn(&str, &Scalar) -> bool) -> FixedBitSet {
        let passed =
            Vec::from_iter(column.values.iter().map(|(written, value)| passes(written, value)));
        let mut files = FixedBitSet::with_capacity(self.catalog().files().len());
        let cells = column.cells.iter().filter(|&&[_, value]| passed[value as usize]);
        cells.for_each(|&[file, _]| files.insert(file as usize));
        files
    }

    fn column(&self, source: Source) -> Arc<Column> {
        if let Some(column) = self.columns.0.lock().get(&source) {
            return column.clone();
        }
        let files = self.catalog().files().par_iter().enumerate();
        let written: Vec<(u32, &str)> = files
            .filter_map(|(number, file)| Some((number as u32, &*file.path, self.get(&file.path)?)))
            .flat_map_iter(|(number, path, node)| {
                source.values(path, node).map(move |value| (number, value))
            })
            .collect();
        let (mut numbers, mut distinct) = (HashMap::default(), Vec::new());
        let cells = written.into_iter().map(|(file, value)| {
            let number = numbers.entry(value).or_insert_with(|| {
                distinct.push(value);
                distinct.len() as u32 - 1
            });
            [file, *number]
        });
        let cells = cells.collect();
        let values = distinct.into_par_iter().map(|value| (value.into(), Scalar::new(value)));
        let column = Arc::new(Column { cells, values: values.collect() });
        let mut columns = self.columns.0.lock();
        if columns.len() >= MOST_COLUMNS {
            columns.clear();
        }
        columns.insert(source, column.clone());
        column
    }
}

impl Source {
    fn values<'a>(&self, path: &'a str, node: &'a Node) -> impl Iterator<Item = &'a str> + use<'a> {
        let note = &node.note;
        let (one, field, tags) = match self {
            Self::Key(key) => {
                let field = note.fields.get(key);
                // A map has a value, though not one that compares.
                (
                    field.filter(|field| field.shape == FieldShape::Nested).map(|_| ""),
                    field,
                    &[][..],
                )
            }
            Self::Tags => (None, None, &note.tags[..]),
            Self::Folder => (Some(folder_of(path)).filter(|_| !is_canvas(path)), None, &[][..]),
            Self::Tasks(state) => (state.of(note).next().map(|_| ""), None, &[][..]),
        };
        let values = field.into_iter().flat_map(|field| field.values());
        one.into_iter().chain(values).chain(tags.iter().map(String::as_str))
    }
}

impl TaskState {
    /// The tasks of `note` that are in this state.
    pub fn of(self, note: &Note) -> impl Iterator<Item = &Task> {
        note.tasks.iter().filter(move |task| task.is_done == (self == Self::Done))
    }
}
