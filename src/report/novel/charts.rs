//! The charts that run along a book's chapters: mentions, lengths and hooks.
//!
//! A chart is rows of a name and a plot. Where the plot is wider than the screen, it scrolls under
//! the names.

use std::ops::Range;

use inkdex_library::query::SourceKind;
use inkdex_library::story::{Division, HookCourse, HookStatus};
use maud::{Markup, html};

use super::Novel;
use crate::report::page::{PanelId, grouped, quotation};

/// The heat map's shades. The palest is still plainly a mark, so that a blank can only be absence.
const SHADES: usize = 4;

/// The least count of mentions that gets each shade. They rise by one factor, up to `most`.
fn shade_starts(most: usize) -> Vec<usize> {
    let start = |shade| (most as f64).powf(shade as f64 / SHADES as f64).ceil() as usize;
    let mut starts: Vec<usize> = (0..SHADES).map(start).collect();
    starts.dedup();
    starts
}

impl Novel<'_> {
    /// Rows under an axis that has a column for each of `runs`, and at most about `ticks` numbers.
    fn chart(&self, class: &str, runs: &[Range<usize>], ticks: usize, rows: Markup) -> Markup {
        let mut steps = (0..7).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u32.pow(power)));
        let count = self.book.chapters.len();
        let step = steps.find(|&step| count <= step as usize * ticks).unwrap_or(u32::MAX);
        let tick = |run: &Range<usize>| {
            let mut positions = self.book.chapters[run.clone()].iter().map(|it| it.position);
            positions.find(|position| position % step == 0)
        };
        self.page.skippable(html! {
            div class={ "chart " (class) } { div style={ "--columns:" (runs.len().max(1)) } {
                div.row.axis aria-hidden="true" {
                    div.name { (self.unit(1)) }
                    div.plot { @for (run, column) in runs.iter().zip(1..) {
                        @if let Some(position) = tick(run) { span style={ "grid-column:" (column) } { (position) } }
                    } }
                }
                (rows)
            } }
        })
    }

    /// The sentence that says how many chapters a column covers; empty if it is one.
    fn merged(&self, run: &Range<usize>) -> String {
        match (run.len(), self.unit(run.len())) {
            (1, _) => String::new(),
            (count, unit) => self.page.say(
                format!(" A column covers {count} {unit}."),
                format!("每列合并 {count} {unit}。"),
            ),
        }
    }

    pub(super) fn heat_map(&mut self, profiles: &[PanelId]) {
        let book = self.book;
        let counts =
            book.people.iter().flat_map(|person| &person.appearances).map(|it| it.mentions);
        let starts = shade_starts(counts.max().unwrap_or(1));
        let rows = html! { @for (person, profile) in book.people.iter().zip(profiles) { div.row {
            @let name = &person.entity.title;
            div.name { button popovertarget=(profile) { (name) } }
            div.plot { @for found in &person.appearances {
                @let (span, count) = (self.span(book.stretches[found.stretch].clone()), found.mentions);
                @let label = self.page.say(format!("{name}, {span}: {count}×"), format!("{name}，{span}：{count} 次"));
                button class={ "shade" (starts.partition_point(|&start| start <= count)) }
                    style={ "grid-column:" (found.stretch + 1) } title=(label)
                    popovertarget=(self.page.panel(&label, quotation(&found.first))) {}
            } }
            div.total { (grouped(person.entity.details.mention_count)) }
        } } };
        let (page, shown, all) = (&self.page, book.people.len(), grouped(book.cast_size));
        let body = html! {
            p {
                (page.say("Click or tap a mark for its evidence, or a name for its profile.", "点击标记可查看原文，点击人名可查看档案。"))
                span.narrow { (page.say(" The chart scrolls sideways.", "图表可左右滑动。")) }
                @if shown < book.cast_size {
                    (page.say(format!(" The {shown} most mentioned of {all} people are shown."), format!("共 {all} 人，仅显示提及最多的 {shown} 人。")))
                }
                (self.merged(&book.stretches[0]))
                @if book.people.iter().any(|person| person.entity.source_kind == SourceKind::Heuristic) {
                    (page.say(" Names were found by rule and may be wrong.", "人名由规则识别，可能有误。"))
                }
            }
            div.legend {
                (page.say("Mentions:", "提及次数："))
                span { i {} (page.say("none", "无")) }
                @for (start, shade) in starts.iter().zip(1..) { span { i class={ "shade" (shade) } {} (start) "+" } }
            }
            (self.chart("heat", &book.stretches, 25, rows))
        };
        self.page.section("Who appears where", "人物出场", body);
    }

    pub(super) fn lengths(&mut self) {
        let book = self.book;
        let most = book.chapters.iter().map(|chapter| chapter.words).max().unwrap_or(0).max(1);
        let row = html! { div.row {
            div.name { span { (grouped(most)) } span { "0" } }
            div.plot { @for sample in &book.samples {
                @let words = book.chapters[sample.longest].words;
                @let title = match (&sample.opening.chapter, book.division) {
                    (Some(chapter), _) => chapter.title.clone(),
                    (None, Division::Files) => sample.opening.relative_path.clone(),
                    (None, _) => self.span(sample.longest..sample.longest + 1),
                };
                @let label = format!("{title}: {} {}", grouped(words), self.page.say("words", "字"));
                button style={ "--height:" ((100 * words / most).max(1)) "%" } title=(label)
                    popovertarget=(self.page.panel(&label, quotation(&sample.opening))) {}
            } }
        } };
        let runs: Vec<_> = book.samples.iter().map(|sample| sample.run.clone()).collect();
        let body = html! {
            p {
                (self.page.say("In words.", "以字数计。"))
                (self.merged(&runs[0]))
                @if runs[0].len() > 1 { (self.page.say(" Its bar shows the longest.", "柱高取其中最长者。")) }
            }
            (self.chart("lengths", &runs, 25, row))
        };
        match book.division {
            Division::Chapters => self.page.section("Chapter lengths", "章节长度", body),
            Division::Files | Division::Parts => self.page.section("Lengths", "长度", body),
        }
    }

    /// A hook's course in words, which also give the chapters that lie off the axis.
    fn course(&self, HookCourse { entity, .. }: &HookCourse) -> String {
        let (details, page) = (&entity.details, &self.page);
        let status = match details.status {
            HookStatus::Open | HookStatus::Progressing => page.say("open", "未回收"),
            HookStatus::Deferred => page.say("deferred", "暂缓"),
            HookStatus::Resolved => page.say("paid off", "已回收"),
        };
        let steps = [
            (page.say("planted in ", "埋设于"), details.planted_chapter.filter(|&it| it > 0)),
            (page.say("closed in ", "回收于"), details.resolved_chapter),
            (page.say("due in ", "计划回收于"), details.due_chapter),
        ];
        let dated =
            steps.into_iter().filter_map(|(step, at)| Some(step.to_owned() + &self.at(at?, at?)));
        Vec::from_iter([status.to_owned()].into_iter().chain(dated)).join(" · ")
    }

    /// One button, so that all of the row can be tapped.
    fn hook(&mut self, hook: &HookCourse) -> Markup {
        let (chapters, details) = (&self.book.chapters, &hook.entity.details);
        let place = |position: u32| {
            let index =
                chapters.binary_search_by_key(&position, |chapter| chapter.position).ok()?;
            Some(100.0 * (index as f64 + 0.5) / chapters.len() as f64)
        };
        let is_open = details.status != HookStatus::Resolved;
        let planted = details.planted_chapter.and_then(place);
        let resolved = details.resolved_chapter.and_then(place);
        let echoes: Vec<f64> = hook.echoed.iter().filter_map(|&position| place(position)).collect();
        let start = planted.or(echoes.first().copied());
        let end = if is_open { Some(100.0) } else { resolved.or(echoes.last().copied()) };
        let left = |x: f64| format!("left:{x:.1}%");
        let (course, title) = (self.course(hook), &hook.label);
        let panel =
            self.page.panel(title, html! { p { (course) } (quotation(&hook.entity.evidence)) });
        html! { button.row.open[is_open] popovertarget=(panel) {
            span.name { (title) small { (course) } }
            span.plot {
                @if let Some((start, end)) = start.zip(end) { i.line style=(format!("{};right:{:.1}%", left(start), 100.0 - end)) {} }
                @if let Some(x) = planted { i.planted style=(left(x)) {} }
                @for x in echoes { i.echoed style=(left(x)) {} }
                @if let Some(x) = resolved { i.resolved style=(left(x)) {} }
            }
        } }
    }

    pub(super) fn hooks(&mut self) {
        let book = self.book;
        let rows = html! { @for hook in &book.hooks { (self.hook(hook)) } };
        let runs: Vec<_> = (0..book.chapters.len()).map(|index| index..index + 1).collect();
        let body = html! {
            p {
                (self.page.say("● planted, • echoed, ■ paid off. A dotted line is still open.", "● 埋设，• 呼应，■ 回收。虚线表示尚未回收。"))
                (self.page.first_of(book.hooks.len(), book.hook_count))
            }
            (self.chart("hooks", &runs, 10, rows))
        };
        self.page.section("Hooks", "伏笔", body);
    }
}
