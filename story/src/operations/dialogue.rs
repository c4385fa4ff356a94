//! `dialogue`: the quotations, each with its speaker where the text allows it.

use inkdex_cast::{Basis, Speech};
use inkdex_query::{Call, Details, Exploration, Item, Operation, Page, QueryError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::Stories;
use crate::view::StoryView;

/// A longer quotation is shown from its start, up to this many bytes.
const LONGEST_QUOTATION: usize = 8_000;

/// The quotations of the speaker whom the query names, or of everybody.
#[derive(Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Dialogue {
    /// The listener.
    pub other: Option<String>,
    /// Only this chapter, by its position.
    pub target_chapter: Option<u32>,
}

/// Who speaks a quotation, and to whom.
#[derive(Default, Serialize, JsonSchema)]
pub struct SpeechDetails {
    /// The title of an entry of the cast; absent if the text does not show it.
    #[serde(skip_serializing_if = "Option::is_none")]
    speaker: Option<String>,
    /// How the speaker is known: `tag`, `pronoun`, `beat`, `continued`, `addressed` or `turn`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    basis: Option<Basis>,
    /// The one who is spoken to.
    #[serde(skip_serializing_if = "Option::is_none")]
    listener: Option<String>,
}

impl Details for SpeechDetails {}

impl Operation<Stories> for Dialogue {
    const NAME: &str = "dialogue";
    const SUMMARY: &str = "lists quotations with speakers: all, or those of query to other.";
    const IS_IN_READING_ORDER: bool = true;
    type Details = SpeechDetails;

    fn answer(&self, call: &Call<Stories>) -> Result<Exploration<SpeechDetails>, QueryError> {
        let (view, request) = (&StoryView::of(call)?, call.request);
        let story = &*view.story;
        let names = [request.query.as_str(), self.other.as_deref().unwrap_or_default()];
        let people = match view.people(&names, request.limit)? {
            Ok(people) => people,
            Err(answer) => return Ok(answer.map(|_| SpeechDetails::default())),
        };
        let chapters = story.prose_with(people.iter().flatten().copied(), self.target_chapter)?;
        let is_wanted = |speech: &&Speech| {
            let mut parts = people.iter().zip([speech.speaker, speech.listener]);
            parts.all(|(&wanted, found)| {
                wanted.is_none() || wanted == found.map(|it| story.entity_of(it))
            })
        };
        let readings = story.book.readings(chapters.into_iter());
        let speeches = readings.into_iter().flat_map(|(chapter, reading)| {
            reading.speeches.iter().filter(is_wanted).map(move |speech| (chapter, speech))
        });
        let speeches: Vec<_> = speeches.collect();
        let answer =
            Page::of(request, &speeches, LONGEST_QUOTATION, |&(chapter, speech), size| {
                view.speech_item(chapter, speech, size)
            })?;
        Ok(answer.or_explain("No such quotation was found. With an empty query, `dialogue` also lists those whose speaker is unknown."))
    }
}

impl StoryView<'_> {
    /// A quotation as a result.
    pub(super) fn speech_item(
        &self,
        chapter: usize,
        speech: &Speech,
        size: usize,
    ) -> Result<Item<SpeechDetails>, QueryError> {
        let [speaker, listener] =
            [speech.speaker, speech.listener].map(|it| self.story.title_of(it?));
        let confidence = speaker.is_some().then_some(speech.confidence);
        let basis = speech.basis.filter(|_| speaker.is_some());
        let item = self.prose_item("quotation", chapter, speech.span, confidence, size)?;
        Ok(item.with(SpeechDetails { speaker, basis, listener }))
    }
}
