//! The candidate names of a whole book, with their cues and links added up.

use std::ops::Index;

use foldhash::HashMap;

use crate::language::{Kind, Script, Verdict};
use crate::record::{Key, LinkKind, Record, Span};

/// How many cues a language may count.
pub(crate) const CUES: usize = 24;

/// Names a candidate within one join. Ids rise in order of first appearance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NameId(pub u32);

/// A string that may be a name.
#[derive(Clone, Debug)]
pub(crate) struct Candidate<'a> {
    /// As it was first spelled.
    pub name: &'a str,
    /// How often it was seen with each of its language's cues. Cue 0 counts every sighting.
    pub cues: [u32; CUES],
    /// In how many chapters it is a candidate.
    pub chapters: u32,
    /// A bit for each of up to 128 equal runs of chapters in which it is one, the first lowest.
    pub presence: u128,
    /// What a sheet or the settings say that it is.
    pub declared: Option<Kind>,
    /// `None` until all candidates are judged, and then for those that are not names.
    pub verdict: Option<Verdict>,
}

impl Candidate<'_> {
    /// How often it was seen.
    pub fn count(&self) -> u32 {
        self.cues[0]
    }

    /// Whether it was accepted as the name of a person.
    pub fn is_person(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict.kind == Kind::Character)
    }
}

/// All the links of one kind from one name to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkCount {
    pub names: [NameId; 2],
    pub kind: LinkKind,
    pub count: u32,
    /// The chapter and the place of the first.
    pub first: (u32, Span),
}

/// The candidates of one language.
#[derive(Default)]
pub(crate) struct Candidates<'a> {
    pub list: Vec<Candidate<'a>>,
    by_key: HashMap<Key, NameId>,
    /// In order of first appearance.
    pub links: Vec<LinkCount>,
    link_numbers: HashMap<([NameId; 2], LinkKind), usize>,
}

impl<'a> Candidates<'a> {
    /// Adds up the records that are in `script`.
    pub fn gather(records: &[&'a Record], script: Script) -> Self {
        let (mut all, mut ids) = (Self::default(), Vec::new());
        for (chapter, record) in (0..).zip(records).filter(|(_, record)| record.script == script) {
            ids.clear();
            ids.resize(record.phrases.keys.len(), None);
            for counts in record.cues.chunk_by(|a, b| a.name == b.name) {
                let phrase = counts[0].name;
                let id = all.intern(record.phrases.key(phrase), || record.phrases.get(phrase));
                ids[phrase.0 as usize] = Some(id);
                let candidate = &mut all.list[id.0 as usize];
                candidate.chapters += 1;
                candidate.presence |= 1 << (chapter as usize * 128 / records.len().max(128));
                for count in counts {
                    candidate.cues[usize::from(count.cue)] += u32::from(count.count);
                }
            }
            for link in &record.links {
                let [Some(one), Some(other)] = link.names.map(|name| ids[name.0 as usize]) else {
                    continue;
                };
                let (names, kind) = ([one, other], link.kind);
                let number = *all.link_numbers.entry((names, kind)).or_insert_with(|| {
                    all.links.push(LinkCount {
                        names,
                        kind,
                        count: 0,
                        first: (chapter, link.span),
                    });
                    all.links.len() - 1
                });
                all.links[number].count += 1;
            }
        }
        all
    }

    /// The candidate with this key, which is added if it is new.
    pub fn intern(&mut self, key: Key, name: impl FnOnce() -> &'a str) -> NameId {
        *self.by_key.entry(key).or_insert_with(|| {
            let (name, cues) = (name(), [0; CUES]);
            self.list.push(Candidate {
                name,
                cues,
                chapters: 0,
                presence: 0,
                declared: None,
                verdict: None,
            });
            NameId(self.list.len() as u32 - 1)
        })
    }

    /// The candidate of this spelling, case and script aside.
    pub fn find(&self, name: &str) -> Option<NameId> {
        self.by_key.get(&Key::of(name)).copied()
    }

    /// The candidates that were judged to be names.
    pub fn accepted(&self) -> impl Iterator<Item = (NameId, &Candidate<'a>)> {
        (0..).map(NameId).zip(&self.list).filter(|(_, candidate)| candidate.verdict.is_some())
    }

    /// How many links of this kind lead from the first name to the second.
    pub fn linked(&self, names: [NameId; 2], kind: LinkKind) -> u32 {
        self.link(names, kind).map_or(0, |link| link.count)
    }

    /// How many links of this kind lead from either name to the other.
    pub fn linked_either_way(&self, [one, other]: [NameId; 2], kind: LinkKind) -> u32 {
        self.linked([one, other], kind) + self.linked([other, one], kind)
    }

    /// The links of this kind from the first name to the second.
    pub fn link(&self, names: [NameId; 2], kind: LinkKind) -> Option<&LinkCount> {
        self.link_numbers.get(&(names, kind)).map(|&number| &self.links[number])
    }
}

impl<'a> Index<NameId> for Candidates<'a> {
    type Output = Candidate<'a>;

    fn index(&self, id: NameId) -> &Candidate<'a> {
        &self.list[id.0 as usize]
    }
}
