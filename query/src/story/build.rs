//! Works out a story from the stored text of its files.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use inkdex_storage::{DocumentKind, LinkKind, StoredText};
use inkdex_text::paths::{name_of, stem_of};
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::cache::Depth;
use super::dates::Calendar;
use super::entity::Definition;
use super::graph::{Edge, EdgeKind, Node};
use super::mentions::Mentions;
use super::roster::Roster;
use super::{Entity, EntityId, EntityKind, Part, PartId, Site, Story, StoryChapter, StorySettings};
use crate::cast::{self, Found, name_key};
use crate::sheets::{self, Detail, Sheet};
use crate::view::View;
use crate::{QueryError, SourceKind, reference};

/// Names are looked for in this much of a book, spread evenly; mentions are counted in all of it.
const SURVEYED_BYTES: u64 = 48 << 20;

impl View<'_> {
    pub(super) fn build_story(
        &self,
        files: impl Iterator<Item = usize>,
        until: Option<u32>,
        settings: &StorySettings,
        depth: Depth,
    ) -> Result<Story, QueryError> {
        let (mut parts, calendar) = self.parts_of(files, until)?;
        parts.iter_mut().for_each(|part| part.is_prose &= depth == Depth::Whole);
        let (found, definitions) =
            rayon::join(|| self.discover_cast(&parts), || self.definitions(&parts));
        let definitions =
            definitions?.into_iter().filter_map(|definition| calendar.place(definition));
        let mut roster = Roster::new(definitions.collect(), found?, settings);
        let (matcher, bearers) = roster.matcher();
        let (mentions, words) =
            Mentions::find(self, &parts, &matcher, &bearers, roster.entities.len())?;

        let mut chapters = Vec::new();
        for (id, part) in (0..).map(PartId).zip(&parts).filter(|(_, part)| part.position.is_some())
        {
            let file = self.open(part.file)?;
            let title = &file.detail.documents[part.document].1.title;
            let entity = roster.add(Entity::new(EntityKind::Chapter, title, SourceKind::Native));
            chapters.push(StoryChapter { part: id, entity, words: words[id.0 as usize] });
        }
        let (references, by_reference, stated, unresolved) = Default::default();
        let (is_cut, graph) = (until.is_some(), OnceLock::new());
        let mut story = Story {
            parts,
            chapters,
            roster,
            mentions,
            is_cut,
            matcher,
            bearers,
            references,
            by_reference,
            stated,
            unresolved,
            graph,
        };
        if depth == Depth::Whole {
            self.name_nodes(&mut story);
            self.follow_definitions(&mut story)?;
            self.follow_links(&mut story)?;
        }
        Ok(story)
    }

    pub(super) fn part_text(&self, part: &Part) -> Result<StoredText, QueryError> {
        Ok(self.snapshot.text(&self.open(part.file)?.detail, part.range.clone())?)
    }

    fn parts_of(
        &self,
        files: impl Iterator<Item = usize>,
        until: Option<u32>,
    ) -> Result<(Vec<Part>, Calendar), QueryError> {
        let (mut parts, mut numbers) = (Vec::new(), Vec::new());
        for file in files.filter(|&file| self.snapshot.files()[file].passage_count() > 0) {
            let file = self.open(file)?;
            let mut positions = self.books.first_position_in(file.index)..;
            for (document, (_, described)) in file.detail.documents.iter().enumerate() {
                let position = described.chapter.as_ref().and_then(|_| positions.next());
                numbers.extend(position.zip(described.chapter.as_ref().map(|label| label.number)));
                parts.push(Part {
                    file: file.index,
                    document,
                    kind: described.kind,
                    is_prose: position.is_some(),
                    position,
                    range: file.detail.document_range(document),
                    passages: file.detail.passages_of(document),
                    reference: self.document_ref(&file.entry.path, described),
                });
                if position.is_some() && position == until {
                    break;
                }
            }
        }
        if numbers.is_empty() {
            parts.iter_mut().for_each(|part| part.is_prose = part.kind == DocumentKind::Document);
        }
        Ok((parts, Calendar::new(&numbers, until)))
    }

    fn discover_cast(&self, parts: &[Part]) -> Result<Vec<Found>, QueryError> {
        let prose: Vec<&Part> = parts.iter().filter(|part| part.is_prose).collect();
        let bytes: u64 = prose.iter().map(|part| part.range.end - part.range.start).sum();
        let surveyed = prose.par_iter().step_by(bytes.div_ceil(SURVEYED_BYTES).max(1) as usize);
        let texts = surveyed.map(|part| self.part_text(part)).collect::<Result<Vec<_>, _>>()?;
        Ok(cast::discover(&texts.iter().map(|text| &**text).collect::<Vec<_>>()))
    }

    fn definitions(&self, parts: &[Part]) -> Result<Vec<Definition>, QueryError> {
        let of_part = |(id, part): (usize, &Part)| {
            let file = self.open(part.file)?;
            let (path, note) = (&file.entry.path, file.detail.note.as_ref());
            let headings = &file.detail.headings
                [file.detail.headings.partition_point(|heading| heading.0 < part.range.start)..];
            let mut headings = headings.iter().take_while(|heading| heading.0 < part.range.end);
            let is_sheet = match part.kind {
                DocumentKind::Chapter => {
                    headings.any(|heading| sheets::is_typed_heading(&heading.1))
                }
                DocumentKind::Document => note.is_some() && file.detail.documents.len() == 1,
                _ => true,
            };
            if !is_sheet {
                return Ok(Vec::new());
            }
            let declared = sheets::read(&Sheet {
                kind: part.kind,
                stem: stem_of(path),
                note_type: note.and_then(|note| note.kind.as_deref()),
                aliases: note.map_or(&[], |note| &note.aliases),
                chapter: note.and_then(|note| note.chapter),
                is_role_card: file.entry.role.kind == Some(DocumentKind::Character)
                    && path.contains("roles/"),
                text: &self.part_text(part)?,
            });
            Ok(declared
                .into_iter()
                .map(|declared| Definition { part: PartId(id as u32), declared })
                .collect())
        };
        let all = parts
            .par_iter()
            .enumerate()
            .map(of_part)
            .collect::<Result<Vec<Vec<_>>, QueryError>>()?;
        let mut all = all.concat();
        // InkOS renders its tables from its JSON, so the JSON speaks first.
        all.sort_by_key(|definition| {
            !self.snapshot.files()[parts[definition.part.0 as usize].file].path.ends_with(".json")
        });
        Ok(all)
    }

    /// Gives a ref to each entity that has evidence. The ref of any of its names finds it too, as
    /// the fullest name may change while the book grows.
    fn name_nodes(&self, story: &mut Story) {
        let mut nodes: HashMap<String, Node> = HashMap::default();
        let named = |entity: &Entity, name: &str, namesake: Option<&str>| {
            let name = name.trim().nfc().collect::<String>().to_lowercase();
            let parts = [self.work_ref, entity.kind.name(), &name].into_iter().chain(namesake);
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
                    match *namesakes
                        .entry(plain.clone())
                        .and_modify(|count| *count += 1)
                        .or_default()
                    {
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

    /// The edges from a card, fact or hook to whatever its text names, and from chapters to hooks.
    fn follow_definitions(&self, story: &mut Story) -> Result<(), QueryError> {
        let mut edges = Vec::new();
        for (id, entity) in story.entities() {
            let Some(site) = story.definition(id, false) else { continue };
            let file = self.open(story.part(site.part).file)?;
            let text = self.snapshot.text(&file.detail, site.start..site.end)?;
            let mut named = HashSet::from_iter([id]);
            for (name, range) in story.matcher.find(&text) {
                if let [other] = story.bearers[name as usize][..]
                    && !story.reference(other).is_empty()
                    && named.insert(other)
                {
                    let word = Site {
                        start: site.start + range.start as u64,
                        end: site.start + range.end as u64,
                        ..site
                    };
                    let site = if entity.is_nameable() && !story.is_cut { word } else { site };
                    edges.push(Edge::new(
                        EdgeKind::Mentions,
                        Node::Entity(id),
                        Node::Entity(other),
                        site,
                    ));
                }
            }
            if let Detail::Hook(hook) = entity.detail() {
                let planted = (hook.planted > 0).then_some((EdgeKind::Plants, hook.planted));
                let echoed = hook.echoed.iter().map(|&position| (EdgeKind::Echoes, position));
                for (kind, position) in planted
                    .into_iter()
                    .chain(echoed)
                    .chain(hook.resolved.map(|at| (EdgeKind::Resolves, at)))
                {
                    let chapter = story.chapter_at(position);
                    edges.extend(chapter.map(|chapter| {
                        Edge::new(kind, Node::Entity(chapter.entity), Node::Entity(id), site)
                    }));
                }
            }
        }
        story.stated = edges;
        Ok(())
    }

    /// The edges from a document to the entities that its `[[links]]` name.
    fn follow_links(&self, story: &mut Story) -> Result<(), QueryError> {
        let mut cards: HashMap<String, EntityId> = HashMap::default();
        for (id, entity) in story.entities() {
            for card in
                entity.definitions.iter().filter(|card| card.declared.form == sheets::Form::Card)
            {
                cards
                    .entry(name_key(stem_of(
                        &self.snapshot.files()[story.part(card.part).file].path,
                    )))
                    .or_insert(id);
            }
        }
        let (mut edges, mut unresolved) = (Vec::new(), Vec::new());
        let mut targets = (usize::MAX, HashSet::default());
        for (id, part) in
            (0..).map(PartId).zip(&story.parts).filter(|(id, _)| !story.is_withheld(*id))
        {
            if targets.0 != part.file {
                // The reader knows which brackets are links, and which are in code.
                let file = self.open(part.file)?;
                let links = file.detail.note.iter().flat_map(|note| &note.links);
                let links = links.filter(|link| link.kind == LinkKind::Wiki && !link.embed);
                targets = (part.file, links.map(|link| link.target.clone()).collect());
            }
            if targets.1.is_empty() {
                continue;
            }
            let (text, mut seen) = (self.part_text(part)?, HashSet::default());
            for (at, _) in text.match_indices("[[") {
                let inside =
                    text[at + 2..].split(['|', '#', '\\', '[', ']']).next().unwrap_or_default();
                let name = name_of(inside).trim().trim_end_matches(".md");
                let key = name_key(name);
                if !targets.1.contains(inside.trim()) || !seen.insert(key.clone()) {
                    continue;
                }
                let site = story.site_in(id, &(at..at + 2 + inside.len()), false);
                match (&story.named(name)[..], cards.get(&key)) {
                    ([entity], _) | ([], Some(entity)) => {
                        edges.push(Edge::new(
                            EdgeKind::Mentions,
                            Node::Document(id),
                            Node::Entity(*entity),
                            site,
                        ));
                    }
                    _ => unresolved.push((key, site)),
                }
            }
        }
        story.stated.extend(edges);
        story.unresolved = unresolved;
        Ok(())
    }
}
