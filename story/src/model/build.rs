//! Works out a story from the stored text of its files.

use std::sync::OnceLock;

use foldhash::HashMap;
use inkdex_query::{QueryError, SourceKind, View, document_ref, reference};
use inkdex_storage::{DocumentIndex, DocumentKind, FileIndex, RecordStore, StoredText};
use unicode_normalization::UnicodeNormalization;

use super::cache::Depth;
use super::definitions::read_definitions;
use super::entity::{Entity, PartId};
use super::graph::Node;
use super::links::{follow_definitions, follow_links};
use super::mentions::Mentions;
use super::records::{Prose, Records};
use super::roster::Roster;
use super::settings::StorySettings;
use super::{Part, Story, StoryChapter};
use crate::sheets::{Calendar, EntityKind};

pub(crate) fn build_story(
    view: &View,
    (store, records): (Option<&RecordStore>, &mut Records),
    files: impl Iterator<Item = FileIndex>,
    until: Option<u32>,
    settings: &StorySettings,
    depth: Depth,
) -> Result<Story, QueryError> {
    let (mut parts, calendar) = parts_of(view, files, until)?;
    parts.iter_mut().for_each(|part| part.is_prose &= depth == Depth::Whole);
    let mut definitions = read_definitions(view, &parts, &calendar)?;
    let declared = definitions.len();
    if let Some(now) = until.and(parts.iter().rev().find_map(|part| part.position)) {
        definitions = definitions.into_iter().filter_map(|it| it.cut_at(now)).collect();
    }
    let later_definitions = declared - definitions.len();
    let mut roster = Roster::new(definitions, settings);
    let declarations = roster.declarations(settings);
    let book = records.read(&Prose::new(view, store, &parts), &declarations, until.is_none())?;
    roster.admit(&book.cast, settings);
    let (matcher, names, owners) = roster.matcher();
    let prose = (0..).map(PartId).zip(&parts).filter(|(_, part)| part.is_prose);
    let prose: Vec<_> = prose.map(|(id, _)| id).collect();
    let mentions = Mentions::gather(view, &book, &parts, &prose, &roster)?;

    let mut chapters = Vec::<StoryChapter>::new();
    for (number, &id) in prose.iter().enumerate() {
        let (part, words) = (&parts[id.0 as usize], u64::from(book.record(number).words));
        if part.position.is_none() {
            continue;
        }
        let continued =
            chapters.last_mut().filter(|it| parts[it.part.0 as usize].position == part.position);
        if let Some(chapter) = continued {
            (chapter.last_part, chapter.words) = (id, chapter.words + words);
            continue;
        }
        let entity = roster.add(Entity::new(EntityKind::Chapter, &part.title, SourceKind::Native));
        chapters.push(StoryChapter { part: id, last_part: id, entity, words });
    }
    let mut by_place: Vec<PartId> = (0..parts.len() as u32).map(PartId).collect();
    by_place.sort_by_key(|id| parts[id.0 as usize].file);
    let (references, by_reference, stated, unresolved, withheld) = Default::default();
    let (is_cut, graph) = (until.is_some(), OnceLock::new());
    let mut story = Story {
        parts,
        by_place,
        chapters,
        roster,
        mentions,
        book,
        prose,
        is_cut,
        withheld,
        later_definitions,
        matcher,
        names,
        owners,
        references,
        by_reference,
        stated,
        unresolved,
        graph,
        ledger: OnceLock::new(),
    };
    if depth == Depth::Whole {
        name_nodes(view, &mut story);
        if is_cut {
            story.withhold_entities();
        }
        follow_definitions(view, &mut story)?;
        if is_cut {
            story.withhold_names(story.book.used_names());
        }
        follow_links(view, &mut story)?;
    }
    Ok(story)
}

pub(crate) fn part_text(view: &View, part: &Part) -> Result<StoredText, QueryError> {
    Ok(view.snapshot.text(&view.open(part.file)?.detail, part.range.clone())?)
}

pub(super) fn parts_of(
    view: &View,
    files: impl Iterator<Item = FileIndex>,
    until: Option<u32>,
) -> Result<(Vec<Part>, Calendar), QueryError> {
    let (mut parts, mut calendar) = (Vec::<Part>::new(), Calendar::default());
    for file in files.filter(|&file| view.snapshot.files()[file].passage_count() > 0) {
        let file = view.open(file)?;
        let placed = view.layout.documents(file.index, &file.detail);
        let (mut chapters, mut is_at_cut) = (view.layout.chapters(file.index, &file.detail), false);
        for (document, (kind, position)) in DocumentIndex::numbering(placed) {
            if is_at_cut && position != until {
                break;
            }
            is_at_cut = position.is_some() && position == until;
            let described = &file.detail.documents[document].1;
            let chapter = position.and_then(|_| chapters.next());
            chapter.iter().for_each(|chapter| calendar.push(chapter));
            parts.push(Part {
                file: file.index,
                document,
                kind,
                is_prose: position.is_some(),
                position,
                title: chapter.map(|chapter| chapter.title).unwrap_or_default(),
                range: file.detail.document_range(document),
                passages: file.detail.passages_of(document),
                hash: file.detail.chapter_hash(document),
                reference: document_ref(view, &file.entry.path, described),
            });
        }
    }
    if until.is_none() && parts.iter().all(|part| part.position.is_none()) {
        parts.iter_mut().for_each(|part| part.is_prose = part.kind == DocumentKind::Document);
    }
    calendar.is_cut = until.is_some();
    Ok((parts, calendar))
}

/// Gives a ref to each entity that has evidence. The ref of any of its names finds it too, as
/// the fullest name may change while the book grows.
fn name_nodes(view: &View, story: &mut Story) {
    let mut nodes: HashMap<String, Node> = HashMap::default();
    let named = |entity: &Entity, name: &str, namesake: Option<&str>| {
        let name = name.trim().nfc().collect::<String>().to_lowercase();
        let parts = [view.work_ref, <&str>::from(entity.kind), &name].into_iter().chain(namesake);
        reference("entity", &parts.collect::<Vec<_>>())
    };
    let mut references = Vec::new();
    let mut namesakes: HashMap<String, u32> = HashMap::default();
    for id in story.roster.ids() {
        let entity = story.entity(id);
        let has_evidence = !entity.definitions.is_empty() || !story.mentions.of(id).is_empty();
        let own = match story.chapter_of(id) {
            Some(chapter) => named(entity, &story.part(chapter.part).reference, None),
            None if has_evidence && story.roster.stands(id) => {
                let plain = named(entity, &entity.name, None);
                match *namesakes.entry(plain.clone()).and_modify(|count| *count += 1).or_default() {
                    0 => plain,
                    count => named(entity, &entity.name, Some(&count.to_string())),
                }
            }
            None => String::new(),
        };
        nodes.extend((!own.is_empty()).then(|| (own.clone(), Node::Entity(id))));
        references.push(own);
    }
    story.references = references;
    for (id, entity) in story.entities() {
        for alias in &entity.aliases {
            nodes.entry(named(entity, alias, None)).or_insert(Node::Entity(id));
        }
    }
    nodes.extend(
        (0..)
            .map(PartId)
            .zip(&story.parts)
            .map(|(id, part)| (part.reference.clone(), Node::Document(id))),
    );
    story.by_reference = nodes;
}
