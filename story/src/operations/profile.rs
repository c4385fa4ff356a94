//! `profile`: the sentences that tell most of one person.

use inkdex_cast::{Attribute, Facet, ProfileLine, Span};
use inkdex_query::{Call, Details, Exploration, ExploreRequest, Item, Operation, Page, QueryError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{EntityId, Stories};
use crate::view::{FULL, StoryView};

/// The most tokens of one page. The first tells the most, and is short enough to ask for often.
const PAGE_TOKENS: usize = 600;

/// What the prose tells of the person whom the query names.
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
        let lines = view.story.entry_of(id).map(|entry| view.story.book.profile(entry));
        let answer = Page::of(request, &lines.unwrap_or_default(), FULL, |line, size| {
            item(view, id, line, size)
        })?;
        Ok(answer.or_explain(
            "The prose tells nothing of a person by this name. `entity` gives a card or the first mention.",
        ))
    }
}

fn item(
    view: &StoryView,
    id: EntityId,
    line: &ProfileLine,
    size: usize,
) -> Result<Item<ProfileDetails>, QueryError> {
    let story = &*view.story;
    let shown = view.profile_excerpt(line)?;
    let item = view.prose_item("sentence", line.chapter, shown, Some(line.certainty), size)?;
    let (conflict, value) = line.value.clone().filter(|_| line.conflicts).unzip();
    let details = ProfileDetails { facet: Some(line.facet), conflict, value };
    Ok(Item { title: story.entity(id).name.clone(), ..item.with(details) })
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
