//! What the author's sheets say of a person that prose can contradict.

use std::ops::Range;

use inkdex_cast::{Attribute, EntryId};
use inkdex_query::QueryError;
use inkdex_text::numerals;

use super::checker::Source;
use super::claims::{Claim, Death, Statement};
use super::kin::Relation;
use super::looks::Colours;
use super::units::{self, on_one_line};
use crate::model::{EntityId, Story, part_text};
use crate::sheets::{Detail, EntityKind, Words};
use crate::view::StoryView;

/// Each feature with its words, and its characters in Chinese.
const FEATURES: [(Attribute, &str); 2] =
    [(Attribute::Eyes, "eyes|eye|eyed|眼|瞳|眸"), (Attribute::Hair, "hair|haired|发")];
/// The labels of lines that describe the person and nobody else.
const LOOKS: &str = "appearance|looks|physical*|description|features|build|eye*|hair*|外貌|外形|外表|长相|相貌|形象|容貌|特征|眼|瞳|发";
const AGE: &str = "age|currentage|年龄|年纪";
const ROUGHLY: &str = "about|around|approx*|early|mid|late|s|or|to|at|appears|looks|约|多|余|来|几|左右|上下|出头|看|时";
const STATUS: &str = "status|state|alive|状态|生死|现状";
const DEAD: &str =
    "dead|deceased|died|killed|murdered|已故|已死|死亡|去世|身亡|阵亡|已逝|病逝|牺牲|战死|死于";
const NOT_DEAD: &str =
    "not|presumed|believed|thought|faked|supposedly|missing|alive|if|will|未|假|疑|是否|将|以为|待";
/// What may stand between a relative's name and the word for the relation.
const LINKS: &str =
    "s|of|to|is|the|a|her|his|their|older|elder|younger|little|big|only|late|的|之|是|亲|她|他";

/// A line of a sheet, divided at its colon or its table's first bar.
struct Line<'a> {
    text: &'a str,
    label: Words,
    value: &'a str,
}

impl<'a> Line<'a> {
    fn new(text: &'a str) -> Self {
        let field = text.trim_start_matches(['|', ' ']).split_once([':', '：', '|']);
        let (label, value) = field.filter(|(label, _)| label.len() < 48).unwrap_or(("", text));
        Self {
            text,
            label: Words::of(label),
            value: value.trim_matches([' ', '*', '|', '"', '\n', '。', '.']),
        }
    }
}

/// The claims of every person's cards, and of dated facts about them.
pub(super) fn read(view: &StoryView) -> Result<Vec<Statement>, QueryError> {
    let (story, mut statements) = (&*view.story, Vec::new());
    for (id, entity) in story.entities() {
        let is_fact = entity.kind == EntityKind::Fact;
        let person = match entity.name.split_once(": ").filter(|_| is_fact) {
            Some((subject, _)) => story.named(subject).first().copied(),
            None => Some(id),
        };
        let person = person.filter(|&id| story.entity(id).kind == EntityKind::Character);
        let Some((person, entry)) = person.and_then(|id| Some((id, story.entry_of(id)?))) else {
            continue;
        };
        for definition in &entity.definitions {
            let (text, declared) =
                (part_text(view, story.part(definition.part))?, &definition.declared);
            let mut state = |claim, range: &Range<usize>| {
                let source = Source::Sheet(story.site_in(definition.part, range, true));
                statements.push(Statement { entry, claim, source });
            };
            let card = text.get(declared.range.clone()).unwrap_or_default();
            if is_fact {
                if let Detail::Dated(dated) = &declared.detail
                    && dated.until.is_none()
                    && Words::of(&entity.name).has(STATUS)
                    && says_dead(text.get(dated.statement.clone()).unwrap_or_default())
                {
                    state(
                        Claim::Dead(Death::Noted((!dated.is_assumed).then_some(dated.from))),
                        &declared.range,
                    );
                }
                continue;
            }
            let (mut start, mut is_of_looks) = (declared.range.start, true);
            for (number, line) in card.split_inclusive('\n').enumerate() {
                if line.starts_with('#') && number > 0 {
                    is_of_looks = Words::of(line).has(LOOKS);
                }
                let claims = claims(story, person, &Line::new(line), is_of_looks);
                claims.into_iter().for_each(|claim| state(claim, &(start..start + line.len())));
                start += line.len();
            }
        }
    }
    Ok(statements)
}

/// The claims of a line of a person's card. `is_of_looks` says that its section may describe them.
fn claims(story: &Story, person: EntityId, line: &Line, is_of_looks: bool) -> Vec<Claim> {
    let mut others = story.names_in(line.text);
    others.retain(|(id, _)| *id != person && story.entity(*id).kind == EntityKind::Character);
    let mut claims = Vec::new();
    if line.label.has(LOOKS) || is_of_looks && others.is_empty() {
        claims.extend(colours(line));
    }
    claims.extend(age(line, is_of_looks && others.is_empty()).map(Claim::Age));
    if line.label.has(STATUS) && others.is_empty() && says_dead(line.value) {
        claims.push(Claim::Dead(Death::Noted(None)));
    }
    let kin =
        |(id, name): &(EntityId, String)| Some((story.entry_of(*id)?, relation(line.text, name)?));
    claims.extend(
        others.iter().filter_map(kin).map(|(other, it): (EntryId, _)| Claim::Kin(other, it)),
    );
    claims
}

fn says_dead(text: &str) -> bool {
    let words = Words::of(text);
    words.has(DEAD) && !words.has(NOT_DEAD) && Relation::all().all(|kin| !words.has(kin.word))
}

/// The colours of "Eyes: green", "green eyes, hair of dark brown" and 黑发蓝眼.
fn colours(line: &Line) -> Vec<Claim> {
    let feature = |words: &Words| FEATURES.iter().find(|it| words.has(it.1)).map(|it| it.0);
    let claim = |attribute, text: &str| {
        let colours = Colours::named_in(text);
        (!colours.is_empty()).then(|| Claim::Colour(attribute, colours, on_one_line(text)))
    };
    if let Some(attribute) =
        feature(&line.label).filter(|_| !FEATURES.iter().all(|it| line.label.has(it.1)))
    {
        return claim(attribute, line.value).into_iter().collect();
    }
    let mut claims = Vec::new();
    let clauses = line.value.split([',', ';', '.', '|', '(', '，', '；', '。', '、', '（']);
    for clause in clauses.flat_map(|it| it.split(" and ")).flat_map(|it| it.split(" with ")) {
        let units = units::cut(clause);
        let nouns = units.iter().filter_map(|it| {
            Some((feature(&Words::of(&clause[it.span.range()]))?, it.span.range()))
        });
        let mut from = 0;
        for (attribute, noun) in nouns {
            let before = claim(attribute, &clause[from..noun.end]);
            claims.extend(before.or_else(|| claim(attribute, clause).filter(|_| from == 0)));
            from = noun.end;
        }
    }
    claims
}

/// The one exact age of "Age: 32", or in a line about the person alone of "32 years old" or 三十二岁.
fn age(line: &Line, is_own: bool) -> Option<u32> {
    let stated = |clause: &str| {
        let clause = clause.trim_matches([' ', '*']);
        let clause = clause.strip_prefix("aged ").or(clause.strip_prefix("age ")).unwrap_or(clause);
        let (years, rest) = numerals::arabic(clause)
            .or_else(|| numerals::english(clause))
            .or_else(|| numerals::chinese(clause))?;
        let words = Words::of(rest);
        let is_one = !rest.contains(|c: char| c.is_numeric()) && !words.has(ROUGHLY);
        let is_age = words.is("yearsold|yearold|岁")
            || line.label.is(AGE)
                && (!rest.starts_with(char::is_alphabetic) || rest.starts_with('岁'));
        // 二十三四 is no number.
        (is_one && is_age && years < 1000).then_some(years as u32)
    };
    let mut clauses = line.value.split([',', ';', '.', '|', '，', '；', '。']);
    match line.label.is(AGE) {
        true => stated(line.value),
        false => clauses.find_map(stated).filter(|_| is_own),
    }
}

/// The relation whose word stands next to a name: "Tom's sister", "sister of Tom", "Tom (brother)".
/// Cards are written from both sides, so it does not say who is the elder.
fn relation(line: &str, name: &str) -> Option<Relation> {
    let (before, after) = line.split_once(name)?;
    if Words::of(line).has(Relation::QUALIFIED) {
        return None;
    }
    let is_stop = |c: char| ",;.，；。、".contains(c);
    let words = |text: &str| -> Vec<String> {
        let units = units::cut(text);
        let all = units.iter().map(|unit| text[unit.span.range()].to_lowercase());
        all.filter(|word| !LINKS.split('|').any(|link| link == word)).collect()
    };
    let after = words(after.split(is_stop).next().unwrap_or_default()).concat();
    let before = words(before.rsplit(is_stop).next().unwrap_or_default()).concat();
    let relation =
        Relation::named(&after).or_else(|| Relation::named(&before).filter(|_| after.is_empty()));
    relation.map(Relation::either_way)
}
