//! What both reports share: the frame, their two languages, lists, and the panels that show evidence.
//!
//! A page has no script and loads nothing. A mark is a button and its panel a popover, so the
//! browser itself closes the panel on Esc and gives the focus back to the mark.

use std::fmt::Display;

use inkdex_library::query::Evidence;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::evidence::pieces;

/// The rest of a list is folded away.
const ROWS_UNFOLDED: usize = 12;

/// A page that is being put together.
pub struct Page {
    is_chinese: bool,
    /// Each with its heading.
    sections: Vec<(&'static str, Markup)>,
    panels: Vec<Markup>,
}

/// The id of a panel, which a button's `popovertarget` opens it by.
#[derive(Clone, Copy)]
pub struct PanelId(usize);

impl Display for PanelId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "e{}", self.0)
    }
}

fn is_wide(character: char) -> bool {
    character >= '\u{2E80}'
}

/// The width of a text, where a Han character takes two columns.
pub fn columns(text: &str) -> usize {
    text.chars().map(|character| 1 + usize::from(is_wide(character))).sum()
}

/// `1,234,567`.
pub fn grouped(number: impl Display) -> String {
    let mut digits = number.to_string();
    (1..digits.len()).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, ','));
    digits
}

/// A bar that is `part` of `whole` long.
pub fn bar(part: usize, whole: usize) -> Markup {
    html! { div.bar { div style={ "width:" (100 * part / whole.max(1)) "%" } {} } }
}

/// An excerpt with its matches highlighted.
pub fn excerpt(evidence: &Evidence) -> Markup {
    html! { @for (text, is_match) in pieces(evidence) { @if is_match { mark { (text) } } @else { (text) } } }
}

/// An excerpt above its file, line and chapter.
pub fn quotation(evidence: &Evidence) -> Markup {
    html! {
        blockquote { (excerpt(evidence)) }
        cite {
            (evidence.relative_path) ":" (evidence.start_line)
            @if let Some(chapter) = &evidence.chapter { " · " (chapter.title) }
        }
    }
}

impl Page {
    /// A page in Chinese if much of the sample is.
    pub fn new<'a>(sample: impl Iterator<Item = &'a str>) -> Self {
        let (wide, other): (Vec<char>, Vec<char>) =
            sample.flat_map(str::chars).filter(|c| c.is_alphabetic()).partition(|&c| is_wide(c));
        Self { is_chinese: wide.len() * 3 > other.len(), sections: Vec::new(), panels: Vec::new() }
    }

    pub fn say<T>(&self, english: T, chinese: T) -> T {
        if self.is_chinese { chinese } else { english }
    }

    /// The sentence that owns up to a list being cut short; empty if it is whole.
    pub fn first_of(&self, shown: usize, all: usize) -> String {
        let (is_whole, shown, all) = (shown >= all, grouped(shown), grouped(all));
        match is_whole {
            true => String::new(),
            false => self.say(
                format!(" The first {shown} of {all} are shown."),
                format!("共 {all} 条，仅显示前 {shown} 条。"),
            ),
        }
    }

    /// Adds a section. The links at the top of the page lead to each.
    pub fn section(&mut self, english: &'static str, chinese: &'static str, body: Markup) {
        self.sections.push((self.say(english, chinese), body));
    }

    /// A chart, behind a link by which the keyboard passes over its marks.
    pub fn skippable(&self, chart: Markup) -> Markup {
        let id = format!("after{}", self.sections.len());
        html! {
            a.skip href={ "#" (id) } { (self.say("Skip this chart", "跳过此图")) }
            (chart)
            div id=(id) tabindex="-1" {}
        }
    }

    /// The first rows, and the rest behind a summary that counts them. `draw` makes a list of some.
    pub fn folded<T>(&self, rows: &[T], draw: impl Fn(&[T]) -> Markup) -> Markup {
        let (first, rest) = rows.split_at(rows.len().min(ROWS_UNFOLDED));
        let more = grouped(rest.len());
        html! {
            @if rows.is_empty() { p { (self.say("None.", "无。")) } } @else { (draw(first)) }
            @if !rest.is_empty() {
                details { summary { (self.say(format!("{more} more"), format!("另 {more} 条"))) } (draw(rest)) }
            }
        }
    }

    pub fn panel(&mut self, title: &str, body: Markup) -> PanelId {
        let id = PanelId(self.panels.len());
        self.panels.push(html! {
            aside id=(id) popover {
                button.close popovertarget=(id) aria-label=(self.say("Close", "关闭")) { "✕" }
                b { (title) }
                (body)
            }
        });
        id
    }

    /// `figures` are numbers, each with what it counts. `caveats` say what the page is not about.
    pub fn finish(self, title: &str, figures: &[(String, &str)], caveats: &[String]) -> String {
        let page = html! {
            (DOCTYPE)
            html lang=(self.say("en", "zh")) {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
                    link rel="icon" href="data:,";
                    title { (title) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    h1 { (title) }
                    div.figures { @for (number, label) in figures { div { b { (number) } (label) } } }
                    @for caveat in caveats { p.caveat { (caveat) } }
                    nav { @for (index, (heading, _)) in self.sections.iter().enumerate() { a href={ "#s" (index) } { (heading) } } }
                    main { @for (index, (heading, body)) in self.sections.iter().enumerate() {
                        section id={ "s" (index) } { h2 { (heading) } (body) }
                    } }
                    @for panel in &self.panels { (panel) }
                }
            }
        };
        page.into_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_han_is_twice_as_wide() {
        assert_eq!([12, 123, 1_234, 1_234_567].map(grouped), ["12", "123", "1,234", "1,234,567"]);
        assert_eq!(["北塔灯", "Ann Lee"].map(columns), [6, 7]);
    }
}
