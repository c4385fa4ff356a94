//! Groups the English names of one person, and keeps the members of a family apart.
//!
//! A short form joins a full name only if one full name is clearly meant. "Mrs." and "Miss" with a
//! surname join nobody unless the book puts that title before the full name too.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::english::{FEMALE, Form, MALE, SEEN, is_place, weigh};
use super::english_words::{FEMALE_TITLE, MALE_TITLE, class_of};
use super::{Cues, FoundName, confidence};

/// How many times more often than the next a candidate must be seen to be the one meant.
const DOMINANCE: u32 = 4;

#[derive(Default)]
struct Person<'a> {
    forms: Vec<(&'a Form<'a>, u32)>,
    cues: Cues,
}

#[derive(Clone, Copy, PartialEq)]
enum Sex {
    Male,
    Female,
}

fn sex_of_title(title: Option<&str>) -> Option<Sex> {
    match title.map_or(0, class_of) {
        class if class & MALE_TITLE != 0 => Some(Sex::Male),
        class if class & FEMALE_TITLE != 0 => Some(Sex::Female),
        _ => None,
    }
}

impl<'a> Person<'a> {
    fn add(&mut self, form: &'a Form<'a>, cues: &Cues) {
        self.forms.push((form, cues.0[SEEN]));
        self.cues += *cues;
    }

    fn head(&self) -> &'a Form<'a> {
        self.forms[0].0
    }

    fn seen(&self) -> u32 {
        self.cues.0[SEEN]
    }

    fn bears(&self, title: Option<&str>) -> bool {
        self.forms.iter().any(|(form, _)| form.title == title)
    }

    /// Whoever "Mr." and his surname is, it is not he.
    fn is_knight(&self) -> bool {
        (self.bears(Some("Sir")) || self.bears(Some("Lord"))) && !self.bears(Some("Mr"))
    }

    fn sex(&self) -> Option<Sex> {
        let (he, she) = (self.cues.0[MALE], self.cues.0[FEMALE]);
        let by_pronoun = (he > she * 2).then_some(Sex::Male);
        let by_pronoun = by_pronoun.or((she > he * 2).then_some(Sex::Female));
        self.forms.iter().find_map(|(form, _)| sex_of_title(form.title)).or(by_pronoun)
    }
}

#[derive(Default)]
struct People<'a> {
    all: Vec<Person<'a>>,
    by_first_name: BTreeMap<&'a str, Vec<usize>>,
    by_surname: BTreeMap<&'a str, Vec<usize>>,
}

impl<'a> People<'a> {
    /// Adds the form to a person, or as a new one.
    fn put(&mut self, person: Option<usize>, form: &'a Form<'a>, cues: &Cues) -> usize {
        let person = person.unwrap_or_else(|| {
            let new = self.all.len();
            self.all.push(Person::default());
            if form.words.len() > 1 && !is_wife(form) {
                self.by_first_name.entry(form.words[0]).or_default().push(new);
            }
            self.by_surname.entry(form.last_word()).or_default().push(new);
            new
        });
        self.all[person].add(form, cues);
        person
    }

    fn with_first_name(&self, word: &str) -> impl Iterator<Item = usize> {
        self.by_first_name.get(word).into_iter().flatten().copied()
    }

    fn with_surname(&self, word: &str) -> impl Iterator<Item = usize> {
        self.by_surname.get(word).into_iter().flatten().copied()
    }

    /// The one of `candidates` that is clearly meant.
    fn meant(&self, candidates: impl Iterator<Item = usize>) -> Option<usize> {
        let mut ranked: Vec<usize> = candidates.collect();
        ranked.sort_by_key(|&person| Reverse(self.all[person].seen()));
        let seen = |rank: usize| ranked.get(rank).map_or(0, |&person| self.all[person].seen());
        ranked.first().copied().filter(|_| seen(0) >= DOMINANCE * seen(1))
    }

    fn for_full_name(&self, form: &Form) -> Option<usize> {
        let same = |&person: &usize| {
            let head = self.all[person].head();
            let titled =
                self.all[person].forms.iter().find_map(|(form, _)| sex_of_title(form.title));
            let sexes = titled.zip(sex_of_title(form.title));
            head.words == form.words
                && is_wife(head) == is_wife(form)
                && sexes.is_none_or(|(one, other)| one == other)
        };
        self.with_surname(form.last_word()).find(same)
    }

    /// "Ann", "Miss Ann", "Sir Tom".
    fn for_first_name(&self, form: &Form) -> Option<usize> {
        let sex = sex_of_title(form.title);
        let fits = |&person: &usize| {
            sex.is_none() || self.all[person].sex().is_none_or(|own| Some(own) == sex)
        };
        self.meant(self.with_first_name(form.words[0]).filter(fits)).filter(|&person| {
            let sets_apart = matches!(form.title, Some("Mrs" | "King" | "Queen"));
            !sets_apart || self.all[person].bears(form.title)
        })
    }

    /// "Mr. Lee": somebody whose full name has borne that title, or the one man of that name,
    /// unless both are in such use that they are likelier father and son.
    fn for_titled_surname(&self, form: &Form, cues: &Cues, has_wife: bool) -> Option<usize> {
        let family =
            || self.with_surname(form.words[0]).filter(|&p| self.all[p].head().words.len() > 1);
        let by_first_name = |person: usize| {
            let forms = self.all[person].forms.iter();
            forms.filter(|(form, _)| form.words.len() == 1).map(|(_, seen)| seen).sum::<u32>()
        };
        let is_woman = sex_of_title(form.title) == Some(Sex::Female);
        let kin = self.meant(family().filter(|&person| {
            let other = if is_woman { Sex::Male } else { Sex::Female };
            let outranks = form.title == Some("Mr") && self.all[person].is_knight();
            self.all[person].sex() != Some(other) && !outranks
        }))?;
        let is_rare = by_first_name(kin) * DOMINANCE <= cues.0[SEEN];
        let is_minor = cues.0[SEEN] * 2 <= self.all[kin].seen() && (is_woman || !has_wife);
        let is_same = self.all[kin].bears(form.title) && (is_rare || is_minor);
        (is_same || !is_woman && is_rare && self.all[kin].sex() == Some(Sex::Male)).then_some(kin)
    }

    /// "Lee": by custom a man, where the family has one.
    fn for_bare_surname(&self, form: &Form, has_mister: bool) -> Option<usize> {
        let is_apart = |person: usize| has_mister && self.all[person].is_knight();
        let family = || self.with_surname(form.words[0]).filter(|&person| !is_apart(person));
        let men = || family().filter(|&person| self.all[person].sex() != Some(Sex::Female));
        if men().next().is_some() { self.meant(men()) } else { self.meant(family()) }
    }
}

/// "Mrs. Tom Lee" is not Tom Lee.
fn is_wife(form: &Form) -> bool {
    form.title == Some("Mrs")
}

pub fn group<'a>(forms: &'a BTreeMap<Form<'a>, Cues>) -> Vec<FoundName> {
    let (mut found, mut people) = (Vec::new(), People::default());
    let mut likely = Vec::new();
    for (form, cues) in forms {
        let weight = weigh(form, cues);
        if weight < 0.0 && is_place(form, cues) {
            if cues.0[SEEN] > 1 {
                let confidence = confidence(-weight / 2.0);
                found.push(FoundName { names: vec![form.text()], is_person: false, confidence });
            }
        } else if weight > -2.5 || form.words.len() == 1 && weight > -3.5 {
            likely.push((form, cues));
        }
    }
    let of_length = |is_full: bool| {
        likely.iter().copied().filter(move |(form, _)| (form.words.len() > 1) == is_full)
    };
    for (form, cues) in of_length(true) {
        people.put(people.for_full_name(form), form, cues);
    }
    let is_first_name = |people: &People, word: &str| {
        let seen = |person: usize| people.all[person].seen();
        let full_surnames =
            people.with_surname(word).filter(|&p| people.all[p].head().words.len() > 1);
        people.with_first_name(word).map(seen).sum::<u32>() > full_surnames.map(seen).sum()
    };
    let (first_names, mut surnames): (Vec<_>, Vec<_>) =
        of_length(false).partition(|(form, _)| is_first_name(&people, form.words[0]));
    // Chosen before any is added, so that one form's sightings do not sway the next form.
    let chosen: Vec<_> = first_names.iter().map(|(form, _)| people.for_first_name(form)).collect();
    for ((form, cues), person) in first_names.into_iter().zip(chosen) {
        match person {
            Some(_) => _ = people.put(person, form, cues),
            None => surnames.push((form, cues)),
        }
    }
    // The commonest form of a surname goes first, and the rarer ones may join it.
    surnames.sort_by_key(|&(form, cues)| (Reverse(cues.0[SEEN]), form));
    let mut bare: BTreeMap<&str, usize> = BTreeMap::new();
    for (form, cues) in surnames {
        let surname = form.last_word();
        let has = |title| forms.contains_key(&Form { title: Some(title), words: vec![surname] });
        if form.title.is_none() {
            let person = people.for_bare_surname(form, has("Mr"));
            bare.insert(surname, people.put(person, form, cues));
            continue;
        }
        let called_bare = bare.get(surname).copied().filter(|&person| {
            let is_woman = |sex| sex == Some(Sex::Female);
            !is_wife(form)
                && is_woman(people.all[person].sex()) == is_woman(sex_of_title(form.title))
        });
        people.put(
            called_bare.or_else(|| people.for_titled_surname(form, cues, has("Mrs"))),
            form,
            cues,
        );
    }

    for mut person in people.all {
        // The fullest name that is in real use comes first.
        let seen = person.seen();
        person.forms.sort_by_key(|&(form, count)| {
            let is_full = form.words.len() > 1 && (count > 1 || seen < 50);
            Reverse((is_full, is_full && form.title.is_none(), count))
        });
        let titled = person.forms.iter().map(|(form, _)| *form).find(|form| form.title.is_some());
        let weight = weigh(titled.unwrap_or(person.head()), &person.cues);
        if weight > 0.0 && (seen > 1 || weight > 2.0) {
            let names = person.forms.iter().map(|(form, _)| form.text()).collect();
            found.push(FoundName { names, is_person: true, confidence: confidence(weight) });
        }
    }
    found
}
