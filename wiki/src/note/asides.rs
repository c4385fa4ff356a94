//! The places where a note names other files without a link that the index counts: attributes of
//! HTML tags, comments, and the queries of Dataview and Bases.

use std::ops::Range;
use std::sync::LazyLock;

use inkdex_formats::markdown::span;
use regex::Regex;

use crate::note::page::Page;

/// The languages of fenced blocks that a plugin runs.
const QUERY_LANGUAGES: [&str; 5] = ["dataview", "dataviewjs", "base", "query", "tasks"];
/// The attributes that hold the address of a file.
const ADDRESSES: [&str; 5] = ["href", "src", "srcset", "poster", "data"];

/// A code span, a comment, or an opening tag as CommonMark defines it.
static INLINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\\[`<]|``[^\n]+?``|`[^`\n]+`|%%(?s:.*?)%%|<!--(?s:.*?)-->|",
        r#"<[A-Za-z][A-Za-z0-9-]*(?:\s+[A-Za-z_:][-A-Za-z0-9_.:]*"#,
        r#"(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'=<>`]+))?)+\s*/?>"#,
    ))
});
static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\s([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"#));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// What a note holds of these, each by its place in the text.
#[derive(Default)]
pub(crate) struct Asides {
    /// The addresses in HTML attributes. Those on the web are left out.
    pub html_addresses: Vec<Range<usize>>,
    /// Without their marks.
    pub comments: Vec<Range<usize>>,
    /// Without their fences.
    pub queries: Vec<Range<usize>>,
}

/// Whether a file with these bytes could have any. It errs towards yes, at the cost of a scan.
pub fn may_have_asides(bytes: &[u8]) -> bool {
    static MARKS: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
        let languages = QUERY_LANGUAGES.join("|");
        let marks = format!(r"(?i-u)\x00|%%|<[!a-z]|`\$?=|(?:```|~~~) *(?:{languages})");
        regex::bytes::Regex::new(&marks).expect("the pattern is valid")
    });
    MARKS.is_match(bytes)
}

impl Page {
    pub(crate) fn asides(&self) -> Asides {
        let (text, mut asides) = (self.text(), Asides::default());
        if !may_have_asides(text.as_bytes()) {
            return asides;
        }
        let mut from = self.markdown.body_start;
        for fence in self.markdown.fences.iter().chain([&(text.len()..text.len())]) {
            for found in INLINE.find_iter(&text[from..fence.start]).map(|found| found.as_str()) {
                let between = |open, close| found.strip_prefix(open)?.strip_suffix(close);
                if let Some(comment) = between("%%", "%%").or(between("<!--", "-->")) {
                    asides.comments.push(span(text, comment));
                } else if let Some(query) = between("`=", "`").or(between("`$=", "`")) {
                    asides.queries.push(span(text, query));
                } else if found.starts_with('<') {
                    asides.html_addresses.extend(addresses(found).map(|target| span(text, target)));
                }
            }
            if let Some((opening, query)) = text[fence.clone()].split_once('\n') {
                let language = opening.rsplit(['`', '~']).next().unwrap_or_default().trim();
                if QUERY_LANGUAGES.iter().any(|known| known.eq_ignore_ascii_case(language)) {
                    asides.queries.push(span(text, query));
                }
            }
            from = fence.end;
        }
        asides
    }
}

fn addresses(tag: &str) -> impl Iterator<Item = &str> {
    let addresses = ATTRIBUTE.captures_iter(tag).flat_map(|attribute| {
        let (_, [name, value]) = attribute.extract();
        match &*name.to_ascii_lowercase() {
            "srcset" if !value.contains("data:") => {
                value.split(',').filter_map(|image| image.split_whitespace().next()).collect()
            }
            name if ADDRESSES.contains(&name) => vec![value.trim()],
            _ => Vec::new(),
        }
    });
    // Nor the placeholder of a template.
    let is_local = |path: &str| !path.starts_with("//") && !path.contains([':', '{', '<']);
    addresses.filter(move |address| {
        !address.is_empty() && address.split(['#', '?']).next().is_some_and(is_local)
    })
}
