//! `profile`: the sentences that tell most of one person.

use inkdex_cast::{Attribute, Facet, ProfileLine, Span};
use inkdex_query::{Call, Details, Exploration, ExploreRequest, Item, Operation, Page, QueryError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{EntityId, Site, Stories};
use crate::sheets::traits;
use crate::view::{BRIEF, FULL, StoryView};

/// The most tokens of one page. The first tells the most, and is short enough to ask for often.
const PAGE_TOKENS: usize = 600;

/// What the card and the prose tell of the person whom the query names.
#[derive(Hash, Serialize, Deserialize, JsonSchema)]
pub struct Profile {}

/// What a sentence of a profile tells.
#[derive(Default, Serialize, JsonSchema)]
pub struct ProfileDetails {
    /// `looks`, `age`, `role`, `kin`, `has`, `fate` or `latest`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    facet: Option<Facet>,
    /// What this sentence and its neighbour disagree on: `eyes`, `hair` or `age`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    conflict: Option<Attribute>,
    /// The value that this one gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
}

impl Details for ProfileDetails {}

impl Operation<Stories> for Profile {
    const NAME: &str = "profile";
    const SUMMARY: &str =
        "cites a person's looks, age, role, kin, possessions, fate and last sighting.";
    type Details = ProfileDetails;

    fn answer(&self, call: &Call<Stories>) -> Result<Exploration<ProfileDetails>, QueryError> {
        let view = &StoryView::of(call)?;
        let budget_tokens = call.request.budget_tokens.min(PAGE_TOKENS);
        let request = &ExploreRequest { budget_tokens, ..call.request.clone() };
        let id = match view.one_entity(&request.query, request.limit)? {
            Ok(id) => id,
            Err(answer) => return Ok(answer.map(|_| ProfileDetails::default())),
        };
        let told = view.story.entry_of(id).map(|entry| view.story.book.profile(entry));
        let mut lines = card_lines(view, id)?;
        lines.extend(told.into_iter().flatten().map(Line::Prose));
        let answer = Page::of(request, &lines, FULL, |line, size| {
            let item = match *line {
                Line::Card(facet, site) => {
                    let details = ProfileDetails { facet: Some(facet), ..Default::default() };
                    let item = view.site_item(site, 1.0, size.min(BRIEF))?.with(details);
                    Item {
                        kind: "sentence".into(),
                        source_kind: view.story.entity(id).source_kind,
                        ..item
                    }
                }
                Line::Prose(ref line) => prose_item(view, line, size)?,
            };
            Ok(Item { title: view.story.entity(id).name.clone(), ..item })
        })?;
        Ok(answer.or_explain(
            "The prose tells nothing of a person by this name. `entity` gives a card or the first mention.",
        ))
    }
}

/// A sentence of a profile.
enum Line {
    Card(Facet, Site),
    Prose(ProfileLine),
}

/// What the author's card says of a person. A cut withholds it, since a card may tell the ending.
fn card_lines(view: &StoryView, id: EntityId) -> Result<Vec<Line>, QueryError> {
    let story = &*view.story;
    let Some(card) = story.definition(id, false).filter(|it| !story.is_withheld(it.part)) else {
        return Ok(Vec::new());
    };
    let file = view.open(story.part(card.part).file)?;
    let end = card.end.min(file.detail.contiguous_range(card.start).end);
    let lines = traits(&view.snapshot.text(&file.detail, card.start..end)?).into_iter();
    let at = |offset: usize| card.start + offset as u64;
    Ok(lines
        .map(|(facet, it)| Line::Card(facet, Site { start: at(it.start), end: at(it.end), ..card }))
        .collect())
}

fn prose_item(
    view: &StoryView,
    line: &ProfileLine,
    size: usize,
) -> Result<Item<ProfileDetails>, QueryError> {
    let shown = view.profile_excerpt(line)?;
    let item = view.prose_item("sentence", line.chapter, shown, Some(line.certainty), size)?;
    let (conflict, value) = line.value.clone().filter(|_| line.conflicts).unzip();
    Ok(item.with(ProfileDetails { facet: Some(line.facet), conflict, value }))
}

impl StoryView<'_> {
    /// What is shown of a profile's sentence.
    pub(crate) fn profile_excerpt(&self, line: &ProfileLine) -> Result<Span, QueryError> {
        let site = self.story.prose_site(line.chapter, line.sentence, true);
        let file = self.open(self.story.part(site.part).file)?;
        let end = site.end.min(file.detail.contiguous_range(site.start).end);
        let shown = line.excerpt(&self.snapshot.text(&file.detail, site.start..end)?);
        let start = line.sentence.start as usize;
        Ok(Span::from(start + shown.start..start + shown.end))
    }
}
