//! The lines of a person's card that belong in their profile.

use std::ops::Range;

use inkdex_cast::{Facet, facet_of};
use inkdex_text::sentence_starts;

use super::Calendar;
use super::markup::{ALIASES, Markup};

/// The words by which a label or a heading shows its facet.
const LABELS: [(Facet, &str); 6] = [
    (Facet::Age, "age|born|birth*|年龄|生日|出生"),
    (
        Facet::Looks,
        "appearance|looks|physical|eye*|hair|height|build|外貌|外形|长相|容貌|身高|发色|瞳色",
    ),
    (Facet::Kin, "family|relationship*|parents|spouse|siblings|家庭|家人|关系"),
    (Facet::Role, "role|occupation|job|profession|rank|身份|职业|职务|定位"),
    (Facet::Has, "possessions|belongings|equipment|weapon*|装备|武器|随身|持有"),
    (Facet::Fate, "fate|death|status|结局|现状"),
];
/// A card gives at most this many lines, which leaves most of a first page to the prose.
const MOST_LINES: usize = 6;
/// How many of them may have one facet.
const MOST_OF_A_FACET: usize = 2;

/// The card's first sentences on each facet, in the card's order. A sentence has the facet of its
/// label, its heading or its own words; an opening sentence with none is taken to give the role.
pub(crate) fn traits(card: &str) -> Vec<(Facet, Range<usize>)> {
    let calendar = Calendar::default();
    let page = Markup::parse(card, &calendar);
    let (mut found, mut is_opening) = (Vec::<(Facet, Range<usize>)>::new(), true);
    for line in page.lines(page.body..card.len()).filter(|it| !card[it.clone()].starts_with('#')) {
        let field = page.fields(line.clone()).next();
        if field.as_ref().is_some_and(|it| it.value.is_empty() || page.is_label(&it.label, ALIASES))
        {
            continue;
        }
        let labels = field.iter().map(|it| &it.label);
        let headings = page.sections_at(line.start).map(|it| &it.title);
        let labelled = labels.chain(headings).find_map(|it| page.words(it).meaning(&LABELS));
        let mut start = line.start;
        for end in sentence_starts(&card[line.clone()]).chain([line.len()]) {
            let sentence = page.trim(start..line.start + end, &[]);
            start = line.start + end;
            let opens = field.is_none() && std::mem::take(&mut is_opening);
            let facet = labelled.or_else(|| facet_of(&card[sentence.clone()]));
            let has_room =
                |facet: &Facet| found.iter().filter(|it| it.0 == *facet).count() < MOST_OF_A_FACET;
            if let Some(facet) = facet.or(opens.then_some(Facet::Role)).filter(has_room) {
                found.push((facet, sentence));
            }
            if found.len() == MOST_LINES {
                return found;
            }
        }
    }
    found
}
