//! The required, pinned and excluded refs of a request.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use inkdex_storage::{DocumentIndex, FileIndex, IndexRange, Place};

use super::filler::{Filler, Piece, Subject};
use super::packet::{ContextRequest, OmissionReason};

use inkdex_query::{QueryError, RefKind, View, document_ref, file_ref, find_span, is_one_note};

use crate::model::Story;

/// The least of a required document or entity: its start. A required span is taken whole.
const REQUIRED_BYTES: usize = 900;

struct Named {
    piece: Piece,
    /// All the text that the ref stands for; none for an entity that only prose mentions.
    whole: Range<u64>,
}

/// False if the required refs alone exceed the budget.
pub(super) fn add_named(
    view: &View,
    filler: &mut Filler,
    story: Option<&Story>,
    request: &ContextRequest,
) -> Result<bool, QueryError> {
    let elsewhere = request.all_refs().filter(|given| {
        RefKind::of(given) == Some(RefKind::Doc)
            && story.is_none_or(|story| story.part_with_ref(given).is_none())
    });
    let documents = find_documents(view, elsewhere.map(String::as_str).collect())?;
    let find = |filler: &Filler, given: &str| find_named(view, filler, story, &documents, given);

    let (mut seen, mut long) = (HashSet::default(), Vec::new());
    for given in request.required_refs.iter().filter(|given| seen.insert(*given)) {
        match find(filler, given)? {
            Some(Named { piece, whole }) => {
                let size = if matches!(piece.subject, Subject::Span(_)) {
                    usize::MAX
                } else {
                    REQUIRED_BYTES
                };
                long.push((piece.file, whole));
                filler.require(piece, size, given)?;
            }
            None => filler.omit_named(given, OmissionReason::NotFound, 0),
        }
    }
    if filler.used > request.budget_tokens {
        return Ok(false);
    }
    filler.widen()?;
    for given in &request.exclude_refs {
        if let Some(Named { piece, whole }) = find(filler, given)?.filter(|_| !seen.contains(given))
        {
            filler.exclude(piece.subject, piece.file, whole);
        }
    }
    for (file, whole) in long {
        offer_rest(view, filler, file, whole)?;
    }
    let pins: Vec<&String> =
        request.pinned_refs.iter().filter(|given| seen.insert(*given)).collect();
    for (index, given) in pins.iter().enumerate() {
        match find(filler, given)? {
            None => filler.omit_named(given, OmissionReason::NotFound, 0),
            Some(named)
                if request.exclude_refs.contains(given) || filler.is_excluded(&named.piece) =>
            {
                filler.omit_named(given, OmissionReason::Excluded, 0);
            }
            // A long pin leaves room for those after it, and grows again if any is left over.
            Some(named) => {
                filler.pin(named.piece, filler.left() / (pins.len() - index).min(4), given)?
            }
        }
    }
    filler.widen()?;
    Ok(true)
}

/// What one excerpt could not hold of a required text is taken, or listed as omitted, by passage.
fn offer_rest(
    view: &View,
    filler: &mut Filler,
    file: FileIndex,
    whole: Range<u64>,
) -> Result<(), QueryError> {
    let detail = view.open(file)?.detail;
    let passages =
        detail.passage_at(whole.start)..detail.passage_at(whole.end.saturating_sub(1)) + 1;
    for passage in passages.each().filter(|_| !whole.is_empty()) {
        let mut piece = filler.span(Place { file, passage }, None, 1.0)?;
        piece.bounds = filler
            .untaken(file, piece.bounds.start.max(whole.start)..piece.bounds.end.min(whole.end));
        if !piece.bounds.is_empty() && !filler.is_full() {
            filler.offer(piece, usize::MAX, usize::MAX)?;
        }
    }
    Ok(())
}

fn find_named(
    view: &View,
    filler: &Filler,
    story: Option<&Story>,
    documents: &HashMap<String, (FileIndex, DocumentIndex)>,
    given: &str,
) -> Result<Option<Named>, QueryError> {
    let document = |subject: Option<Subject>, (file, document): (FileIndex, DocumentIndex)| {
        let file = view.open(file)?;
        let whole = file.detail.document_range(document);
        let subject = subject.unwrap_or(Subject::Document(file.index, document));
        Ok::<_, QueryError>(Named { piece: filler.stretch(subject, &file, whole.clone()), whole })
    };
    let in_story = story.and_then(|story| story.part_with_ref(given).map(|part| story.part(part)));
    let named = if let Some(found) =
        in_story.map(|part| (part.file, part.document)).or(documents.get(given).copied())
    {
        document(None, found)?
    } else if let Some((story, id)) =
        story.and_then(|story| Some((story, story.entity_with_ref(given)?)))
    {
        match (
            story.chapter_of(id).map(|chapter| story.part(chapter.part)),
            story.definition(id, true),
        ) {
            (Some(part), _) => document(Some(Subject::Entity(id)), (part.file, part.document))?,
            (_, Some(site)) => {
                Named { piece: filler.entity(story, id, site)?, whole: site.start..site.end }
            }
            _ => Named { piece: filler.entity(story, id, story.introduction(id))?, whole: 0..0 },
        }
    } else if let Some(place) = find_span(view, given)? {
        let piece = filler.span(place, None, 1.0)?;
        Named { whole: piece.bounds.clone(), piece }
    } else {
        return Ok(None);
    };
    // A cut book has no later chapters to ask for.
    let file = view.open(named.piece.file)?;
    let place =
        Place { file: file.index, passage: file.detail.passage_at(named.piece.bounds.start) };
    let is_beyond = story.is_some_and(|story| story.is_cut && story.part_at(place).is_none())
        && !view.layout.positions_in(file.index).is_empty();
    Ok((!is_beyond).then_some(named))
}

/// The file and document of each of these refs that names one.
fn find_documents(
    view: &View,
    wanted: HashSet<&str>,
) -> Result<HashMap<String, (FileIndex, DocumentIndex)>, QueryError> {
    let mut found = HashMap::default();
    for (file, entry) in
        view.snapshot.numbered_files().filter(|(_, entry)| entry.passage_count() > 0)
    {
        if found.len() == wanted.len() {
            break;
        }
        if is_one_note(entry) && !wanted.contains(&*file_ref(view, &entry.path)) {
            continue;
        }
        for (document, (_, described)) in
            DocumentIndex::numbering(&view.open(file)?.detail.documents)
        {
            let reference = document_ref(view, &entry.path, described);
            if wanted.contains(reference.as_str()) {
                found.insert(reference, (file, document));
            }
        }
    }
    Ok(found)
}
