//! A novel's page. The heat map, the chapter lengths and the hooks share one axis of chapters.

use inkdex_library::query::SourceKind;
use inkdex_library::story::{HookCourse, HookStatus, Overview};
use maud::{Markup, html};

use super::network::{self, Node, Tie};
use super::page::{Page, grouped, shortened};

/// The plot of each chart, between its labels and its totals, and the height of a row.
const LEFT: f64 = 165.0;
const WIDTH: f64 = 790.0;
const ROW: f64 = 17.0;
const MOST_TIES: usize = 110;

struct Novel<'a> {
    book: &'a Overview,
    page: Page,
}

pub fn render(book: &Overview, title: &str) -> String {
    let page = Page::new(
        book.samples.iter().take(50).map(|chapter| &*chapter.opening.excerpt).chain([title]),
    );
    let mut novel = Novel { book, page };
    let people: Vec<String> = (0..book.people.len()).map(|person| novel.person(person)).collect();
    let body = html! {
        @if !people.is_empty() && !book.chapters.is_empty() { (novel.heat_map(&people)) }
        @if !book.chapters.is_empty() { (novel.lengths()) }
        @if !book.hooks.is_empty() { (novel.hooks()) }
        @if !book.meetings.is_empty() { (novel.network(&people)) }
    };
    let page = novel.page;
    let figures = [
        (grouped(book.chapters.len()), page.say("chapters", "章")),
        (
            grouped(book.chapters.iter().map(|chapter| chapter.words).sum::<u64>()),
            page.say("words", "字"),
        ),
        (grouped(book.cast_size), page.say("people", "人物")),
        (grouped(book.hook_count), page.say("hooks", "伏笔")),
    ];
    page.finish(title, &figures[..3 + usize::from(book.hook_count > 0)], body)
}

fn tenths(number: f64) -> String {
    format!("{number:.1}")
}

impl Novel<'_> {
    /// Where the chapter with this index starts on the axis.
    fn x(&self, chapter: f64) -> f64 {
        LEFT + WIDTH * chapter / self.book.chapters.len().max(1) as f64
    }

    fn chart(&self, heading: &str, about: &str, height: f64, marks: Markup) -> Markup {
        let count = self.book.chapters.len();
        let mut steps = (0..7).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u32.pow(power)));
        let step = steps.find(|&step| count <= step as usize * 16).unwrap_or(u32::MAX);
        html! {
            h2 { (heading) } p { (about) }
            div.chart { svg viewBox=(format!("0 -20 1000 {}", height + 22.0)) {
                text.axis.end x=(LEFT - 8.0) y="-10" { (self.page.say("chapter", "章")) }
                @for (index, chapter) in self.book.chapters.iter().enumerate().filter(|(index, chapter)| *index == 0 || chapter.position % step == 0) {
                    text.axis text-anchor="middle" x=(tenths(self.x(index as f64 + 0.5))) y="-10" { (chapter.position) }
                }
                (marks)
            } }
        }
    }

    /// The address of a person's own panel.
    fn person(&mut self, person: usize) -> String {
        let entity = &self.book.people[person].entity;
        let names = [&entity.title].into_iter().chain(&entity.details.aliases);
        self.page
            .evidence(&names.map(String::as_str).collect::<Vec<_>>().join(" · "), &entity.evidence)
    }

    fn heat_map(&mut self, panels: &[String]) -> Markup {
        let book = self.book;
        let most = book
            .people
            .iter()
            .flat_map(|person| &person.appearances)
            .map(|found| found.mentions)
            .max()
            .unwrap_or(1) as f64;
        let marks = html! {
            @for (row, person) in book.people.iter().enumerate() {
                g transform=(format!("translate(0 {})", row as f64 * ROW)) {
                    a href=(panels[row]) { text.end x=(LEFT - 8.0) y="8" { (shortened(&person.entity.title, 23)) } }
                    rect.band x=(LEFT) width=(WIDTH) height=(ROW - 2.0) {}
                    text.axis.end x="1000" y="8" { (grouped(person.entity.details.mention_count)) }
                    @for found in &person.appearances {
                        @let stretch = &book.stretches[found.stretch];
                        @let [first, last] = [stretch.start, stretch.end - 1].map(|index| book.chapters[index].position);
                        @let span = if first == last { first.to_string() } else { format!("{first}–{last}") };
                        @let (name, count) = (&person.entity.title, found.mentions);
                        @let label = self.page.say(format!("{name}, chapter {span}: {count}×"), format!("{name}，第 {span} 章：{count} 次"));
                        @let x = self.x(stretch.start as f64);
                        a href=(self.page.evidence(&label, &found.first)) {
                            title { (label) }
                            rect x=(tenths(x)) width=(tenths((self.x(stretch.end as f64) - x - 0.8).max(0.8))) height=(ROW - 2.0)
                                opacity=(format!("{:.2}", 0.1 + 0.9 * (count as f64 / most).sqrt())) {}
                        }
                    }
                }
            }
        };
        let mut about = self
            .page
            .say(
                "Stronger colour is more mentions. Click any mark for its evidence.",
                "颜色越浓，提及越多。点击任一标记可查看原文。",
            )
            .to_owned();
        if book.people.iter().any(|person| person.entity.source_kind == SourceKind::Heuristic) {
            about += self
                .page
                .say(" Names were found by rule and may be wrong.", "人名由规则识别，可能有误。");
        }
        self.chart(
            self.page.say("Who appears where", "人物出场"),
            &about,
            book.people.len() as f64 * ROW,
            marks,
        )
    }

    fn lengths(&mut self) -> Markup {
        const HEIGHT: f64 = 80.0;
        let book = self.book;
        let longest = book.chapters.iter().map(|chapter| chapter.words).max().unwrap_or(0).max(1);
        let marks = html! {
            text.axis.end x=(LEFT - 8.0) y="8" { (grouped(longest)) }
            text.axis.end x=(LEFT - 8.0) y=(HEIGHT - 4.0) { "0" }
            @for chapter in &book.samples {
                @let (x, step) = (self.x(chapter.run.start as f64), self.x(chapter.run.len() as f64) - LEFT);
                @let height = (HEIGHT * chapter.words as f64 / longest as f64).max(1.0);
                @let title = chapter.opening.chapter.as_ref().map_or("", |chapter| &chapter.title);
                @let label = format!("{title}: {} {}", grouped(chapter.words), self.page.say("words", "字"));
                a href=(self.page.evidence(&label, &chapter.opening)) {
                    title { (label) }
                    rect x=(format!("{x:.2}")) y=(tenths(HEIGHT - height)) height=(tenths(height))
                        width=(format!("{:.2}", if step > 4.0 { step - 0.8 } else { step })) opacity="0.75" {}
                }
            }
        };
        self.chart(
            self.page.say("Chapter lengths", "章节长度"),
            self.page.say("In words.", "以字数计。"),
            HEIGHT,
            marks,
        )
    }

    fn hook(&mut self, HookCourse { entity, echoed }: &HookCourse) -> Markup {
        let first = self.book.chapters.first().map_or(0, |chapter| chapter.position);
        let at = |position: u32| {
            self.x(f64::from(position) - f64::from(first) + 0.5).clamp(LEFT, LEFT + WIDTH).round()
        };
        let details = &entity.details;
        let is_open = details.status != HookStatus::Resolved;
        let planted = at(details.planted_chapter.unwrap_or(0));
        let end =
            if is_open { LEFT + WIDTH } else { at(details.last_advanced_chapter.unwrap_or(0)) };
        let echoes: Vec<f64> = echoed.iter().map(|&position| at(position)).collect();
        html! {
            a.open[is_open] href=(self.page.evidence(&entity.title, &entity.evidence)) {
                title { (entity.title) }
                text.end x=(LEFT - 8.0) { (shortened(&entity.title, 23)) }
                path.tie d=(format!("M{planted} 0H{end}")) stroke-width="1.5" stroke-dasharray=[is_open.then_some("2 5")] {}
                circle cx=(planted) r="5" {}
                @for x in echoes { circle cx=(x) r="3" {} }
                @if !is_open { rect x=(end - 5.0) y="-5" width="10" height="10" {} }
            }
        }
    }

    fn hooks(&mut self) -> Markup {
        let book = self.book;
        let marks = html! {
            @for (row, hook) in book.hooks.iter().enumerate() {
                g transform=(format!("translate(0 {})", (row as f64 + 0.5) * ROW)) { (self.hook(hook)) }
            }
        };
        let mut about = self
            .page
            .say(
                "● planted, • echoed, ■ paid off. A dotted line is still open.",
                "● 埋设，• 呼应，■ 回收。虚线表示尚未回收。",
            )
            .to_owned();
        if let (shown, all) = (book.hooks.len(), book.hook_count)
            && shown < all
        {
            about += &self.page.say(
                format!(" The first {shown} of {all}."),
                format!("共 {all} 条，显示前 {shown} 条。"),
            );
        }
        self.chart(self.page.say("Hooks", "伏笔"), &about, book.hooks.len() as f64 * ROW, marks)
    }

    fn network(&mut self, panels: &[String]) -> Markup {
        let people = &self.book.people;
        let nodes = people.iter().zip(panels).map(|(person, href)| Node {
            label: person.entity.title.clone(),
            weight: person.entity.details.mention_count,
            href: href.clone(),
        });
        // Everybody keeps their strongest tie, so that nobody seems alone who is not.
        let mut is_tied = vec![false; people.len()];
        let shown = self.book.meetings.iter().enumerate().filter(|(rank, meeting)| {
            let were_tied =
                meeting.between.map(|person| std::mem::replace(&mut is_tied[person], true));
            *rank < MOST_TIES || were_tied.contains(&false)
        });
        let ties = shown.map(|(_, meeting)| {
            let ([one, other], count) =
                (meeting.between.map(|person| &people[person].entity.title), meeting.passages);
            let label = self.page.say(
                format!("{one} and {other} share {count} passages"),
                format!("{one}与{other}：同见于 {count} 段"),
            );
            Tie {
                between: meeting.between,
                weight: count.into(),
                href: self.page.evidence(&label, &meeting.first),
                label,
            }
        });
        let drawing = network::draw(&nodes.collect::<Vec<_>>(), &ties.collect::<Vec<_>>());
        html! {
            h2 { (self.page.say("Who appears with whom", "人物关系")) }
            p { (self.page.say("The strongest ties. A thicker line is more shared passages, and leads to the first.", "仅显示最密切的关系。线越粗，同见的段落越多；点击可查看最早的一段。")) }
            (drawing)
        }
    }
}
