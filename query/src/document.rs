//! `document`: the whole text of some documents, a page at a time.

use std::ops::Range;

use inkdex_storage::{DocumentIndex, FileEntry, FileIndex, IndexRange, PassageIndex};
use inkdex_text::fold;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::page::{Page, Position};
use crate::scope::{chapter_at, one_book};
use crate::view::View;
use crate::{
    Call, Exploration, ExploreRequest, NoDetails, Operation, QueryError, RefKind, ask_which_book,
    document_ref, excerpt, file_ref,
};

/// The text of the documents that the query or a chapter's position names.
#[derive(Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    /// A chapter's position in reading order (from 1; a prologue is 0), or a label such as "Chapter 23".
    #[schemars(range(max = 1_000_000))]
    pub target_chapter: Option<u32>,
}

impl<M> Operation<M> for Document {
    const NAME: &str = "document";
    const SUMMARY: &str = "pages through the text of documents whose path or title contains the query, or of \
        targetChapter.";
    const IS_IN_READING_ORDER: bool = true;
    type Details = NoDetails;

    /// A query here names its documents, as a path does.
    fn sees_every_file(&self, request: &ExploreRequest) -> bool {
        request.query.contains(['.', '/', ':'])
    }

    fn answer(&self, call: &Call<M>) -> Result<Exploration, QueryError> {
        let Call { view, scope, request, .. } = *call;
        let mut chapter = None;
        if let Some(position) = self.target_chapter {
            match one_book(view, scope)? {
                Ok(book) => chapter = Some(chapter_at(view, book, position)?),
                Err(several) => return ask_which_book(view, &several, request.limit),
            }
        }
        let (mut spans, name) = (Vec::new(), request.query.trim());
        let folded = fold(name);
        let mut named = (None, Vec::new());
        for (file, mut visible) in scope.visible() {
            if let Some(parts) = &chapter {
                let own = parts.iter().filter(|(part, _)| part.index == file);
                let own = own.map(|(part, document)| part.detail.passages_of(*document));
                let Some(own) = own.reduce(|first, last| first.start..last.end) else { continue };
                visible = overlap(&visible, &own);
            }
            if named.0 != Some(file) {
                named = (Some(file), passages_named(view, file, name, &folded)?);
            }
            let shown = named.1.iter().map(|passages| overlap(passages, &visible));
            spans.extend(shown.filter(|shown| !shown.is_empty()).map(|shown| (file, shown)));
        }
        view.layout.sort(&mut spans, |(file, _)| *file);
        let message = "No document here has that in its path or title. Leave `query` empty for all, or use `search` to look in the text.";
        Ok(page_of_spans(view, &spans, request)?.or_explain(message))
    }
}

/// The passages of a file's documents that have `name` in their path or title, or as their ref.
fn passages_named(
    view: &View,
    file: FileIndex,
    name: &str,
    folded: &str,
) -> Result<Vec<Range<PassageIndex>>, QueryError> {
    let entry = &view.snapshot.files()[file];
    let whole = || {
        Vec::from_iter(Some(PassageIndex::FIRST..PassageIndex::new(entry.passage_count() as usize)))
    };
    let names = [Some(&*entry.path), view.layout.listed_title(file)];
    if names.into_iter().flatten().any(|name| fold(name).contains(folded)) {
        return Ok(whole());
    }
    // So that a vault is searched without opening its notes.
    if is_one_note(entry) && !name.starts_with(&*entry.path) {
        let is_ref = RefKind::of(name) == Some(RefKind::Doc) && file_ref(view, &entry.path) == name;
        return Ok(if is_ref || fold(&entry.title).contains(folded) {
            whole()
        } else {
            Vec::new()
        });
    }
    let detail = view.open(file)?.detail;
    let named = DocumentIndex::numbering(&detail.documents).filter(|(_, (_, document))| {
        fold(&document.title).contains(folded)
            || (RefKind::of(name) == Some(RefKind::Doc)
                && document_ref(view, &entry.path, document) == name)
    });
    let mut passages: Vec<_> = named.map(|(document, _)| detail.passages_of(document)).collect();
    // An EPUB's results name an entry: `book.epub#text/ch1.xhtml`.
    let wanted = name.strip_prefix(&*entry.path).and_then(|rest| rest.strip_prefix('#'));
    if let Some(index) = detail.entries.iter().position(|entry| Some(&*entry.1) == wanted) {
        let end = detail
            .entries
            .get(index + 1)
            .map_or(PassageIndex::new(detail.passages.len()), |next| detail.passage_at(next.0));
        passages.push(detail.passage_at(detail.entries[index].0)..end);
    }
    Ok(passages)
}

fn page_of_spans(
    view: &View,
    spans: &[(FileIndex, Range<PassageIndex>)],
    request: &ExploreRequest,
) -> Result<Exploration, QueryError> {
    let mut page = Page::new(request)?;
    let mut next = page.start;
    let places = spans
        .iter()
        .flat_map(|(file, passages)| passages.each().map(move |passage| (*file, passage)));
    for (file, passage) in places.skip(next.result) {
        let file = view.open(file)?;
        let text = view.passage_text(&file, passage)?;
        let shown = excerpt::trim(&text, text.floor_char_boundary(next.byte)..text.len());
        if shown.is_empty()
            || page.try_push(view.span_item(&file, passage, shown.clone(), [], 1.0)?)
        {
            next = Position { result: next.result + 1, byte: 0 };
            continue;
        }
        if page.is_empty() {
            next.byte = shown.start
                + excerpt::fitting_length(
                    &text[shown.clone()],
                    request.budget_tokens,
                    request.tokenizer,
                );
            page.push_last(view.span_item(
                &file,
                passage,
                excerpt::trim(&text, shown.start..next.byte),
                [],
                1.0,
            )?);
        }
        break;
    }
    Ok(page.finish_at(next, spans.iter().map(|span| span.1.each().len()).sum()))
}

/// Such a file's one document has the title and the ref of the file.
pub fn is_one_note(file: &FileEntry) -> bool {
    file.document_count() == 1 && file.first_chapter.is_none()
}

fn overlap(a: &Range<PassageIndex>, b: &Range<PassageIndex>) -> Range<PassageIndex> {
    a.start.max(b.start)..a.end.min(b.end)
}
