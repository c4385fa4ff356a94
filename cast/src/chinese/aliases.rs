//! Which Chinese names may be one person's, and which cannot.
//!
//! Names that the text or their form ties firmly make a family: 王大川, 大川 and his courtesy name. A
//! looser name, such as 王先生, then goes to the family that is in the same chapters, answers to it,
//! and never stands beside it.

use foldhash::{HashMap, HashSet};

use super::bearers::{GIVES_NAME, HELD_BY};
use super::form::{self, Form};
use super::judge::Cues;
use super::lexicon::{folded, is, is_word};
use super::sightings::Cue;
use super::text::DOT;
use super::words::*;
use crate::candidates::{Candidate, Candidates, NameId};
use crate::language::{Proposal, Reason};
use crate::record::{LinkKind, Sex};

/// The strengths of proposals, which give their order.
const STATED: f32 = 0.95;
const GIVEN_NAME: f32 = 0.9;
const LIKELY: f32 = 0.6;
const DOUBTFUL: f32 = 0.3;
/// A loose name that is used less often is resolved where it stands, as chapters tell little of it.
const USUAL_NAME: u32 = 10;
/// The rules misread a few sentences: one sign of two people is forgiven for this many mentions.
const MENTIONS_PER_SLIP: u32 = 60;
/// Only this many of the most used bearers of a surname are weighed.
const MOST_BEARERS: usize = 24;

/// Names that are firmly one person's.
#[derive(Clone, Copy, Default)]
struct Family {
    count: u32,
    presence: u128,
    sex: Option<Sex>,
}

/// How often two families were seen as two, and how often the second answered to the first.
#[derive(Clone, Copy, Default)]
struct Dealings {
    apart: u32,
    answers: u32,
}

struct Proposer<'a> {
    all: &'a Candidates<'a>,
    /// The people's names, folded.
    names: Vec<(NameId, Vec<char>)>,
    /// The name that leads each one's family, where it is another.
    heads: HashMap<NameId, NameId>,
    families: HashMap<NameId, Family>,
    dealings: HashMap<[NameId; 2], Dealings>,
    /// The loose names that were given to a family.
    placed: HashSet<NameId>,
    proposals: Vec<Proposal>,
}

/// All that may be joined, for the join to try.
pub fn propose(all: &Candidates) -> Vec<Proposal> {
    let people = all.accepted().filter(|(_, name)| name.is_person());
    let mut names: Vec<_> = people.map(|(id, name)| (id, folded(name.name))).collect();
    names.sort_by_key(|(id, _)| std::cmp::Reverse(all[*id].count()));
    let (heads, families, dealings, placed, proposals) = Default::default();
    let mut proposer =
        Proposer { all, names: names.clone(), heads, families, dealings, placed, proposals };
    proposer.stated();
    proposer.parts(&names);
    proposer.add_up();
    proposer.bearers();
    proposer.add_up();
    proposer.titles(&names);
    proposer.answers();
    proposer.proposals
}

impl Proposer<'_> {
    fn head(&self, mut name: NameId) -> NameId {
        while let Some(&head) = self.heads.get(&name) {
            name = head;
        }
        name
    }

    fn suggest(&mut self, names: [NameId; 2], strength: f32, reason: Reason) {
        self.proposals.push(Proposal::Same { names, strength, reason });
    }

    /// Puts `name` into the family of `bearer`.
    fn adopt(&mut self, name: NameId, bearer: NameId, strength: f32, reason: Reason) {
        self.suggest([name, bearer], strength, reason);
        let [from, into] = [name, bearer].map(|it| self.head(it));
        self.heads.extend((from != into).then_some((from, into)));
    }

    /// How often two names were seen as two.
    fn apart(&self, one: NameId, other: NameId) -> u32 {
        let both = |kind| self.all.linked([one, other], kind) + self.all.linked([other, one], kind);
        both(LinkKind::Together) + both(LinkKind::Addresses)
    }

    /// How many more signs of being two are forgiven if `further` is a courtesy name, which the book
    /// also uses after the surname. Its bearer goes by both names, so the rules often take them for two.
    fn forgiven(&self, holder: NameId, further: NameId) -> u32 {
        let (holder, further) = (folded(self.all[holder].name), &self.all[further]);
        let surname = String::from_iter(&holder[..form::surname(&holder).unwrap_or(0)]);
        let is_courtesy = !surname.is_empty() && self.all.find(&(surname + further.name)).is_some();
        if is_courtesy { 2 + further.count() / 100 } else { 0 }
    }

    /// Further names that the text gives, and epithets that it keeps setting before one name.
    fn stated(&mut self) {
        let all = self.all;
        for link in all.links.iter().filter(|it| it.names.iter().all(|&it| all[it].is_person())) {
            let [first, second] = link.names;
            match link.kind {
                LinkKind::Alias(_)
                    if self.apart(first, second) > link.count + self.forgiven(first, second) => {}
                LinkKind::Alias(Reason::Stated) if !self.heads.contains_key(&second) => {
                    self.adopt(second, first, STATED, Reason::Stated);
                }
                LinkKind::Alias(Reason::Stated) => {
                    self.suggest([second, first], LIKELY, Reason::Form)
                }
                LinkKind::Alias(Reason::Nickname) if self.apart(first, second) == 0 => {
                    let epithet = folded(all[first].name);
                    let is_epithet = matches!(Form::of(&epithet), Form::Plain) || epithet.len() > 2;
                    let is_usual = link.count >= 2 && link.count * 12 >= all[first].count();
                    let is_list = all.linked([second, first], link.kind) > 0;
                    if is_epithet && is_usual && !is_list && !self.heads.contains_key(&first) {
                        self.adopt(first, second, LIKELY, Reason::Nickname);
                    }
                }
                _ => {}
            }
        }
    }

    /// Names that are part of a longer one: a given name, or a name without its title.
    fn parts(&mut self, names: &[(NameId, Vec<char>)]) {
        let all = self.all;
        let person = |part: &[char]| {
            all.find(&String::from_iter(part)).filter(|&id| part.len() > 1 && all[id].is_person())
        };
        let mut wholes: Vec<(NameId, NameId)> = Vec::new();
        for (id, name) in names {
            match (Form::of(name), &name[..]) {
                (Form::Titled { stem, title }, _) => {
                    let bearer = person(stem).filter(|_| !is_word(title, HOUSEHOLD));
                    let short = name.strip_suffix(&['儿']).or(name.strip_suffix(&['子']));
                    let is_same = |short: &&[char]| {
                        title != ['公', '子'] && title != ['王', '子'] && short.len() > 1
                    };
                    let bearer = bearer.or(short.filter(is_same).and_then(person));
                    bearer.into_iter().for_each(|it| self.adopt(*id, it, GIVEN_NAME, Reason::Form));
                }
                (_, [short @ .., '儿' | '子'] | ['小' | '老' | '阿', short @ ..])
                    if person(short).is_some() =>
                {
                    person(short)
                        .into_iter()
                        .for_each(|it| self.adopt(*id, it, GIVEN_NAME, Reason::Form));
                }
                (Form::Foreign, _) if name.contains(&DOT) => {
                    wholes
                        .extend(name.split(|&it| it == DOT).filter_map(person).map(|it| (it, *id)));
                }
                _ => {}
            }
            let given = form::surname(name).map(|length| &name[length..]);
            let given = given.filter(|it| match Form::of(it) {
                Form::Noun => false,
                Form::Titled { .. } => all[*id].count() >= USUAL_NAME,
                _ => true,
            });
            wholes.extend(given.and_then(person).map(|given| (given, *id)));
        }
        wholes.sort_unstable();
        for same in wholes.chunk_by(|a, b| a.0 == b.0) {
            let (part, bearers) = (same[0].0, Vec::from_iter(same.iter().map(|it| it.1)));
            let uses: u32 = bearers.iter().map(|&it| all[it].count()).sum();
            let best = bearers.iter().copied().min_by_key(|&it| {
                let is_stated = self.head(it) == self.head(part);
                (!is_stated, self.apart(part, it) > 0, std::cmp::Reverse(all[it].chapters))
            });
            // The surname before a further name makes one more name of the same person.
            let holder = self.head(part);
            let initial = |name: NameId| all[name].name.chars().next();
            let is_his = |&it: &NameId| {
                holder != part && initial(it) == initial(holder) && self.head(it) != holder
            };
            if let Some(whole) = bearers.iter().copied().find(is_his) {
                self.adopt(whole, holder, GIVEN_NAME, Reason::Stated);
                continue;
            }
            match best {
                Some(best)
                    if bearers.len() == 1
                        || all[part].count() > uses
                        || self.head(best) == self.head(part) =>
                {
                    self.adopt(part, best, GIVEN_NAME, Reason::Form);
                }
                default => self.proposals.push(Proposal::Shared { name: part, bearers, default }),
            }
        }
    }

    /// Adds up the counts and links of each family.
    fn add_up(&mut self) {
        (self.families, self.dealings) = Default::default();
        for (id, _) in &self.names {
            let name = &self.all[*id];
            let family = self.families.entry(self.head(*id)).or_default();
            family.count += name.count();
            family.presence |= name.presence;
            family.sex = family.sex.or(name.verdict.and_then(|verdict| verdict.sex));
        }
        for link in &self.all.links {
            let [one, other] = link.names.map(|name| self.head(name));
            if link.kind == LinkKind::Answers {
                self.dealings.entry([one, other]).or_default().answers += link.count;
            } else if matches!(link.kind, LinkKind::Together | LinkKind::Addresses) {
                for pair in [[one, other], [other, one]] {
                    self.dealings.entry(pair).or_default().apart += link.count;
                }
            }
        }
    }

    /// Titles and epithets that the text keeps giving to one family, and to hardly any other.
    fn bearers(&mut self) {
        let all = self.all;
        let mut votes: Vec<(NameId, NameId, NameId, u32)> = Vec::new();
        for link in all.links.iter().filter(|it| it.names.iter().all(|&it| all[it].is_person())) {
            let [loose, bearer] = link.names;
            let (name, whole) = (folded(all[loose].name), folded(all[bearer].name));
            let is_noble = form::is_noble(&name);
            let weight = match (link.kind, Form::of(&name)) {
                _ if matches!(Form::of(&whole), Form::Titled { .. } | Form::Noun) => continue,
                (_, Form::Titled { title, .. })
                    if is_word(title, HOUSEHOLD) && link.kind != HELD_BY =>
                {
                    continue;
                }
                (GIVES_NAME | HELD_BY, Form::Titled { stem, .. }) if whole.starts_with(stem) => 2,
                (HELD_BY, Form::Titled { .. }) => 2,
                (LinkKind::Alias(Reason::Nickname), Form::Titled { .. }) if is_noble => 1,
                (GIVES_NAME, Form::Titled { .. }) if is_noble => 1,
                (GIVES_NAME, Form::Plain) if !self.heads.contains_key(&loose) => 1,
                _ => continue,
            };
            votes.push((loose, self.head(bearer), bearer, weight * link.count));
        }
        votes.sort_unstable();
        for same in votes.chunk_by(|a, b| a.0 == b.0) {
            let sum =
                |votes: &[(NameId, NameId, NameId, u32)]| votes.iter().map(|it| it.3).sum::<u32>();
            let Some(best) = same.chunk_by(|a, b| a.1 == b.1).max_by_key(|it| sum(it)) else {
                continue;
            };
            let ((loose, head, bearer, _), votes) = (best[0], sum(best));
            let own = self.head(loose);
            let count = |head| self.families.get(&head).map_or(0, |it| it.count);
            let apart = self.dealings.get(&[own, head]).map_or(0, |it| it.apart);
            let slips = votes / 2 + count(own).min(count(head)) / MENTIONS_PER_SLIP;
            if votes >= 2 && votes * 10 >= sum(same) * 7 && apart <= slips && own != head {
                self.adopt(loose, bearer, STATED - 0.1, Reason::Stated);
                self.placed.insert(loose);
            }
        }
    }

    /// Titles and familiar forms, which hold a surname, one character of a name, or no name at all.
    fn titles(&mut self, names: &[(NameId, Vec<char>)]) {
        let mut bearers: HashMap<&[char], Vec<NameId>> = HashMap::default();
        for (id, name) in names {
            let keys = match Form::of(name) {
                Form::Plain | Form::Foreign if name.len() == 2 => name.chunks(1).collect(),
                Form::Full { given, .. } if matches!(Form::of(given), Form::Titled { .. }) => {
                    Vec::new()
                }
                Form::Full { surname, given } => given.chunks(1).chain([surname]).collect(),
                Form::Titled { stem, title } if is_word(title, HOUSEHOLD) || stem.len() > 1 => {
                    vec![title, &name[1..]]
                }
                Form::Titled { stem, title } => vec![stem, title, &name[1..]],
                _ => Vec::new(),
            };
            keys.into_iter().for_each(|key| bearers.entry(key).or_default().push(*id));
        }
        for (id, name) in names {
            let (key, form) = match Form::of(name) {
                _ if self.placed.contains(id) => continue,
                Form::Titled { title, .. } if is_word(title, HOUSEHOLD) => continue,
                // A realm is no part of its ruler's name, even where it is also a surname.
                _ if form::is_noble(name) => continue,
                form @ Form::Titled { stem, .. } => (stem, form),
                form @ Form::Familiar(core) => (&name[usize::from(name[0] != core)..][..1], form),
                Form::Noun => (&name[..], Form::Noun),
                _ => continue,
            };
            let is_surname = form::surname(key) == Some(key.len()) && name.last() != Some(&'儿');
            let fits = |&bearer: &NameId| {
                let whole = folded(self.all[bearer].name);
                match Form::of(&whole) {
                    Form::Titled { .. } if form == Form::Noun => true,
                    // Somebody whose whole name is never given goes by the most used title.
                    Form::Titled { .. } => {
                        self.all[bearer].count() > self.all[*id].count().max(USUAL_NAME)
                            && !self.placed.contains(&bearer)
                    }
                    Form::Full { surname, .. } if surname == key => {
                        is_surname || is_given_name(&self.all[bearer])
                    }
                    _ => {
                        !is_word(key, SURNAME)
                            || !is_surname
                            || whole.ends_with(key) && is(key[0], OFTEN_IN_NAME)
                    }
                }
            };
            let mut found: Vec<_> = bearers
                .get(key)
                .into_iter()
                .flatten()
                .copied()
                .filter(fits)
                .map(|it| self.head(it))
                .collect();
            found.sort_unstable_by_key(|it| (std::cmp::Reverse(self.families[it].count), *it));
            found.dedup();
            found.truncate(MOST_BEARERS);
            if !found.contains(&self.head(*id)) {
                self.choose(*id, form, is_word(key, SURNAME), found);
            }
        }
    }

    /// Gives a loose name to the likeliest of some families, or lets them share it.
    fn choose(&mut self, name: NameId, form: Form, is_by_surname: bool, bearers: Vec<NameId>) {
        let (head, cues) = (self.head(name), Cues(&self.all[name].cues));
        let own = self.families[&head];
        let narrated = cues.count(Cue::Seen).saturating_sub(cues.count(Cue::Spoken));
        let is_usual = narrated >= 3 && narrated * 4 > cues.count(Cue::Seen);
        let weigh = |bearer: NameId| {
            let family = self.families[&bearer];
            let dealings = self.dealings.get(&[head, bearer]).copied().unwrap_or_default();
            let both = (own.presence & family.presence).count_ones() as f32;
            let mut cover = both / own.presence.count_ones().max(1) as f32;
            // The full name of somebody who is always called by a part of it may be rare.
            let is_attested =
                if is_by_surname { both >= 5.0 && dealings.apart <= 1 } else { both >= 2.0 };
            if is_usual && form != Form::Noun && is_attested {
                cover = cover.max(0.9 * both / family.presence.count_ones() as f32);
            }
            let is_other = own.sex.zip(family.sex).is_some_and(|(a, b)| a != b)
                || dealings.apart
                    > own.count.min(family.count) / MENTIONS_PER_SLIP + dealings.answers / 3;
            // Most people in most books are men, and a woman's title does not make one a woman.
            let is_unproven = own.sex == Some(Sex::Female)
                && family.sex.is_none()
                && is_by_surname
                && dealings.answers == 0;
            let weight = cover
                * cover
                * (family.count as f32).powf(if is_usual { 0.2 } else { 0.5 })
                * (1 + 2 * dealings.answers) as f32
                / (1.0 + 100.0 * dealings.apart as f32 / own.count.min(family.count) as f32);
            let cover = if is_unproven { cover.min(0.3) } else { cover };
            (!is_other && both > 0.0).then_some((bearer, weight, cover, dealings.answers))
        };
        let mut weighed: Vec<_> = bearers.into_iter().filter_map(weigh).collect();
        weighed.sort_by(|a, b| b.1.total_cmp(&a.1));
        let Some(&(best, weight, cover, answers)) = weighed.first() else { return };
        // Neither an extra nor another title contests a much used name with somebody who is as well known.
        let contests = |rival: NameId| {
            let is_title = matches!(Form::of(&folded(self.all[rival].name)), Form::Titled { .. });
            !is_usual || !is_title && self.families[&rival].count * 8 >= self.families[&best].count
        };
        let rival = weighed[1..].iter().find(|it| contests(it.0));
        let is_clear = weight > 2.5 * rival.map_or(0.0, |it| it.1);
        let bearers = weighed.iter().map(|it| it.0).collect();
        let shared = |default| Proposal::Shared { name, bearers, default };
        // Two names that narration uses side by side for chapters, and never sets against each other.
        let is_borne_out = !is_usual
            || answers > 0
            || (own.presence & self.families[&best].presence).count_ones() >= 3;
        let is_lead =
            self.names.first().is_some_and(|most| own.count * 2 >= self.all[most.0].count());
        let is_pet_name = matches!(form, Form::Familiar(_)) && !is_by_surname;
        match form {
            Form::Noun if cover >= 0.4 && is_clear => {
                self.suggest([name, best], LIKELY, Reason::Form)
            }
            Form::Noun if cover >= 0.6 => self.proposals.push(shared(Some(best))),
            // Unless it names a lead, a title that several bear is nobody's own.
            Form::Noun => {
                self.proposals.push(shared((is_lead || weighed.len() == 1).then_some(name)))
            }
            // 平儿 and 小红 are as often whole names.
            _ if is_pet_name && (is_usual || answers == 0) => {
                self.suggest([name, best], DOUBTFUL, Reason::Nickname)
            }
            _ if is_clear && cover >= 0.6 && is_borne_out && own.count >= USUAL_NAME => {
                self.suggest([name, best], LIKELY, Reason::Form);
                self.placed.insert(name);
                self.families.entry(best).and_modify(|it| it.sex = it.sex.or(own.sex));
            }
            _ if is_usual || cover < 0.5 => self.suggest([name, best], DOUBTFUL, Reason::Form),
            _ => self.proposals.push(shared(is_clear.then_some(best))),
        }
    }

    /// Names that one other person keeps answering to.
    fn answers(&mut self) {
        let answered = self.dealings.iter().filter(|(_, dealings)| dealings.answers > 0);
        let mut answered: Vec<_> = answered.map(|(&pair, &dealings)| (pair, dealings)).collect();
        answered.sort_unstable_by_key(|(pair, dealings)| (pair[0], dealings.answers, pair[1]));
        for same in answered.chunk_by(|a, b| a.0[0] == b.0[0]) {
            let (names, Dealings { answers, apart }) = same[same.len() - 1];
            let all: u32 = same.iter().map(|it| it.1.answers).sum();
            let are_people =
                names[0] != names[1] && names.iter().all(|&it| self.all[it].is_person());
            if are_people && answers >= 2 && answers * 5 >= all * 3 && apart * 4 <= answers {
                self.suggest(
                    names,
                    if answers >= 3 { LIKELY - 0.05 } else { DOUBTFUL },
                    Reason::Answers,
                );
            }
        }
    }
}

/// Whether it is known as a given or further name, whatever its first character.
fn is_given_name(name: &Candidate) -> bool {
    let cues = Cues(&name.cues);
    cues.count(Cue::Surnamed) + cues.count(Cue::Renamed) > 0
}

/// Whether two names cannot be one person's.
pub fn conflict(one: &Candidate, other: &Candidate) -> bool {
    let (a, b) = (folded(one.name), folded(other.name));
    if a.ends_with(&b) || b.ends_with(&a) || is_given_name(one) || is_given_name(other) {
        return false;
    }
    if form::is_noble(&a) != form::is_noble(&b) {
        return false;
    }
    // What is only ever said may be a courtesy name, or an office that the lists lack.
    let is_said = |name: &Candidate| Cues(&name.cues).share(Cue::Spoken) > 0.6;
    let rank =
        |name: &[char]| name.iter().skip(1).copied().find(|it| "二三四五六七八九".contains(*it));
    match (Form::of(&a), Form::of(&b)) {
        (Form::Full { surname, .. }, Form::Full { surname: second, .. }) => {
            surname != second || !is_said(one) && !is_said(other)
        }
        (Form::Foreign, Form::Foreign) => a.contains(&DOT) && b.contains(&DOT),
        (Form::Titled { stem, title }, Form::Titled { stem: second, title: other }) => {
            stem == second
                && (rank(&a).zip(rank(&b)).is_some_and(|(a, b)| a != b)
                    || is_word(title, HOUSEHOLD) != is_word(other, HOUSEHOLD))
        }
        (Form::Titled { stem, .. }, Form::Full { .. }) => {
            is_word(stem, SURNAME) && !b.contains(&stem[0])
        }
        (Form::Full { .. }, Form::Titled { stem, .. }) => {
            is_word(stem, SURNAME) && !a.contains(&stem[0])
        }
        _ => false,
    }
}
