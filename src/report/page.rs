//! What both reports share: the frame, their two languages, and the panels that show evidence.
//!
//! A page has no script and loads nothing. A link names a panel, and CSS shows the one named.

use std::fmt::Display;

use inkdex_library::query::Evidence;
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub struct Page {
    is_chinese: bool,
    panels: Vec<Markup>,
}

fn is_wide(character: char) -> bool {
    character >= '\u{2E80}'
}

/// The start of `text` that fits in `columns`, where a Han character takes two.
pub fn shortened(text: &str, columns: usize) -> String {
    let mut used = 0;
    let fits = |&character: &char| {
        used += 1 + usize::from(is_wide(character));
        used <= columns
    };
    let start: String = text.chars().take_while(fits).collect();
    if start.len() < text.len() { format!("{}…", start.trim_end()) } else { start }
}

/// `1,234,567`.
pub fn grouped(number: impl Display) -> String {
    let mut digits = number.to_string();
    (1..digits.len()).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, ','));
    digits
}

impl Page {
    /// A page in Chinese if much of the sample is.
    pub fn new<'a>(sample: impl Iterator<Item = &'a str>) -> Self {
        let (wide, other): (Vec<char>, Vec<char>) =
            sample.flat_map(str::chars).filter(|c| c.is_alphabetic()).partition(|&c| is_wide(c));
        Self { is_chinese: wide.len() * 3 > other.len(), panels: Vec::new() }
    }

    pub fn say<T>(&self, english: T, chinese: T) -> T {
        if self.is_chinese { chinese } else { english }
    }

    /// Adds a panel, and returns the address that opens it.
    pub fn panel(&mut self, title: &str, body: Markup) -> String {
        let id = format!("e{}", self.panels.len());
        self.panels.push(html! { aside id=(id) { a href="#close" { "✕" } b { (title) } (body) } });
        format!("#{id}")
    }

    pub fn evidence(&mut self, title: &str, evidence: &Evidence) -> String {
        self.panel(
            title,
            html! {
                blockquote { (evidence.excerpt) }
                cite {
                    (evidence.relative_path) ":" (evidence.start_line)
                    @if let Some(chapter) = &evidence.chapter { " · " (chapter.title) }
                }
            },
        )
    }

    /// `figures` are numbers, each with what it counts.
    pub fn finish(self, title: &str, figures: &[(String, &str)], body: Markup) -> String {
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
                    (body)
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
    fn numbers_and_labels_fit_their_places() {
        assert_eq!([12, 123, 1_234, 1_234_567].map(grouped), ["12", "123", "1,234", "1,234,567"]);
        assert_eq!(
            ["北塔灯", "Ann Lee", "Ann"].map(|text| shortened(text, 4)),
            ["北塔…", "Ann…", "Ann"]
        );
    }
}
