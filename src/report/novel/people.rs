//! A novel's people: each one's profile, absences and share of the dialogue, and their ties.

use inkdex_library::story::{Facet, Person};
use maud::{Markup, html};

use super::Novel;
use crate::report::network::{self, Node, Tie};
use crate::report::page::{PanelId, bar, excerpt, grouped, quotation};

const MOST_TIES: usize = 110;
/// The sentences of a profile that show without opening it. Only those that name the person do,
/// since a pronoun cannot be checked out of its context.
const LINES_ON_CARD: usize = 2;

/// `12%`, or `<1%` of what is not nothing.
fn percent(part: usize, whole: usize) -> String {
    match 100.0 * part as f64 / whole.max(1) as f64 {
        share if share > 0.0 && share < 1.0 => "<1%".into(),
        share => format!("{share:.0}%"),
    }
}

impl Novel<'_> {
    fn facet(&self, facet: Facet) -> &'static str {
        let (english, chinese) = match facet {
            Facet::Looks => ("Looks", "外貌"),
            Facet::Age => ("Age", "年龄"),
            Facet::Role => ("Role", "身份"),
            Facet::Kin => ("Kin", "亲属"),
            Facet::Has => ("Has", "所有"),
            Facet::Fate => ("Fate", "遭遇"),
            Facet::Latest => ("Last seen", "最近"),
        };
        self.page.say(english, chinese)
    }

    /// How often and where somebody is named, and where they are not.
    fn presence(&self, person: &Person) -> String {
        let (page, count) = (&self.page, self.book.chapters.len());
        let Some((&first, &last)) = person.chapters.first().zip(person.chapters.last()) else {
            return page.say("Not named in the text.", "正文未提及。").into();
        };
        let (mentions, span) =
            (grouped(person.entity.details.mention_count), self.span(first..last + 1));
        let mut text = page
            .say(format!("Named {mentions}× in {span}."), format!("{span}提及 {mentions} 次。"));
        if let Some(gap) = person.longest_absence().map(|gap| self.span(gap)) {
            text += &page.say(format!(" Longest absence: {gap}."), format!("最长缺席：{gap}。"));
        }
        if last + 1 < count {
            let (since, unit) = (count - last - 1, self.unit(count - last - 1));
            let english = if since == 1 { unit.into() } else { format!("{since} {unit}") };
            text += &page.say(
                format!(" Absent from the last {english}."),
                format!("最近 {since} {unit}未出场。"),
            );
        }
        text
    }

    /// Adds the panel with all that the page has on somebody.
    pub(super) fn profile(&mut self, person: &Person) -> PanelId {
        let (entity, page) = (&person.entity, &self.page);
        let names = [&entity.title].into_iter().chain(&entity.details.aliases);
        let body = html! {
            p { (self.presence(person)) }
            h3 { @if person.has_card { (page.say("Card", "人物卡")) } @else { (page.say("First named", "首次提及")) } }
            (quotation(&entity.evidence))
            @for (facet, evidence) in &person.profile { h3 { (self.facet(*facet)) } (quotation(evidence)) }
        };
        self.page.panel(&Vec::from_iter(names.map(String::as_str)).join(" · "), body)
    }

    fn card(&self, person: &Person, profile: PanelId) -> Markup {
        let book = self.book;
        let most = book.people.iter().map(|person| person.quotations).max().unwrap_or(0);
        let (share, count) =
            (percent(person.quotations, book.quotations), grouped(person.quotations));
        html! { article {
            h3 { button.link popovertarget=(profile) { (person.entity.title) } }
            p { (self.presence(person)) }
            @if book.quotations > 0 {
                p { (self.page.say(format!("{share} of the dialogue ({count})"), format!("对白占 {share}（{count} 句）"))) }
                (bar(person.quotations, most))
            }
            @for (facet, evidence) in person.profile.iter().filter(|line| !line.1.matches.is_empty()).take(LINES_ON_CARD) {
                div { small { (self.facet(*facet)) } " " (excerpt(evidence)) }
            }
        } }
    }

    pub(super) fn people(&mut self, profiles: &[PanelId]) {
        let (book, page) = (self.book, &self.page);
        let cards = book.people.iter().zip(profiles).map(|(person, &id)| self.card(person, id));
        let (all, unknown) =
            (grouped(book.quotations), percent(book.unattributed, book.quotations));
        let body = html! {
            p {
                (page.say("Sentences and speakers are chosen by rule. A name opens the whole profile.", "句子与说话人由规则判定。点击人名可查看完整档案。"))
                @if book.quotations > 0 {
                    (page.say(
                        format!(" Dialogue is counted in quotations: {all} in all, {unknown} with no known speaker."),
                        format!("对白共 {all} 句，其中 {unknown} 说话人不明。"),
                    ))
                }
                (page.first_of(book.people.len(), book.cast_size))
            }
            (page.folded(&Vec::from_iter(cards), |cards| html! { div.cards { @for card in cards { (card) } } }))
        };
        self.page.section("People", "人物档案", body);
    }

    pub(super) fn ties(&mut self, profiles: &[PanelId]) {
        let (people, meetings) = (&self.book.people, &self.book.meetings);
        let nodes = people.iter().zip(profiles).map(|(person, &panel)| Node {
            label: person.entity.title.clone(),
            weight: person.entity.details.mention_count,
            panel,
        });
        // Everybody keeps their strongest tie, so that nobody seems alone who is not.
        let mut is_tied = vec![false; people.len()];
        let shown = meetings.iter().enumerate().filter(|(rank, meeting)| {
            let were_tied =
                meeting.between.map(|person| std::mem::replace(&mut is_tied[person], true));
            *rank < MOST_TIES || were_tied.contains(&false)
        });
        let ties = shown.map(|(_, meeting)| {
            let ([one, other], count) =
                (meeting.between.map(|person| &people[person].entity.title), meeting.passages);
            let label = self.page.say(
                format!(
                    "{one} and {other} share {}",
                    crate::output::counted(count.into(), "passage")
                ),
                format!("{one}与{other}：同见于 {count} 段"),
            );
            let panel = self.page.panel(&label, quotation(&meeting.first));
            Tie { between: meeting.between, weight: count.into(), label, panel }
        });
        let (nodes, ties): (Vec<_>, Vec<_>) = (nodes.collect(), ties.collect());
        let page = &self.page;
        let body = html! {
            p {
                (page.say("The strongest ties among the people above, by the passages that name both. Each leads to the first.", "上述人物之间最密切的关系，按同见的段落数排列。点击可查看最早的一段。"))
                (page.first_of(ties.len(), meetings.len()))
            }
            (network::draw(page, &nodes, &ties, page.say(" and ", " 与 ")))
        };
        self.page.section("Who appears with whom", "人物关系", body);
    }
}
