//! Which English names may be one person's, by their form and by how the book uses them.

use foldhash::HashMap;

use super::given_names::{self, is_clipped, is_elided, may_be_one};
use super::names::{Cue, Parts};
use super::words::{self, ENDEARMENT, KIN, Word};
use crate::candidates::{Candidate, Candidates, LinkCount, NameId};
use crate::language::{Proposal, Reason};
use crate::record::{LinkKind, Sex};

/// A word that more names than this contain joins none of them by itself.
const MOST_NAMESAKES: usize = 200;
/// With more names than this, a pet name is not held against each of them.
const MOST_COMPARED: usize = 2_000;

/// A person's name, taken apart.
struct Name<'a> {
    id: NameId,
    used: &'a Candidate<'a>,
    parts: Parts<'a>,
}

impl Name<'_> {
    fn sex(&self) -> Option<Sex> {
        self.used.verdict.and_then(|verdict| verdict.sex)
    }

    fn is_full(&self) -> bool {
        self.parts.words.len() > 1
    }

    /// The first word of a full name.
    fn given(&self) -> Option<&str> {
        self.parts.words.first().copied().filter(|_| self.is_full())
    }

    /// How often it is used. A declared name is taken for a much used one.
    fn weight(&self) -> u32 {
        self.used.count() + if self.used.declared.is_some() { 20 } else { 0 }
    }
}

/// The people's names of a book, by each of their words.
struct People<'a> {
    all: &'a Candidates<'a>,
    names: Vec<Name<'a>>,
    by_word: HashMap<Word, Vec<usize>>,
    /// For each given name, how often its pet forms stand alone.
    pet_counts: HashMap<Word, u32>,
    proposals: Vec<Proposal>,
}

pub fn propose<'a>(all: &'a Candidates<'a>) -> Vec<Proposal> {
    let people = all.accepted().filter(|(_, it)| it.is_person());
    let names: Vec<_> =
        people.map(|(id, used)| Name { id, used, parts: Parts::of(used.name) }).collect();
    let mut by_word: HashMap<Word, Vec<usize>> = HashMap::default();
    for (number, name) in names.iter().enumerate() {
        let words = name.parts.words.iter().copied().chain(name.parts.titles.iter().copied());
        words.for_each(|word| by_word.entry(Word::of(word)).or_default().push(number));
    }
    let mut pet_counts: HashMap<Word, u32> = HashMap::default();
    for name in &names {
        for full in given_names::full_forms(name.used.name) {
            *pet_counts.entry(Word::of(full)).or_default() += name.used.count();
        }
    }
    let mut people = People { all, names, by_word, pet_counts, proposals: Vec::new() };
    // Much used names choose first, and those with a title before those with none.
    let mut order: Vec<_> = (0..people.names.len()).collect();
    order.sort_by_key(|&at| {
        (people.names[at].parts.titles.is_empty(), std::cmp::Reverse(people.names[at].weight()))
    });
    let mut surnames = Vec::new();
    for name in order.into_iter().map(|at| &people.names[at]) {
        match name.parts.words[..] {
            [] => surnames.extend(people.by_title(name)),
            [word] if people.is_given(name, word) => {
                let found = people.by_given_name(name, word);
                people.proposals.extend(found);
            }
            [word] => {
                surnames.extend(people.by_answers_to_surname(name, word));
                surnames.extend(people.by_surname(name, word));
                surnames.extend(people.by_husbands_name(name, word));
                surnames.extend(people.by_other_title(name, word));
            }
            _ => {
                let found = people.by_full_name(name);
                people.proposals.extend(found);
            }
        }
    }
    let stated = all.links.iter().filter(|link| link.kind == LinkKind::Alias(Reason::Stated));
    let stated = stated.map(|link| Proposal::Same {
        names: link.names,
        strength: 0.55,
        reason: Reason::Stated,
    });
    people.proposals.into_iter().chain(surnames).chain(stated).chain(by_answers(all)).collect()
}

/// Joins a name to whoever keeps answering to it, unless others answer about as often.
fn by_answers(all: &Candidates) -> Vec<Proposal> {
    let answers = || all.links.iter().filter(|link| link.kind == LinkKind::Answers);
    let mut totals: HashMap<NameId, u32> = HashMap::default();
    answers().for_each(|link| *totals.entry(link.names[0]).or_default() += link.count);
    let proposal = |link: &LinkCount| {
        let called = link.names[0];
        let is_usual =
            link.count * 2 > totals[&called] + all.linked([called; 2], LinkKind::Claimed) * 2;
        let is_silent = all[called].cues[Cue::Speaks as usize] == 0;
        let are_two = [LinkKind::Addresses, LinkKind::Together]
            .into_iter()
            .any(|kind| all.linked_either_way(link.names, kind) > 0);
        let strength = match () {
            () if is_usual && !are_two && link.count * 40 >= all[called].count() => 0.52,
            () if is_silent && link.count * 8 >= all[called].count() => 0.4,
            () => return None,
        };
        Some(Proposal::Same { names: link.names, strength, reason: Reason::Answers })
    };
    answers().filter(|link| link.count >= 3).filter_map(proposal).collect()
}

impl<'a> People<'a> {
    fn with(&self, word: Word) -> impl Iterator<Item = &Name<'a>> {
        let numbers = self.by_word.get(&word).filter(|numbers| numbers.len() <= MOST_NAMESAKES);
        numbers.into_iter().flatten().map(|&at| &self.names[at])
    }

    /// Whether the one word of a name is a given name, rather than a surname.
    fn is_given(&self, name: &Name, word: &str) -> bool {
        let bare = self.all.find(word).map_or(0, |id| self.all[id].count());
        let (mut given, mut surname) =
            (if given_names::is_given(word) { 2 + bare / 16 } else { 0 }, 0);
        for other in self.with(Word::of(word)) {
            match (&other.parts.words[..], other.parts.title()) {
                ([first, _, ..], _) if *first == word => given += other.weight(),
                ([_, .., last], _) if *last == word => surname += other.weight(),
                ([_], Some("Sir")) => given += other.weight(),
                ([_], Some(title)) if title != "Miss" && title != "Lady" => {
                    surname += other.weight().div_ceil(4)
                }
                _ => {}
            }
        }
        match name.parts.title() {
            Some("Sir") => true,
            Some("Mrs") => {
                given > 0
                    && surname == name.weight().div_ceil(4)
                    && given_names::sex_of(word) == Some(Sex::Female)
            }
            None | Some("Miss" | "Lady") => given >= surname,
            Some(_) => {
                given > 0
                    && self
                        .with(Word::of(word))
                        .all(|it| !it.is_full() || it.parts.words.last() != Some(&word))
            }
        }
    }

    /// Whether a full name is used where a short one is: it comes in about as early, or its other
    /// words run through the same chapters. "Mary King", late and rare, is not the book's Mary.
    fn goes_with(&self, short: &Name, full: &Name) -> bool {
        let (ours, theirs) = (short.used.presence, full.used.presence);
        let earlier = (ours & (theirs & theirs.wrapping_neg()).wrapping_sub(1)).count_ones();
        let others = full.parts.words.iter().filter(|word| !short.parts.words.contains(word));
        let family = others
            .flat_map(|word| self.with(Word::of(word)))
            .fold(0, |all, it| all | it.used.presence);
        // A rare given name is seldom two people's.
        let is_rare = !short.parts.words.iter().any(|word| given_names::is_given(word));
        full.used.declared.is_some()
            || is_rare && ours & theirs != 0
            || earlier <= 2 && (ours & theirs != 0 || ours.count_ones() > 2)
            || (ours & family).count_ones() * 5 >= ours.count_ones() * 2
    }

    /// Joins a full name to a fuller one, or to the same with a title or a pet name.
    fn by_full_name(&self, name: &Name) -> Vec<Proposal> {
        let words = &name.parts.words;
        let mut found = Vec::new();
        for other in self
            .with(Word::of(words[words.len() - 1]))
            .filter(|it| it.id != name.id && it.is_full())
        {
            // "Mrs. Morgan Lee" is more often Morgan Lee's wife than Morgan Lee.
            let is_wife = |wife: &Name, other: &Name| {
                wife.parts.title() == Some("Mrs")
                    && other.sex().is_none()
                    && self.all.find(&format!("Mr. {}", words[words.len() - 1])).is_some()
            };
            if is_wife(name, other) || is_wife(other, name) {
                continue;
            }
            let theirs = &other.parts.words;
            let mut rest = theirs.iter();
            let (strength, reason) = if words == theirs {
                (0.95, Reason::Form)
            } else if words.iter().all(|word| rest.any(|it| it == word)) {
                (0.8, Reason::Form)
            } else if words.last() == theirs.last() && may_be_one(words[0], theirs[0]) {
                (0.7, Reason::Nickname)
            } else {
                continue;
            };
            found.push(Proposal::Same { names: [name.id, other.id], strength, reason });
        }
        found
    }

    /// Joins "Ann", "Miss Ann" and "Annie" to each other and to "Ann Lee".
    fn by_given_name(&self, name: &Name, word: &str) -> Vec<Proposal> {
        let same = |other: &Name, strength, reason| Proposal::Same {
            names: [name.id, other.id],
            strength,
            reason,
        };
        let fits = |other: &&Name| {
            other.id != name.id
                && !other.parts.is_wife_of()
                && name.sex().zip(other.sex()).is_none_or(|(a, b)| a == b)
        };
        let starts = |other: &Name, word: Word| {
            let mut words = other.parts.words.iter().skip_while(|it| words::is(it, ENDEARMENT));
            words.next().is_some_and(|it| Word::of(it) == word)
        };
        let bearers = |word: Word| self.with(word).filter(move |it| starts(it, word)).filter(fits);
        let is_bare = |it: &&Name| !it.is_full() && it.parts.titles.is_empty();
        let bare = bearers(Word::of(word)).find(is_bare);
        let mut fulls: Vec<_> = bearers(Word::of(word)).filter(|it| it.is_full()).collect();
        if !name.parts.titles.is_empty() {
            let titled: Vec<_> =
                fulls.iter().filter(|it| it.parts.titles == name.parts.titles).collect();
            match (&titled[..], bare) {
                ([full], _) => return vec![same(full, 0.9, Reason::Form)],
                (_, Some(bare)) if name.parts.title() == Some("Miss") => {
                    return vec![same(bare, 0.78, Reason::Form)];
                }
                // A rank that comes up once or twice is a jest, or somebody else's.
                ([], _)
                    if name.weight() <= 2
                        && name
                            .parts
                            .title()
                            .is_some_and(|it| !["Mr", "Mrs", "Miss"].contains(&it)) =>
                {
                    return Vec::new();
                }
                _ if matches!(name.parts.title(), Some("King" | "Queen"))
                    && bare.is_some_and(|it| it.weight() > name.weight() * 8) =>
                {
                    return Vec::new();
                }
                // "Lady Ann" and "Aunt Ann" may be older namesakes, if the book always calls them so.
                ([], Some(bare))
                    if name.used.count() * 2 < bare.used.count().max(8)
                        || bare.used.count() * 4 < name.used.count() =>
                {
                    return vec![same(bare, 0.6, Reason::Form)];
                }
                _ => {}
            }
        }
        let mut found = Vec::new();
        // The forms of one full name count together.
        let family = |full: &Name| {
            fulls
                .iter()
                .filter(|it| it.parts.words.last() == full.parts.words.last())
                .map(|it| it.weight())
                .sum::<u32>()
        };
        let mut ranked: Vec<_> = fulls
            .iter()
            .map(|&full| (self.goes_with(name, full), family(full), full.weight(), full))
            .collect();
        // A long name with a title is more often a jest or a style than what somebody is called.
        let is_plain = |full: &Name| {
            full.parts.words.len() == 2
                || given_names::is_given(full.parts.words[1])
                || full.parts.titles.is_empty()
        };
        ranked.sort_by_key(|it| std::cmp::Reverse((it.0, is_plain(it.3), it.1, it.2)));
        fulls = ranked.iter().map(|it| it.3).collect();
        if let Some(&(is_likely, weight, _, best)) = ranked.first() {
            let rival =
                ranked.iter().find(|it| it.3.parts.words.last() != best.parts.words.last() && it.0);
            match rival {
                _ if !is_likely => found.push(same(best, 0.3, Reason::Form)),
                Some(rival)
                    if rival.1 * 4 > weight
                        && (rival.1 > 2 || weight <= 2)
                        && (rival.1 * 16 > name.weight() || rival.3.used.declared.is_some()) =>
                {
                    let default =
                        Some(best.id).filter(|_| rival.1 < weight || best.used.declared.is_none());
                    found.push(Proposal::Shared {
                        name: name.id,
                        bearers: fulls.iter().map(|it| it.id).collect(),
                        default,
                    });
                }
                _ => found.push(same(best, 0.75, Reason::Form)),
            }
        }
        // A pet name with a surname of its own is joined through that.
        if fulls.iter().all(|full| full.weight() * 10 < name.weight()) {
            let usual = given_names::plainer_forms(word)
                .flat_map(|plain| bearers(Word::of(plain)))
                .map(|it| (it, true));
            let clipped = self.names.iter().filter(|_| self.names.len() < MOST_COMPARED);
            let is_free = !given_names::is_given(word);
            let clipped = clipped.filter(|it| {
                it.parts.words.first().is_some_and(|long| {
                    (is_free && is_clipped(word, long) || is_elided(word, long))
                        && self.is_given(it, long)
                })
            });
            let mut longer: Vec<_> =
                usual.chain(clipped.filter(fits).map(|it| (it, false))).collect();
            longer.retain(|(it, _)| {
                let is_stray = it.weight() < 3 && name.weight() > 30 && it.is_full();
                !is_stray
                    && it.parts.title().is_none_or(|it| it == "Miss" || it == "Mr")
                    && (it.is_full() || self.is_given(it, it.parts.words[0]))
            });
            // Somebody is also there where the book has only their surname.
            let overlap = |other: &Name| {
                let surname = other.parts.words.last().and_then(|it| self.all.find(it));
                let presence = other.used.presence | surname.map_or(0, |it| self.all[it].presence);
                (presence & name.used.presence).count_ones()
            };
            longer.sort_by_key(|(it, _)| std::cmp::Reverse((overlap(it), it.weight())));
            if let Some(&(other, is_usual)) = longer.first() {
                let answers = self.all.linked([name.id, other.id], LinkKind::Answers) > 0;
                let rarer = name.used.presence.count_ones().min(other.used.presence.count_ones());
                let is_used = answers
                    || name.used.cues[Cue::Speaks as usize] == 0
                    || name.weight() * 30 > other.weight();
                // A narration keeps to one form of a name: two that both tag speech are two people.
                let speaks = |it: &Name| it.used.cues[Cue::Speaks as usize];
                let is_likely = is_used
                    && overlap(other) * 2 >= rarer
                    && (speaks(name).min(speaks(other)) * 5 <= speaks(name).max(speaks(other))
                        || answers);
                let strength = if is_elided(word, other.parts.words[0])
                    || is_likely
                        && (is_usual
                            || answers
                            || word.len() > 3 && other.parts.words[0].starts_with(word))
                {
                    0.58
                } else {
                    0.3
                };
                found.push(same(other, strength, Reason::Nickname));
            }
        }
        found
    }

    /// "Mrs. Lee" is Ann Lee if she answers to "Ann", and no other Lee's name brings her answer.
    fn by_answers_to_surname(&self, name: &Name, word: &str) -> Option<Proposal> {
        name.parts.title()?;
        let answers = |full: &Name| {
            let given = full.given().and_then(|given| self.all.find(given));
            let forms = [full.id].into_iter().chain(given);
            forms.map(|form| self.all.linked_either_way([name.id, form], LinkKind::Answers)).sum()
        };
        let family = self.with(Word::of(word)).filter(|it| {
            it.is_full() && it.parts.words.last() == Some(&word) && !it.parts.is_wife_of()
        });
        let family: Vec<(u32, &Name)> = family.map(|it| (answers(it), it)).collect();
        let &(most, best) = family.iter().max_by_key(|it| (it.0, it.1.weight()))?;
        let mut rivals = family.iter().filter(|it| it.1.given() != best.given());
        (most >= 2 && rivals.all(|it| it.0 * 3 < most)).then_some(Proposal::Same {
            names: [name.id, best.id],
            strength: 0.51,
            reason: Reason::Form,
        })
    }

    /// "Mr. Lee" and "Lee" stand for whichever Lee they fit.
    fn by_surname(&self, name: &Name, word: &str) -> Option<Proposal> {
        let title = name.parts.title();
        let family = || {
            self.with(Word::of(word))
                .filter(|it| it.id != name.id && it.parts.words.last() == Some(&word))
        };
        let is_bare = name.parts.titles.is_empty();
        let sex_of = |other: &Name| {
            let by_given = || self.all[self.all.find(other.given()?)?].verdict?.sex;
            let by_ending = other.given().filter(|it| it.ends_with('a')).map(|_| Sex::Female);
            other.sex().or_else(by_given).or(by_ending)
        };
        // A title that comes up once or twice is somebody's slip.
        let has = |wanted| {
            family().any(|it| it.parts.title() == Some(wanted) && it.weight() * 50 > name.weight())
        };
        let fits = |other: &&Name| match title {
            _ if name.sex().zip(sex_of(other)).is_some_and(|(a, b)| a != b) => false,
            _ if is_bare => true,
            _ if !other.is_full() => {
                title.is_none()
                    && other.parts.title().is_some()
                    && other.weight() > name.weight() * 4
                    || title.is_some()
                        && other.parts.title() == title
                        && other.weight() > name.weight()
            }
            Some("Mrs") if other.parts.title() == title && other.weight() * 3 < name.weight() => {
                given_names::sex_of(other.parts.words[0]) == Some(Sex::Female)
            }
            _ if other.parts.title().is_some() => title.is_none() || other.parts.title() == title,
            // A daughter has her mother's surname, and a wife her husband's.
            Some("Mrs" | "Lady") => sex_of(other) == Some(Sex::Female) && !has("Miss"),
            Some("Miss") => sex_of(other) == Some(Sex::Female) || !has("Mr"),
            Some("Mr") if sex_of(other).is_none() => {
                !has("Miss") || !other.parts.words[0].ends_with(['a', 'e'])
            }
            _ => sex_of(other) != Some(Sex::Female) || !has("Mrs"),
        };
        let mut bearers: Vec<_> = family().filter(fits).collect();
        if is_bare
            && name.sex().is_none()
            && bearers.iter().any(|it| sex_of(it) != Some(Sex::Female))
        {
            bearers.retain(|it| sex_of(it) != Some(Sex::Female));
        }
        let given_count = |other: &Name| {
            other.given().map_or(0, |given| {
                self.all.find(given).map_or(0, |it| self.all[it].count())
                    + self.pet_counts.get(&Word::of(given)).copied().unwrap_or(0)
            })
        };
        // "Miss Lee" is the eldest daughter: the others are "Miss Ann".
        let is_eldest = |other: &Name| {
            let titled = self.all.find(&format!("Miss {}", other.parts.words[0]));
            title == Some("Miss")
                && titled.is_none()
                && other.parts.title().is_none()
                && given_count(other) > 10
        };
        let rank = |it: &&Name| {
            (
                is_eldest(it),
                it.weight() + if is_bare { 0 } else { given_count(it).min(it.weight() * 4) },
            )
        };
        let likeliest = bearers.iter().copied().max_by_key(rank)?;
        // Where several of a family go by their given names, one who speaks as "Mr. Lee" is another.
        let goes_by_given =
            |other: &Name| given_count(other) > other.used.count().max(name.used.count() / 8);
        let mut givens = bearers.iter().filter(|it| goes_by_given(it)).map(|it| it.parts.words[0]);
        let has_several =
            givens.next().is_some_and(|first| givens.any(|it| !may_be_one(first, it)));
        // "Mr. Fred" is so called because "Mr. Lee" is his elder.
        let is_junior = |other: &Name| {
            let titled =
                |title| self.all.find(&format!("{title} {}", other.parts.words[0])).is_some();
            title == Some("Mr")
                && (titled("Mr.") || titled("Master"))
                && given_count(other) > name.used.count()
        };
        let speaks = name.used.cues[Cue::Speaks as usize] >= 3;
        if !is_bare && title != Some("Miss") && (speaks || title.is_some_and(|it| it != "Mr")) {
            bearers.retain(|it| {
                !(goes_by_given(it)
                    && (has_several && (speaks || it.parts.title() != title) || is_junior(it)))
            });
        }
        // Where there are "Miss Lees", she who is "Miss Ann" is not the eldest.
        if title == Some("Miss") && self.all.find(&format!("Miss {word}s")).is_some() {
            bearers.retain(|it| {
                self.all
                    .find(&format!("Miss {}", it.parts.words[0]))
                    .is_none_or(|id| self.all[id].count() < 8)
                    || !it.is_full()
            });
        }
        // A name that comes up once or twice, and never near this one, is some relative's.
        if !is_bare && name.used.count() > 20 {
            bearers.retain(|it| it.weight() >= 3 || it.used.presence & name.used.presence != 0);
        }
        let Some(best) = bearers.iter().copied().max_by_key(rank) else {
            return Some(Proposal::Same {
                names: [name.id, likeliest.id],
                strength: 0.3,
                reason: Reason::Form,
            });
        };
        let default = Some(best.id);
        Some(Proposal::Shared {
            name: name.id,
            bearers: bearers.iter().map(|it| it.id).collect(),
            default,
        })
    }

    /// "Mrs. John" is "Mrs. John Lee".
    fn by_husbands_name(&self, name: &Name, word: &str) -> Option<Proposal> {
        let is_wife = |it: &Name| it.parts.title() == Some("Mrs");
        let mut fulls = self
            .with(Word::of(word))
            .filter(|it| is_wife(it) && it.is_full() && it.parts.words[0] == word);
        let full = fulls.next().filter(|_| is_wife(name) && fulls.next().is_none())?;
        Some(Proposal::Same { names: [name.id, full.id], strength: 0.7, reason: Reason::Form })
    }

    /// "Mr. Lee" may be "Professor Lee", which only the author can say.
    fn by_other_title(&self, name: &Name, word: &str) -> Option<Proposal> {
        name.parts.title().filter(|_| name.sex().is_none())?;
        let others =
            self.with(Word::of(word)).filter(|it| it.parts.title() == Some("Mr") && !it.is_full());
        let other = others.max_by_key(|it| it.weight())?;
        Some(Proposal::Same { names: [name.id, other.id], strength: 0.3, reason: Reason::Form })
    }

    /// "The Captain" stands for a captain, unless it is what the book calls somebody.
    fn by_title(&self, name: &Name) -> Option<Proposal> {
        let title = *name.parts.titles.last().filter(|title| !words::is(title, KIN))?;
        let is_near = |it: &&Name| {
            (it.used.presence & name.used.presence).count_ones() * 3
                >= name.used.presence.count_ones()
        };
        let bearers =
            self.with(Word::of(title)).filter(|it| !it.parts.words.is_empty()).filter(is_near);
        let bearers: Vec<_> = bearers.collect();
        let default = Some(bearers.iter().max_by_key(|it| it.weight())?.id);
        Some(Proposal::Shared {
            name: name.id,
            bearers: bearers.iter().map(|it| it.id).collect(),
            default,
        })
    }
}
