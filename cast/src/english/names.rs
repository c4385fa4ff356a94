//! The parts of an English name, and the judgement of what a candidate names.

use super::given_names::{self, may_be_one};
use super::words::{self, *};
use crate::candidates::{Candidate, Candidates};
use crate::language::{Kind, Verdict, logistic};
use crate::record::Sex;

/// What a sighting of a candidate may show.
#[derive(Clone, Copy)]
pub enum Cue {
    Seen,
    /// It has its capital in the middle of a sentence.
    Medial,
    /// It is all capitals in the middle of a sentence.
    Acronym,
    /// Its first word is an ordinary word too.
    Common,
    Speaks,
    Acts,
    Owns,
    Addressed,
    /// After "with", "dear" or "told".
    Met,
    /// After "in" or "at".
    Place,
    /// After "to", "from" or "of".
    Way,
    /// After "the".
    Definite,
    /// After "a" or "his".
    Indefinite,
    /// Before a noun, as in "a London street".
    Attribute,
    /// After "the ship" or "aboard".
    Vessel,
    He,
    She,
}

/// A name, taken apart.
pub struct Parts<'a> {
    /// Such as "Mr." or "Captain".
    pub titles: Vec<&'a str>,
    /// The rest, without "de" or "van", and with "St." joined to the word after it.
    pub words: Vec<&'a str>,
}

impl<'a> Parts<'a> {
    pub fn of(name: &'a str) -> Self {
        let (mut titles, mut words, mut start, mut offset) = (Vec::new(), Vec::new(), None, 0);
        let name = name.strip_prefix("The ").unwrap_or(name);
        for word in name.split(' ') {
            let (from, end) = (*start.get_or_insert(offset), offset + word.len());
            offset = end + 1;
            let is_particle = words::is(word, PARTICLE) && !given_names::is_given(word);
            if (is_particle || word == "St." || word == "of") && end < name.len() || word.is_empty()
            {
                start = start.filter(|_| !is_particle);
                continue;
            }
            let is_title =
                words::is(word, TITLE) && (end < name.len() || titles.is_empty()) || word == "M.";
            if is_title && words.is_empty() { &mut titles } else { &mut words }
                .push(&name[from..end]);
            start = None;
        }
        Self { titles, words }
    }

    /// Its title in a normal form. "Aunt" and "Farmer" are none: who bears them is "Mrs." or "Mr." too.
    pub fn title(&self) -> Option<&'a str> {
        let title = self.titles.iter().rfind(|it| {
            !words::is(it, KIN)
                && !["Mistress", "Farmer", "Auntie", "Aunty", "Granny", "Grandma", "Grandpa"]
                    .contains(it)
        })?;
        Some(match title.trim_end_matches('.') {
            "Mister" | "Mester" | "Monsieur" | "M" | "Herr" | "Signor" | "Master" | "Mas'r"
            | "Massa" | "Marse" | "Mars" => "Mr",
            "Missus" | "Missis" | "Madame" | "Madam" | "Mme" | "Frau" | "Signora" | "Mis" => "Mrs",
            "Mademoiselle" | "Mlle" | "Fraulein" => "Miss",
            "Doctor" => "Dr",
            "Professor" => "Prof",
            "Captain" | "Cap'n" => "Capt",
            "Colonel" => "Col",
            "Reverend" => "Rev",
            "Lieutenant" => "Lt",
            "Sergeant" => "Sgt",
            title => title,
        })
    }

    /// The sex that its titles show.
    pub fn sex(&self) -> Option<Sex> {
        let has = |class| self.titles.iter().any(|title| words::is(title, class));
        has(FEMALE_TITLE).then_some(Sex::Female).or(has(MALE_TITLE).then_some(Sex::Male))
    }

    /// Whether it names a wife by her husband's name: "Mrs. John Lee".
    pub fn is_wife_of(&self) -> bool {
        self.title() == Some("Mrs")
            && self.words.len() > 1
            && given_names::sex_of(self.words[0]) == Some(Sex::Male)
    }
}

fn count(candidate: &Candidate, cue: Cue) -> f32 {
    candidate.cues[cue as usize] as f32
}

/// How far the sightings of a candidate, by themselves, say that it is a person. 0 is a toss-up.
fn personhood(candidate: &Candidate) -> f32 {
    let seen = candidate.count() as f32;
    let strength = |cue, full: f32| (count(candidate, cue) / (seen + 1.0) / full).min(1.0);
    let speaks = strength(Cue::Speaks, 0.06);
    -1.6 + 3.0 * speaks
        + 2.4 * strength(Cue::Acts, 0.2)
        + 1.2 * strength(Cue::Owns, 0.08)
        + 1.8 * strength(Cue::Addressed, 0.15)
        + 1.0 * strength(Cue::Met, 0.1)
        + 1.0 * (strength(Cue::He, 0.08) + strength(Cue::She, 0.08)).min(1.0)
        - 4.0 * strength(Cue::Place, 0.3)
        - 3.0 * strength(Cue::Definite, 0.5) * (1.0 - speaks * 0.8)
        - 2.0 * strength(Cue::Indefinite, 0.3)
        - 1.0 * strength(Cue::Attribute, 0.5)
}

/// The sex that the pronouns after a name show.
fn sex_by_pronouns(candidate: &Candidate) -> Option<Sex> {
    let (he, she) = (count(candidate, Cue::He), count(candidate, Cue::She));
    let is_plain = |more: f32, fewer: f32| more >= 2.0 + 2.5 * fewer;
    is_plain(he, she).then_some(Sex::Male).or(is_plain(she, he).then_some(Sex::Female))
}

pub fn judge(candidate: &Candidate, all: &Candidates) -> Option<Verdict> {
    let (seen, count) = (candidate.count() as f32, |cue| count(candidate, cue));
    let (medial, common) = (count(Cue::Medial), count(Cue::Common));
    let is_sure_name = medial > 0.0 || count(Cue::Speaks) > 0.0 && common == 0.0;
    if seen < 2.0 && !is_sure_name && !candidate.name.contains(' ') && candidate.declared.is_none()
    {
        return None;
    }
    let parts = Parts::of(candidate.name);
    let given = parts.words.first().copied().filter(|word| given_names::is_given(word));
    let is_surname = parts.words.len() == 1 && !parts.titles.is_empty();
    let by_name = given.filter(|_| !is_surname).and_then(given_names::sex_of);
    let by_given =
        || sex_by_pronouns(&all[all.find(parts.words.first().filter(|_| parts.words.len() > 1)?)?]);
    // A few pronouns may well be somebody else's.
    let by_own = sex_by_pronouns(candidate);
    let by_many = by_own.filter(|_| count(Cue::He) + count(Cue::She) >= 6.0);
    let sex = parts.sex().or(by_many).or(by_name).or_else(by_given).or(by_own);
    let verdict = |kind, weight: f32| {
        Some(Verdict {
            kind,
            confidence: logistic(weight),
            sex: sex.filter(|_| kind == Kind::Character),
        })
    };
    if let Some(kind) = candidate.declared {
        return verdict(kind, 9.0);
    }
    let own = personhood(candidate);
    let (Some(&first), Some(&last)) = (parts.words.first(), parts.words.last()) else {
        // "The General" is somebody if he acts.
        let acts = count(Cue::Acts) >= 5.0 && count(Cue::Acts) * 6.0 >= seen;
        return verdict(Kind::Character, own.max(1.0))
            .filter(|_| count(Cue::Speaks) >= 2.0 && own > 0.0 || acts);
    };
    let is_several = parts.words.len() > 1;
    let is_plural = last.strip_suffix('s').is_some_and(|one| {
        let one =
            [one, one.strip_suffix('e').unwrap_or(one)].map(|it| candidate.name.replace(last, it));
        one.iter().any(|one| all.find(one).or_else(|| all.find(&format!("Mr. {one}"))).is_some())
    });
    if is_plural && count(Cue::Definite) * 3.0 >= seen
        || candidate.name.len() == 2 && candidate.name.ends_with('.')
    {
        return None;
    }
    let head =
        candidate.name.split(" of ").next().and_then(|it| it.rsplit(' ').next()).unwrap_or(last);
    let is_thing = |class| {
        candidate.name.contains(' ')
            && words::is(head, class)
            && count(Cue::Speaks) * 30.0 < seen
            && (given.is_none() || own < 0.0)
    };
    let is_named_after = is_several && is_thing(ENDS_PLACE | ENDS_ORGANIZATION);
    if !parts.titles.is_empty() && !is_named_after {
        let is_doubtful = !words::is(parts.titles[0], ABBREVIATED) && seen < 3.0 && own < 0.0;
        return verdict(Kind::Character, if is_doubtful { 2.4 } else { 3.5 + own.max(0.0) })
            .filter(|_| seen >= 1.0);
    }
    let is_person = |name: &str| {
        all.find(name).is_some_and(|id| {
            all[id].count() >= 2
                && personhood(&all[id]) > 0.5
                && all[id].cues[Cue::Medial as usize] > 0
        })
    };
    let has_title = |word: &str| {
        ["Mr.", "Mrs.", "Miss", "Dr.", "Sir", "Lady", "Lord", "Captain", "Aunt", "Uncle"]
            .iter()
            .any(|title| all.find(&format!("{title} {word}")).is_some())
    };
    let is_known = is_several && (given.is_some() || is_person(first));
    let is_active = count(Cue::Acts) + count(Cue::Owns) + count(Cue::Speaks) >= 2.0
        && common == 0.0
        && own > 1.0;
    let is_acronym =
        count(Cue::Acronym) >= 3.0 && medial == 0.0 && common == 0.0 && candidate.name.len() <= 4;
    let is_name = (medial > 0.0 && (medial * 5.0 >= seen || common * 2.0 < seen))
        || is_sure_name && medial == 0.0
        || is_active
        || is_known && common == 0.0
        || is_acronym
        || common == 0.0 && (has_title(candidate.name) || given.is_some());
    // "In Dorring Ann found work" has two names.
    let follows_place = || {
        let place = candidate.name.rsplit_once(' ').and_then(|(place, _)| all.find(place));
        place.is_some_and(|place| all[place].cues[Cue::Place as usize] * 4 > all[place].count())
    };
    let is_rare =
        || seen < 2.0 || all.find(last).is_some_and(|it| all[it].count() as f32 > seen * 30.0);
    if !is_name || follows_place() && is_rare() {
        return None;
    }
    let frequency = seen.ln().min(3.0) * 0.5;
    for (class, kind) in [
        (ENDS_ORGANIZATION, Kind::Organization),
        (ENDS_PLACE, Kind::Location),
        (ENDS_ITEM, Kind::Item),
    ] {
        if is_thing(class) && own < 2.0 {
            return verdict(kind, if kind == Kind::Item { 1.4 } else { 2.4 } + frequency);
        }
    }
    if count(Cue::Vessel) * 15.0 >= seen && count(Cue::Speaks) == 0.0 && seen >= 2.0 {
        return verdict(Kind::Item, 0.5 + frequency);
    }
    let is_word = !is_several && common * 2.0 > seen && count(Cue::Speaks) < 2.0;
    let weight =
        own + if given.is_some() {
            2.2
        } else if is_known {
            1.8
        } else {
            0.0
        } + if has_title(last) || has_title(candidate.name) || is_several && is_person(last) {
            1.8
        } else {
            0.0
        } - if is_word { 2.0 } else { 0.0 };
    if weight > 0.0 && (seen >= 2.0 || is_several || weight > 1.0) {
        return verdict(
            Kind::Character,
            0.3 + weight * (0.9 + frequency * 0.2)
                + if is_several && given.is_some() { 1.0 } else { 0.0 },
        );
    }
    let places = count(Cue::Place) + count(Cue::Way) * 0.3;
    if seen < 2.0 || is_word || words::is(candidate.name, SEASON) {
        None
    } else if is_acronym && count(Cue::Definite) > 0.0 {
        verdict(Kind::Organization, 0.0)
    } else if count(Cue::Place) > 0.0 && places * 4.0 >= seen && count(Cue::Indefinite) * 4.0 < seen
        || is_several && words::is(first, STARTS_PLACE)
    {
        verdict(Kind::Location, 0.6 + frequency + 1.5 * places / seen)
    } else {
        None
    }
}

/// Whether two names differ in title, or are full names that differ in a part.
pub fn conflict(one: &Candidate, other: &Candidate) -> bool {
    let counts = [one.count(), other.count()];
    let (one, other) = (Parts::of(one.name), Parts::of(other.name));
    // A rank that a full name has once, as on an envelope, does not part it from a much used name.
    let is_passing = |parts: &Parts, [own, other]: [u32; 2]| {
        own == 1 && other >= 10 && parts.words.len() > 1 && parts.sex().is_none()
    };
    let has_passing_title = one.words.last() == other.words.last()
        && (is_passing(&one, counts) || is_passing(&other, [counts[1], counts[0]]));
    // "Master Lee" is the son of "Mr. Lee".
    let is_son = |son: &Parts, father: &Parts| {
        son.titles == ["Master"]
            && matches!(father.titles[..], ["Mr."] | ["Mr"])
            && son.words == father.words
            && matches!(son.words[..], [word] if !given_names::is_given(word))
    };
    if counts.iter().all(|&count| count >= 3) && (is_son(&one, &other) || is_son(&other, &one)) {
        return true;
    }
    let is_plain = |parts: &Parts| {
        parts.title() == Some("Mr")
            && parts.words.len() == 1
            && given_names::is_given(parts.words[0])
    };
    if one.title().zip(other.title()).is_some_and(|(a, b)| a != b)
        && !is_plain(&one)
        && !is_plain(&other)
        && !has_passing_title
    {
        return true;
    }
    let (short, long) = if one.words.len() <= other.words.len() {
        (&one.words, &other.words)
    } else {
        (&other.words, &one.words)
    };
    let mut rest = long.iter();
    // "Big Ann" and "Ann Lee" are both parts of "Big Ann Lee".
    let overlaps = short.last() == long.first() || long.last() == short.first();
    short.len() > 1 && !overlaps && !short.iter().all(|word| rest.any(|it| may_be_one(word, it)))
}
