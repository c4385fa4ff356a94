//! Turns one chapter's text into its [`Record`].

use foldhash::HashMap;

use crate::candidates::CUES;
use crate::chapter::Chapter;
use crate::language::Script;
use crate::record::{
    CueCount, Facet, FactCue, Key, Link, LinkKind, PhraseId, Record, Reference, Referent, Role,
    Span, TieCue,
};
use crate::{quotations, tags};

/// A fact of this weight is what its sentence is about.
const PLAIN_WEIGHT: u8 = 4;

/// Offsets are 32 bits wide. No chapter comes near this; what lies beyond it is not read.
const LONGEST_CHAPTER: usize = 1 << 30;

/// Records what one chapter shows by itself. Its prose begins at the byte `start`, after any front
/// matter.
pub fn extract(text: &str, start: usize) -> Record {
    let text = &text[..text.floor_char_boundary(LONGEST_CHAPTER)];
    let start = text.floor_char_boundary(start);
    let script = Script::of(&text[start..]);
    let chapter = Chapter::new(text, start, script.language());
    let mut recorder = Recorder::default();
    script.language().read(&chapter, &mut recorder);
    recorder.record.start = start as u32;
    recorder.finish(script, chapter)
}

/// What a sentence by itself chiefly tells of somebody, if it tells anything.
pub fn facet_of(sentence: &str) -> Option<Facet> {
    let facts = extract(sentence, 0).facts;
    facts
        .iter()
        .filter(|fact| fact.weight >= PLAIN_WEIGHT)
        .max_by_key(|fact| fact.weight)
        .map(|fact| fact.facet)
}

/// Takes down what a language sees in a chapter, in any order.
#[derive(Default)]
pub(crate) struct Recorder {
    record: Record,
    ids: HashMap<Key, PhraseId>,
    /// For each phrase.
    cues: Vec<[u16; CUES]>,
}

impl Recorder {
    /// The id of a name, description, kin word or value. Spellings with one [`Key`] share an id.
    pub fn phrase(&mut self, phrase: &str) -> PhraseId {
        self.intern(phrase, Key::of(phrase))
    }

    /// The id of a word that is no name, kept apart from any name that differs from it in case.
    pub fn word(&mut self, word: &str) -> PhraseId {
        self.intern(word, Key::exact(word.chars().chain([' '])))
    }

    fn intern(&mut self, phrase: &str, key: Key) -> PhraseId {
        *self.ids.entry(key).or_insert_with(|| {
            self.cues.push([0; CUES]);
            self.record.phrases.push(phrase, key)
        })
    }

    /// Counts one of the language's cues for a phrase, which makes it a candidate name. Cue 0 is for
    /// every sighting, and the others are below [`CUES`].
    pub fn cue(&mut self, name: PhraseId, cue: u8) {
        let count = &mut self.cues[name.0 as usize][usize::from(cue)];
        *count = count.saturating_add(1);
    }

    pub fn refer(&mut self, span: Span, referent: Referent, role: Role) {
        self.record.references.push(Reference { span, referent, role });
    }

    /// Notes a link between two candidates. `span` is the words that show it.
    pub fn link(&mut self, names: [PhraseId; 2], kind: LinkKind, span: Span) {
        if names[0] != names[1] {
            self.record.links.push(Link { names, kind, span });
        }
    }

    pub fn fact(&mut self, fact: FactCue) {
        self.record.facts.push(fact);
    }

    pub fn tie(&mut self, tie: TieCue) {
        self.record.ties.push(tie);
    }

    /// Notes that the paragraph at `start` opens a scene by its wording: "Next morning", 却说.
    pub fn scene_break(&mut self, start: u32) {
        self.record.breaks.push(start);
    }

    fn finish(self, script: Script, chapter: Chapter) -> Record {
        let mut record = self.record;
        record.script = script;
        record.words = inkdex_text::word_count(&chapter.text[record.start as usize..]) as u32;
        for (name, counts) in (0..).map(PhraseId).zip(&self.cues) {
            let seen = (0..).zip(counts).filter(|&(_, &count)| count > 0);
            record.cues.extend(seen.map(|(cue, &count)| CueCount { name, cue, count }));
        }
        record.references.sort_by_key(Reference::order);
        record.facts.sort_by_key(|fact| fact.span);
        record.ties.sort_by_key(|tie| tie.span);
        record.paragraphs = chapter.paragraphs.iter().map(|span| span.start).collect();
        record.sentences = chapter.sentences.iter().map(|span| span.start).collect();
        record.sentences.push(chapter.text.trim_end().len() as u32);
        record.quotations = chapter.quotations;
        record.breaks.extend(chapter.breaks);
        record.breaks.sort_unstable();
        record.breaks.dedup();

        record.links.extend(tags::links(&record));
        let narration = record.references.iter().filter(|it| {
            it.role.is_subject() && quotations::at(&record.quotations, it.span.start).is_none()
        });
        let (all, first) = narration.fold((0, 0), |(all, first), it| {
            (all + 1, first + usize::from(it.referent == Referent::First))
        });
        let says_i = |it: &Reference| {
            it.referent == Referent::First
                && it.role == Role::Speaker
                && quotations::at(&record.quotations, it.span.start).is_none()
        };
        record.is_first_person = first >= 3 && first * 5 >= all
            || first * 16 >= all && record.references.iter().any(says_i);
        record.cues.shrink_to_fit();
        record.links.shrink_to_fit();
        record.references.shrink_to_fit();
        record.facts.shrink_to_fit();
        record
    }
}
