//! Who speaks each quotation, and to whom.
//!
//! Each clue adds a weight for or against a speaker: a tag, a pronoun's sex, an action beat, who is
//! addressed, who has lately been in view. Turn-taking links neighbours: a reply is seldom the last
//! speaker's, and most often the one's before. All of a chapter's quotations are weighed together,
//! forwards and backwards, so one tag settles a whole exchange and each speaker has a probability.

mod weights;

use foldhash::HashSet;
use serde::Serialize;

use crate::join::EntryId;
use crate::language::Script;
use crate::record::{Lead, Referent, Role, Span};
use crate::stage::Stage;
use crate::tags::Clues;

/// A less likely speaker is left unknown.
const LEAST_CONFIDENCE: f32 = 0.6;
/// How many people are weighed for each quotation, besides a stranger.
const CHOICES: usize = 5;
/// How many references on each side tell who is in view.
const VIEW: usize = 96;
/// Less probable histories than the best of this many are dropped.
const HISTORIES: usize = 16;

/// One quotation, with its speaker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speech {
    /// The quotation, with its marks.
    pub span: Span,
    /// `None` unless the text carries it.
    pub speaker: Option<EntryId>,
    /// How the speaker is known.
    pub basis: Option<Basis>,
    /// The chance that the speaker is right.
    pub confidence: f32,
    /// The one who is spoken to.
    pub listener: Option<EntryId>,
}

/// How a speaker is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Basis {
    /// A speech tag names the speaker.
    Tag,
    /// A speech tag has a pronoun or a description.
    Pronoun,
    /// The speaker acts next to the quotation.
    Beat,
    /// It goes on with the speaker's last quotation.
    Continued,
    /// The speaker is called by name in the quotation before or after.
    Addressed,
    /// It is the speaker's turn.
    Turn,
}

/// How a quotation follows the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    /// The same speech goes on.
    Same,
    /// It lies in the same paragraph, after more narration.
    Beside,
    /// A reply.
    Reply,
    /// The next paragraph, with a little narration first.
    Next,
    /// A paragraph of narration lies between.
    Pause,
    /// Much narration or a scene break lies between.
    Anew,
}

impl Step {
    /// The weights of the last speaker, and of the one before, against anybody else.
    fn weights(self) -> (f32, f32) {
        match self {
            Self::Same => weights::SAME,
            Self::Beside => weights::BESIDE,
            Self::Reply => weights::REPLY,
            Self::Next => weights::NEXT,
            Self::Pause => weights::PAUSE,
            Self::Anew => weights::ANEW,
        }
    }
}

/// A speaker, or `None` for somebody who is not in the cast.
type Voice = Option<EntryId>;

/// The latest speaker and the one before, with the weight of all that leads to them and follows.
#[derive(Clone, Copy)]
struct History {
    voices: [Voice; 2],
    forward: f32,
    backward: f32,
}

/// The speeches of a chapter, one for each of its quotations.
pub(crate) fn attribute(stage: &Stage, clues: &[Clues]) -> Vec<Speech> {
    let talk = Talk::new(stage, clues);
    let choices: Vec<_> = (0..clues.len()).map(|number| talk.choices(number)).collect();
    let follow = |number: usize, [last, before]: [Voice; 2], (voice, weight): (Voice, f32)| {
        let (again, back) = talk.steps[number].weights();
        let back = back + if talk.is_bare_reply(number) { weights::BARE_REPLY } else { 0.0 };
        let turn = match voice {
            // Two strangers may well be two people.
            None if last.is_none() => again.max(0.0),
            _ if voice == last => again,
            _ if voice == before && voice.is_some() => back,
            None if before.is_none() => back / 2.0,
            _ => 0.0,
        };
        (if voice == last { [last, before] } else { [voice, last] }, weight * turn.exp())
    };
    let start = History { voices: [None; 2], forward: 1.0, backward: 1.0 };
    let mut histories = vec![vec![start]];
    for (number, choices) in choices.iter().enumerate() {
        let mut next: Vec<History> = Vec::new();
        for (history, &choice) in
            histories[number].iter().flat_map(|it| choices.iter().map(move |c| (it, c)))
        {
            let (voices, weight) = follow(number, history.voices, choice);
            let forward = history.forward * weight;
            match next.iter_mut().find(|known| known.voices == voices) {
                Some(known) => known.forward += forward,
                None => next.push(History { voices, forward, backward: 1.0 }),
            }
        }
        next.sort_by(|a, b| b.forward.total_cmp(&a.forward));
        next.truncate(HISTORIES);
        let best = next[0].forward;
        next.iter_mut().for_each(|history| history.forward /= best);
        histories.push(next);
    }
    for (number, choices) in choices.iter().enumerate().rev() {
        let (earlier, later) = histories.split_at_mut(number + 1);
        for history in &mut earlier[number] {
            let ways = choices.iter().filter_map(|&choice| {
                let (voices, weight) = follow(number, history.voices, choice);
                Some(weight * later[0].iter().find(|next| next.voices == voices)?.backward)
            });
            history.backward = ways.sum();
        }
        let best = earlier[number].iter().map(|it| it.backward).fold(f32::MIN_POSITIVE, f32::max);
        earlier[number].iter_mut().for_each(|history| history.backward /= best);
    }

    let mut speeches: Vec<Speech> = Vec::with_capacity(clues.len());
    for (number, histories) in histories[1..].iter().enumerate() {
        let weight = |voice: Option<Voice>| {
            let own = histories.iter().filter(|it| voice.is_none_or(|voice| it.voices[0] == voice));
            own.map(|history| history.forward * history.backward).sum::<f32>()
        };
        let chances = choices[number].iter().map(|it| (it.0, weight(Some(it.0)) / weight(None)));
        let (voice, chance) = chances.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((None, 0.0));
        let speaker = voice.filter(|_| chance >= LEAST_CONFIDENCE);
        let basis = speaker.map(|speaker| talk.basis(number, speaker, speeches.last()));
        let confidence = if speaker.is_some() { chance.min(0.99) } else { 0.0 };
        let span = stage.record.quotations[number].span;
        speeches.push(Speech { span, speaker, basis, confidence, listener: None });
    }
    for number in 0..speeches.len() {
        speeches[number].listener = talk.listener(number, &speeches);
    }
    speeches
}

/// A chapter's quotations, gathered into turns.
struct Talk<'a> {
    stage: &'a Stage<'a>,
    clues: &'a [Clues],
    steps: Vec<Step>,
    /// For each quotation, the number of its turn: a run of quotations that are one speech.
    turns: Vec<usize>,
    /// For each turn, the step that leads to it and the reference by which it calls somebody.
    called: Vec<(Step, Option<usize>)>,
    /// Those whom a tag of the chapter names.
    tagged: HashSet<EntryId>,
}

impl<'a> Talk<'a> {
    fn new(stage: &'a Stage<'a>, clues: &'a [Clues]) -> Self {
        let (record, quotations) = (stage.record, &stage.record.quotations);
        let step = |number: usize| {
            let Some(last) = number.checked_sub(1) else { return Step::Anew };
            let (before, quotation) = (quotations[last], quotations[number]);
            let gap = quotation.span.start - before.span.end;
            let scene = |offset| record.breaks.partition_point(|&start| start <= offset);
            let (tag, last_tag) = (clues[number].tag, clues[last].tag);
            let is_new_tag = tag.is_some() && tag != last_tag;
            match clues[number].paragraph - clues[last].paragraph {
                _ if quotation.continues => Step::Same,
                _ if scene(before.span.start) != scene(quotation.span.start) || gap > 1200 => {
                    Step::Anew
                }
                0 if gap <= 1 && !before.runs_on => Step::Reply,
                0 if is_new_tag && quotation.lead == Lead::Colon => Step::Pause,
                0 if !is_new_tag && gap < 120 => Step::Same,
                0 => Step::Beside,
                1 if gap < 100
                    && quotation.span.start == record.paragraphs[clues[number].paragraph] =>
                {
                    Step::Reply
                }
                1 if gap < 400 => Step::Next,
                _ => Step::Pause,
            }
        };
        let steps: Vec<_> = (0..clues.len()).map(step).collect();
        let (mut turns, mut called) = (Vec::new(), Vec::new());
        for (clue, &step) in clues.iter().zip(&steps) {
            if !matches!(step, Step::Same | Step::Beside) {
                called.push((step, None));
            }
            turns.push(called.len() - 1);
            let addressed =
                clue.inside.clone().filter(|&at| stage.references[at].role == Role::Addressed);
            let name = addressed.chain(clue.listener).find(|&at| stage.actors[at].entry.is_some());
            if let Some((_, known)) = called.last_mut() {
                *known = name.or(*known);
            }
        }

        let named = clues
            .iter()
            .filter_map(|clue| clue.tag)
            .filter(|&at| !matches!(stage.references[at].referent, Referent::Third(_)));
        let tagged = named.filter_map(|at| stage.actors[at].entry).collect();
        Self { stage, clues, steps, turns, called, tagged }
    }

    /// Whether a quotation is a reply with no tag and no action beside it.
    fn is_bare_reply(&self, number: usize) -> bool {
        let clue = &self.clues[number];
        self.steps[number] == Step::Reply && clue.tag.is_none() && clue.beat.is_none()
    }

    /// Whom the turn before this quotation's calls by name, and the turn after.
    fn called_around(&self, number: usize) -> [Option<usize>; 2] {
        let turn = self.turns[number];
        let before = turn.checked_sub(1).filter(|_| self.called[turn].0 != Step::Anew);
        let after =
            self.called.get(turn + 1).filter(|(step, _)| matches!(step, Step::Reply | Step::Next));
        [before.and_then(|turn| self.called[turn].1), after.and_then(|it| it.1)]
    }

    /// Who is near enough to speak a quotation, and how much in view.
    fn in_view(&self, number: usize) -> Vec<(EntryId, f32)> {
        let (stage, clue) = (self.stage, &self.clues[number]);
        let start = stage.record.quotations[number].span.start;
        let mut view: Vec<(EntryId, f32)> =
            Vec::from_iter(stage.narrator.map(|it| (it, weights::NARRATOR_VIEW)));
        let reach = VIEW * 2;
        for at in
            clue.inside.start.saturating_sub(reach)..stage.actors.len().min(clue.inside.end + VIEW)
        {
            let (actor, reference) = (stage.actors[at], stage.references[at]);
            let Some(entry) = actor.entry else { continue };
            let weight = match reference.role {
                _ if actor.shared.is_some() && actor.quotation.is_some() => continue,
                Role::Addressed => weights::ADDRESSED_VIEW,
                _ if actor.quotation.is_some() => weights::DISCUSSED_VIEW,
                Role::Speaker | Role::Subject | Role::Listener => weights::ACTING_VIEW,
                _ => weights::NARRATED_VIEW,
            };
            let is_name = matches!(reference.referent, Referent::Name(_));
            let distance = reference.span.start.abs_diff(start) as f32 / weights::HALF_DISTANCE;
            let weight = weight / (1.0 + distance * distance)
                * if is_name { 1.0 } else { weights::PRONOUN_VIEW }
                * if reference.span.start > start { weights::LATER_VIEW } else { 1.0 };
            match view.iter_mut().find(|known| known.0 == entry) {
                Some(known) => known.1 += weight,
                None => view.push((entry, weight)),
            }
        }
        view
    }

    /// The likeliest speakers of a quotation by its own clues, with their weights.
    fn choices(&self, number: usize) -> Vec<(Voice, f32)> {
        let (stage, clue) = (self.stage, &self.clues[number]);
        let is_sure = |&at: &usize| {
            matches!(stage.references[at].referent, Referent::Name(_) | Referent::First)
        };
        if let Some(tag) = clue.tag.filter(is_sure) {
            return vec![(stage.actors[tag].entry, 1.0)];
        }
        let habits = match stage.record.script {
            Script::Latin => weights::ENGLISH,
            Script::Han => weights::CHINESE,
        };
        let opens_turn = number == 0 || self.turns[number - 1] != self.turns[number];
        let is_new = |at: &usize| {
            opens_turn || {
                let last = &self.clues[number - 1];
                last.tag != Some(*at) && last.beat != Some(*at)
            }
        };
        // The weight that a reference gives to a voice, if it has `strength` when it is sure.
        let points_to = |at: usize, voice: Voice, strength: f32| {
            let actor = stage.actors[at];
            let sex = voice.and_then(|entry| stage.cast.entry(entry).sex);
            let is_other = actor.sex.zip(sex).is_some_and(|(a, b)| a != b)
                || voice.is_some() && voice == stage.narrator;
            match stage.references[at].referent {
                Referent::Name(_) | Referent::First if voice == actor.entry => strength,
                Referent::Name(_) | Referent::First | Referent::Second => 0.0,
                _ if is_other => -strength * weights::OTHER_SEX,
                Referent::Third(_) if voice == actor.entry => {
                    strength
                        * actor.certainty
                        * if Some(at) == clue.tag {
                            habits.pronoun_in_tag
                        } else {
                            weights::PRONOUN
                        }
                }
                Referent::Third(_) => 0.0,
                _ if voice == actor.entry && voice.is_some() => strength * weights::DESCRIBED,
                _ if voice == actor.entry => strength * weights::UNDESCRIBED,
                _ => 0.0,
            }
        };
        let [called_before, called_after] = self.called_around(number);
        let around = self.clues[number.saturating_sub(2)..self.clues.len().min(number + 3)].iter();
        let discussed = around
            .flat_map(|clue| clue.inside.clone())
            .filter(|&at| stage.references[at].role != Role::Addressed);
        let discussed: Vec<_> = discussed.map(|at| stage.actors[at].entry).collect();
        let beat = clue.beat.filter(|&at| clue.tag != Some(at));
        let near = [
            (clue.tag, weights::TAG),
            (beat, if clue.tag.is_none() { weights::BEAT.0 } else { weights::BEAT.1 }),
            (clue.lead_in.filter(|_| beat.is_none() && clue.tag.is_some()), habits.lead_in),
        ];
        let near: Vec<_> = near
            .into_iter()
            .filter_map(|(at, strength)| Some((at.filter(is_new)?, strength)))
            .collect();
        let weigh = |voice: Voice, view: f32| {
            let is = |at: Option<usize>| {
                f32::from(
                    opens_turn && at.zip(voice).is_some_and(|(at, voice)| stage.may_be(at, voice)),
                )
            };
            let is_discussed = opens_turn && voice.is_some() && discussed.contains(&voice);
            let is_named =
                clue.inside.clone().any(|at| voice.is_some() && stage.actors[at].entry == voice);
            let near = near.iter().map(|&(at, strength)| points_to(at, voice, strength));
            let is_tagged = opens_turn && voice.is_some_and(|voice| self.tagged.contains(&voice));
            let weight = near.sum::<f32>()
                + habits.view * view.min(weights::FULL_VIEW).ln() * f32::from(opens_turn)
                + weights::TAGGED * f32::from(is_tagged)
                + habits.called_nearby * (is(called_before) + is(called_after))
                + weights::CALLED_HERE * is(self.called[self.turns[number]].1)
                + weights::NAMED_HERE * f32::from(is_named)
                + weights::DISCUSSED * f32::from(is_discussed);
            (voice, weight.exp())
        };
        let mut view = self.in_view(number);
        view.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut choices: Vec<_> =
            view.into_iter().map(|(entry, view)| weigh(Some(entry), view)).collect();
        choices.sort_by(|a, b| b.1.total_cmp(&a.1));
        choices.truncate(if opens_turn { CHOICES } else { CHOICES * 2 });
        choices.push(weigh(None, habits.stranger_view));
        choices
    }

    /// The strongest clue that agrees with the chosen speaker.
    fn basis(&self, number: usize, speaker: EntryId, last: Option<&Speech>) -> Basis {
        let (stage, clue) = (self.stage, &self.clues[number]);
        let is_name = |at: usize| matches!(stage.references[at].referent, Referent::Name(_));
        let goes_on = matches!(self.steps[number], Step::Same | Step::Beside);
        match clue.tag {
            Some(tag) if is_name(tag) => Basis::Tag,
            Some(_) => Basis::Pronoun,
            _ if goes_on && last.is_some_and(|last| last.speaker == Some(speaker)) => {
                Basis::Continued
            }
            _ if clue.beat.is_some_and(|at| stage.actors[at].entry == Some(speaker)) => Basis::Beat,
            _ if self
                .called_around(number)
                .iter()
                .flatten()
                .any(|&at| stage.may_be(at, speaker)) =>
            {
                Basis::Addressed
            }
            _ => Basis::Turn,
        }
    }

    /// Whoever is called by name; or else the other speaker of the exchange.
    fn listener(&self, number: usize, speeches: &[Speech]) -> Option<EntryId> {
        let (speaker, turn) = (speeches[number].speaker, self.turns[number]);
        let before = (0..number).rev().take(16).take_while(|&at| self.steps[at + 1] != Step::Anew);
        let after =
            (number + 1..speeches.len()).take(16).take_while(|&at| self.steps[at] != Step::Anew);
        let is_other = |at: &usize| self.turns[*at] != turn && speeches[*at].speaker != speaker;
        let partner = before.chain(after).find(is_other).and_then(|at| speeches[at].speaker);
        let partner = partner.filter(|_| speaker.is_some());
        let called = self.called[turn].1.and_then(|at| {
            partner.filter(|&it| self.stage.may_be(at, it)).or(self.stage.actors[at].entry)
        });
        called.filter(|&called| Some(called) != speaker).or(partner)
    }
}
