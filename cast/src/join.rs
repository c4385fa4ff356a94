//! Joins the records of a book's chapters into its cast.
//!
//! A language proposes which names belong together. This module decides: it never puts into one
//! entry two names that address each other, stand together as two, differ in sex, conflict in form,
//! or are declared for different people.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use crate::candidates::{Candidates, NameId};
use crate::finder::Sought;
use crate::language::{Kind, Language, Proposal, Reason, Script, Verdict};
use crate::record::{Key, LinkKind, Record, Sex, Span};

/// A proposal of this strength is carried out, and one of half of it is shown as a doubt.
const JOINING_STRENGTH: f32 = 0.5;
/// The rules misread a few sentences: one sign of two people is forgiven for this many mentions, by
/// the geometric mean of the two groups.
const MENTIONS_PER_SLIP: u32 = 180;
/// Somebody with no more mentions than this is an extra.
const EXTRA_MENTIONS: u32 = 2;
/// A form of a name is in common use with this many mentions.
const USUAL_MENTIONS: u32 = 10;
/// A name that more people than this could bear tells nothing of who is meant.
const MOST_BEARERS: usize = 48;

/// What the author says of the cast, in sheets and settings. It wins over the rules.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declarations {
    /// They become the first entries of the cast, in this order.
    pub entities: Vec<Declared>,
    /// Names that are each somebody of their own.
    pub split: Vec<String>,
    /// Names that are nobody.
    pub ignore: Vec<String>,
}

/// A person, place or thing that the author has declared.
#[derive(Clone, Debug, PartialEq)]
pub struct Declared {
    /// What it is.
    pub kind: Kind,
    /// Its title, then its other names.
    pub names: Vec<String>,
}

/// Names an entry within one [`Cast`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryId(pub u32);

/// One person, place or thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// What it is.
    pub kind: Kind,
    /// Its title, then its other names, the most used first.
    pub names: Vec<String>,
    /// Names that it shares with others, such as "Miss Bennet".
    pub shared_names: Vec<String>,
    /// Where the text makes it plain.
    pub sex: Option<Sex>,
    /// The chance that it is what `kind` says; 1 if it is declared.
    pub confidence: f32,
}

/// Two entries that may be one, though the evidence does not carry joining them.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    /// The two entries.
    pub entries: [EntryId; 2],
    /// Why they may be one.
    pub reason: Reason,
    /// The chapter and the words that suggest it, unless only the names do.
    pub evidence: Option<(usize, Span)>,
}

/// Whom a name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning {
    One(EntryId),
    /// A position in [`Cast::shared`].
    Shared(u32),
}

/// A name that is resolved where it stands.
#[derive(Clone, Debug)]
pub(crate) struct SharedName {
    pub name: String,
    pub bearers: Vec<EntryId>,
    /// For each bearer, how often the book uses its own names.
    pub counts: Vec<u32>,
    pub default: Option<EntryId>,
}

/// Who is who in a book.
#[derive(Clone, Debug, Default)]
pub struct Cast {
    /// The declared entries, then those that the rules found.
    pub entries: Vec<Entry>,
    /// The pairs that may be one, the likeliest first.
    pub doubts: Vec<Doubt>,
    /// The names to look for in the chapters' text, since a record may lack them.
    pub sought: Vec<Sought>,
    pub(crate) meanings: HashMap<Key, Meaning>,
    pub(crate) shared: Vec<SharedName>,
}

impl Cast {
    /// The cast of the chapters with these records, in reading order.
    pub fn join(records: &[&Record], declarations: &Declarations) -> Self {
        let declared = declarations.entities.iter().map(|declared| Entry {
            kind: declared.kind,
            names: declared.names.clone(),
            shared_names: Vec::new(),
            sex: None,
            confidence: 1.0,
        });
        let mut cast = Self { entries: declared.collect(), ..Self::default() };
        let people = declarations.entities.iter().filter(|it| it.kind == Kind::Character);
        let short_forms: Vec<(&str, String)> = people
            .filter_map(|person| person.names.first())
            .flat_map(|name| {
                let forms = Script::of(name).language().short_forms(name);
                forms.into_iter().map(move |short| (name.as_str(), short))
            })
            .collect();
        for script in Script::ALL {
            let mut joiner = Joiner::new(Candidates::gather(records, script), script);
            let fallbacks = joiner.judge(declarations, &short_forms);
            joiner.group(fallbacks);
            joiner.finish(&mut cast, declarations);
        }
        cast
    }

    /// The entry with this id.
    pub fn entry(&self, id: EntryId) -> &Entry {
        &self.entries[id.0 as usize]
    }
}

/// Names that are known to be one entry's.
#[derive(Default)]
struct Group {
    names: Vec<NameId>,
    declared: Option<EntryId>,
    /// The settings keep it apart.
    is_split: bool,
    /// Its one name has no entry, since it always stands for one of its bearers.
    is_borrowed: bool,
}

/// The join of one language's names.
struct Joiner<'a> {
    all: Candidates<'a>,
    script: Script,
    language: &'static dyn Language,
    /// By the name that leads each group.
    groups: HashMap<NameId, Group>,
    leaders: Vec<NameId>,
    /// The declared entries that bear each declared name.
    declared: HashMap<NameId, Vec<EntryId>>,
    short_forms: HashSet<NameId>,
    shared: Vec<(NameId, Vec<NameId>, Option<NameId>)>,
    doubts: Vec<([NameId; 2], Reason)>,
}

impl<'a> Joiner<'a> {
    fn new(all: Candidates<'a>, script: Script) -> Self {
        let (groups, leaders, declared, short_forms, shared, doubts) = Default::default();
        let language = script.language();
        Self { all, script, language, groups, leaders, declared, short_forms, shared, doubts }
    }

    /// Decides which candidates are names, and starts a group for each. Returns what declared names
    /// suggest of their short forms.
    fn judge(
        &mut self,
        declarations: &'a Declarations,
        short_forms: &'a [(&'a str, String)],
    ) -> Vec<Proposal> {
        let script = self.script;
        let is_ours =
            |name: &str| Script::of(name) == script && name.contains(char::is_alphanumeric);
        for (entry, declared) in (0..).map(EntryId).zip(&declarations.entities) {
            for name in declared.names.iter().filter(|name| is_ours(name)) {
                let id = self.all.intern(Key::of(name), || name);
                self.all.list[id.0 as usize].declared.get_or_insert(declared.kind);
                let bearers = self.declared.entry(id).or_default();
                bearers.extend((!bearers.contains(&entry)).then_some(entry));
            }
        }
        let split = declarations.split.iter().filter(|name| is_ours(name));
        let split: Vec<_> = split.map(|name| self.all.intern(Key::of(name), || name)).collect();
        let mut shortened: Vec<(NameId, NameId)> = Vec::new();
        for (full, short) in short_forms.iter().filter(|(full, _)| is_ours(full)) {
            let short = self.all.intern(Key::of(short), || short);
            if self.all[short].declared.is_none() {
                shortened.extend(self.all.find(full).map(|full| (short, full)));
                self.short_forms.insert(short);
            }
        }
        shortened.sort_unstable();
        let ignored: HashSet<_> =
            declarations.ignore.iter().filter_map(|name| self.all.find(name)).collect();

        self.leaders = (0..self.all.list.len() as u32).map(NameId).collect();
        let verdict = |&id: &NameId| {
            let candidate = &self.all[id];
            let found = self.language.judge(candidate, &self.all);
            let is_person = self.short_forms.contains(&id) || split.contains(&id);
            let sex = found.and_then(|verdict| verdict.sex);
            match candidate.declared {
                Some(kind) => Some(Verdict { kind, confidence: 1.0, sex }),
                None if ignored.contains(&id) => None,
                None if is_person => Some(Verdict { kind: Kind::Character, confidence: 0.9, sex }),
                None => found,
            }
        };
        let verdicts: Vec<_> = self.leaders.iter().map(verdict).collect();
        self.all.list.iter_mut().zip(verdicts).for_each(|(it, verdict)| it.verdict = verdict);

        let mut leaders: HashMap<EntryId, NameId> = HashMap::default();
        for (id, _) in self.all.accepted() {
            let bearers = self.declared.get(&id).map_or(&[][..], Vec::as_slice);
            let declared = bearers.first().copied().filter(|_| bearers.len() == 1);
            let leader = declared.map_or(id, |entry| *leaders.entry(entry).or_insert(id));
            self.leaders[id.0 as usize] = leader;
            let group = self.groups.entry(leader).or_default();
            group.names.push(id);
            group.declared = declared;
            group.is_split |= split.contains(&id) && declared.is_none();
            group.is_borrowed = bearers.len() > 1;
        }
        let proposal = |forms: &[(NameId, NameId)]| Proposal::Shared {
            name: forms[0].0,
            bearers: forms.iter().map(|form| form.1).collect(),
            default: None,
        };
        shortened.chunk_by(|a, b| a.0 == b.0).map(proposal).collect()
    }

    fn leader(&self, name: NameId) -> NameId {
        self.leaders[name.0 as usize]
    }

    fn count(&self, group: &Group) -> u32 {
        group.names.iter().map(|&name| self.all[name].count()).sum()
    }

    /// The sex of a group's most used name that shows one.
    fn sex(&self, group: &Group) -> Option<Sex> {
        let known = group
            .names
            .iter()
            .filter_map(|&name| Some((self.all[name].count(), self.all[name].verdict?.sex?)));
        known.max_by_key(|&(count, _)| count).map(|(_, sex)| sex)
    }

    /// Carries out the language's proposals: the sure ones first, and then those of shared names.
    fn group(&mut self, fallbacks: Vec<Proposal>) {
        let mut proposals = self.language.propose(&self.all);
        let strength = |proposal: &Proposal| match proposal {
            Proposal::Same { strength, .. } => *strength,
            Proposal::Shared { .. } => JOINING_STRENGTH - f32::EPSILON,
        };
        proposals.extend(fallbacks);
        proposals.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
        let mut settled = HashSet::default();
        for proposal in proposals {
            match proposal {
                Proposal::Same { names, strength, reason } => match self.obstacle(names, reason) {
                    None if strength >= JOINING_STRENGTH => self.merge(names),
                    None | Some(Obstacle::Form) if strength >= JOINING_STRENGTH / 2.0 => {
                        self.doubts.push((names, reason));
                    }
                    _ => {}
                },
                Proposal::Shared { name, .. } if settled.contains(&name) => {}
                Proposal::Shared { name, bearers, default } => {
                    settled.extend(self.share(name, bearers, default).then_some(name));
                }
            }
        }
    }

    /// Gives a name to its one possible bearer, or notes that several share it. False if none can.
    fn share(&mut self, name: NameId, bearers: Vec<NameId>, default: Option<NameId>) -> bool {
        let own = self.leader(name);
        let mut possible: Vec<_> = bearers.into_iter().map(|bearer| self.leader(bearer)).collect();
        possible.sort_unstable();
        possible.dedup();
        let is_taken = possible.contains(&own) && default != Some(name);
        possible.retain(|&bearer| self.obstacle([name, bearer], Reason::Form).is_none());
        // A much used name that is not its likeliest bearer's is somebody else's, and no extra's.
        if default.is_some_and(|it| it != name && !possible.contains(&self.leader(it))) {
            let least = self.all[name].count() / 4;
            possible.retain(|bearer| self.count(&self.groups[bearer]) >= least);
        }
        // Nor do extras who are named once or twice contest it.
        let usual = default.map(|it| self.leader(it)).filter(|it| possible.contains(it));
        if usual.is_some() && self.all[name].count() >= EXTRA_MENTIONS * 2 {
            possible.retain(|&it| {
                Some(it) == usual
                    || self.groups[&it].declared.is_some()
                    || self.count(&self.groups[&it]) > EXTRA_MENTIONS
            });
        }
        let Some(group) = self.groups.get_mut(&own).filter(|_| !is_taken) else { return true };
        match possible[..] {
            [] => return false,
            [bearer] if default != Some(name) => self.merge([name, bearer]),
            _ if group.declared.is_some() => {}
            _ => {
                let keeps_entry = default == Some(name) || group.names.len() > 1;
                group.is_borrowed = !keeps_entry;
                let default = default.filter(|&it| possible.contains(&self.leader(it)));
                possible.extend(keeps_entry.then_some(name));
                self.shared.push((name, possible, if keeps_entry { Some(name) } else { default }));
            }
        }
        true
    }

    /// What stands in the way of joining the groups of two names.
    fn obstacle(&self, names: [NameId; 2], reason: Reason) -> Option<Obstacle> {
        let leaders = names.map(|name| self.leader(name));
        let [Some(one), Some(other)] = leaders.map(|leader| self.groups.get(&leader)) else {
            return Some(Obstacle::Plain);
        };
        let kinds = leaders.map(|leader| self.all[leader].verdict.map(|verdict| verdict.kind));
        if leaders[0] == leaders[1]
            || kinds[0] != kinds[1]
            || one.declared.is_some() && other.declared.is_some()
            || [one, other].iter().any(|group| group.is_split || group.is_borrowed)
            || self.sex(one).zip(self.sex(other)).is_some_and(|(a, b)| a != b)
        {
            return Some(Obstacle::Plain);
        }
        let pairs = || one.names.iter().flat_map(|&a| other.names.iter().map(move |&b| [a, b]));
        // Where the text states that two names are one, a speaker who uses the other is only formal.
        let is_stated = reason == Reason::Stated;
        let apart = |[a, b]: [NameId; 2]| {
            let count = |kind| self.all.linked_either_way([a, b], kind);
            let signs = (count(LinkKind::Addresses) + count(LinkKind::Together)) * 3
                + if is_stated { 0 } else { count(LinkKind::SpeaksOf) };
            let (a, b) = (self.all[a].name, self.all[b].name);
            // People say their own full names, and narrators vary them.
            let is_part = a.contains(b) || b.contains(a);
            if is_part && (signs < 9 || self.script == Script::Han) { signs / 3 } else { signs }
        };
        let slips = (u64::from(self.count(one)) * u64::from(self.count(other))).isqrt() as u32
            / MENTIONS_PER_SLIP
            + u32::from(is_stated);
        // Where the forms of two names fit and each answers to the other, a few signs are misreadings.
        let answers = pairs().map(|names| self.all.linked_either_way(names, LinkKind::Answers));
        let excused = if reason == Reason::Form { answers.sum::<u32>() * 2 } else { 0 };
        let signs = pairs().map(apart).sum::<u32>();
        if signs / 3 > slips && signs > excused {
            return Some(Obstacle::Plain);
        }
        let conflicts = |[a, b]: [NameId; 2]| {
            let is_vouched_for = is_stated && [a, b] == names;
            !is_vouched_for
                && self.language.conflict(&self.all[a], &self.all[b])
                && !self.is_stray(a, one)
                && !self.is_stray(b, other)
        };
        pairs().any(conflicts).then_some(Obstacle::Form)
    }

    /// Whether a name is a much used one of its group with something added once, such as a word of
    /// a heading. It then shows nothing that the usual form does not.
    fn is_stray(&self, name: NameId, group: &Group) -> bool {
        let name = &self.all[name];
        let mut others = group.names.iter().map(|&other| &self.all[other]);
        name.count() == 1
            && others.any(|it| {
                it.count() >= USUAL_MENTIONS && it.name.contains(' ') && name.name.contains(it.name)
            })
    }

    fn merge(&mut self, names: [NameId; 2]) {
        let [from, into] = names.map(|name| self.leader(name));
        let Some(moved) = self.groups.remove(&from) else { return };
        moved.names.iter().for_each(|name| self.leaders[name.0 as usize] = into);
        let group = self.groups.entry(into).or_default();
        group.names.extend(moved.names);
        group.declared = group.declared.or(moved.declared);
    }

    /// Adds the groups to the cast, in order of first appearance.
    fn finish(self, cast: &mut Cast, declarations: &Declarations) {
        let mut groups: Vec<_> = self.groups.iter().filter(|(_, it)| !it.is_borrowed).collect();
        groups.sort_by_key(|(_, group)| group.names.iter().min());
        let entries: HashMap<NameId, EntryId> =
            groups.into_iter().map(|(&leader, group)| (leader, self.enter(group, cast))).collect();
        let entry = |name: NameId| entries.get(&self.leader(name)).copied();

        let counts: HashMap<EntryId, u32> = entries
            .iter()
            .map(|(leader, &entry)| (entry, self.count(&self.groups[leader])))
            .collect();
        let mut meanings: HashMap<NameId, Meaning> = HashMap::default();
        let mut namesakes: Vec<_> = self.declared.iter().filter(|it| it.1.len() > 1).collect();
        namesakes.sort_unstable();
        let namesakes = namesakes.into_iter().map(|(&name, bearers)| (name, bearers.clone(), None));
        let shared = self.shared.iter().map(|(name, bearers, default)| {
            (*name, bearers.iter().filter_map(|&it| entry(it)).collect(), default.and_then(entry))
        });
        for (name, mut bearers, default) in namesakes.chain(shared) {
            bearers.sort_unstable();
            bearers.dedup();
            if bearers.len() > MOST_BEARERS {
                bearers = default.into_iter().collect();
            }
            meanings.insert(name, Meaning::Shared(cast.shared.len() as u32));
            let counts = bearers.iter().map(|it| counts.get(it).copied().unwrap_or(0)).collect();
            cast.shared.push(SharedName {
                name: self.all[name].name.to_owned(),
                bearers,
                counts,
                default,
            });
        }
        let seek = |sought: Sought, meaning, cast: &mut Cast| {
            if cast.meanings.insert(sought.key(), meaning).is_none() {
                cast.sought.push(sought);
            }
        };
        for (id, candidate) in self.all.accepted() {
            let Some(meaning) = meanings.get(&id).copied().or(entry(id).map(Meaning::One)) else {
                continue;
            };
            cast.meanings.entry(Key::of(candidate.name)).or_insert(meaning);
            for &bearer in self.declared.get(&id).into_iter().flatten() {
                let declared = &declarations.entities[bearer.0 as usize];
                for name in declared.names.iter().filter(|it| self.all.find(it) == Some(id)) {
                    seek(Sought::new(name, declared.kind), meaning, cast);
                }
            }
            let is_given = self.short_forms.contains(&id)
                || self.groups.get(&id).is_some_and(|group| group.is_split);
            if candidate.declared.is_none() && (is_given || self.language.misses_names()) {
                seek(Sought::new(candidate.name, Kind::Character), meaning, cast);
            }
        }
        let mut doubted = HashSet::default();
        for &([a, b], reason) in &self.doubts {
            let (Some(one), Some(other)) = (entry(a), entry(b)) else { continue };
            let is_open = self.obstacle([a, b], reason) != Some(Obstacle::Plain);
            if is_open && doubted.insert([one.min(other), one.max(other)]) {
                let kinds = [LinkKind::Alias(reason), LinkKind::Answers].into_iter();
                let links =
                    kinds.flat_map(|kind| [[a, b], [b, a]].map(|it| self.all.link(it, kind)));
                let first = links.flatten().next().map(|link| link.first);
                let evidence = first.map(|(chapter, span)| (chapter as usize, span));
                cast.doubts.push(Doubt { entries: [one, other], reason, evidence });
            }
        }
    }

    /// Makes an entry of a group, or adds its names to the entry that was declared for it.
    fn enter(&self, group: &Group, cast: &mut Cast) -> EntryId {
        let mut names: Vec<_> = group.names.iter().map(|&id| (id, &self.all[id])).collect();
        names.sort_by_key(|(id, name)| (Reverse(name.count()), *id));
        let id = group.declared.unwrap_or_else(|| {
            let fullest =
                (0..names.len()).min_by_key(|&at| Reverse(self.language.fullness(names[at].1)));
            names[..=fullest.unwrap_or(0)].rotate_right(1);
            let verdicts = || names.iter().filter_map(|(_, name)| name.verdict);
            cast.entries.push(Entry {
                kind: verdicts().next().map_or(Kind::Character, |verdict| verdict.kind),
                names: Vec::new(),
                shared_names: Vec::new(),
                sex: None,
                confidence: verdicts()
                    .map(|verdict| verdict.confidence)
                    .fold(0.0, f32::max)
                    .min(0.99),
            });
            EntryId(cast.entries.len() as u32 - 1)
        });
        let entry = &mut cast.entries[id.0 as usize];
        entry.sex = entry.sex.or(self.sex(group));
        let found = names.iter().filter(|(_, name)| name.declared.is_none());
        entry.names.extend(found.map(|(_, name)| name.name.to_owned()));
        id
    }
}

/// Why two groups are not joined.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Obstacle {
    /// They are plainly two, or are one already.
    Plain,
    /// Only their form is against it, as with two titles: they may still be one.
    Form,
}
