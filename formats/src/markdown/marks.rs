//! What a note marks besides links and tags: its tasks, its explicit anchors and its sources.

use std::ops::Range;

use inkdex_text::paths::extension_of;
use inkdex_text::{LinkKind, Task};
use memchr::{memchr, memchr_iter, memmem, memrchr};

use super::{FrontMatter, LinkSpan, Markdown};

/// Of a task's text in the index.
const MAX_TASK_BYTES: usize = 240;
/// How far before an `id` its tag may open.
const MAX_TAG_BYTES: usize = 512;

impl Markdown {
    /// The list items with a box, outside fenced code. `x` means done and `-` cancelled; any other
    /// mark, such as `/` for begun, leaves a task open.
    pub(super) fn tasks(&self, text: &str) -> Vec<Task> {
        let bytes = text.as_bytes();
        let (mut line, mut counted) = (1, 0);
        let boxes = memchr_iter(b'[', &bytes[self.body_start..]).map(|at| self.body_start + at);
        let tasks = boxes.filter_map(|open| {
            let [mark, b']', b' ' | b'\t', ..] = bytes[open + 1..] else { return None };
            let is_lead = |byte: &&u8| b" \t>-*+.)0123456789".contains(byte);
            let start = open - bytes[..open].iter().rev().take_while(is_lead).count();
            let lead = &text[start..open];
            let is_item = (start <= self.body_start || bytes[start - 1] == b'\n')
                && lead.ends_with([' ', '\t'])
                && lead.trim_end().ends_with(['-', '*', '+', '.', ')']);
            if !is_item || mark == b'-' || mark.is_ascii_digit() || self.is_fenced(open) {
                return None;
            }
            let end = memchr(b'\n', &bytes[open..]).map_or(text.len(), |end| open + end);
            let words =
                Some(text[open + 3..end.max(open + 3)].trim()).filter(|words| !words.is_empty())?;
            line += memchr_iter(b'\n', &bytes[std::mem::replace(&mut counted, open)..open]).count();
            let text = words[..words.floor_char_boundary(MAX_TASK_BYTES)].into();
            Some(Task { line: line as u32, is_done: mark.eq_ignore_ascii_case(&b'x'), text })
        });
        tasks.collect()
    }

    /// The names that `<a id="ford">`, `<a name="ford">` and `{#ford}` give to places.
    pub(super) fn explicit_anchors<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let bytes = text.as_bytes();
        let body = memchr::memchr2_iter(b'=', b'{', &bytes[self.body_start..]);
        let anchors = body.map(|at| self.body_start + at).filter_map(|at| {
            let after = &text[at + 1..];
            let name = if bytes[at] == b'{' {
                after.trim_start_matches([':', ' ']).strip_prefix('#')?
            } else {
                let before = &bytes[at.saturating_sub(MAX_TAG_BYTES)..at];
                let is_in_tag = || memrchr(b'<', before) > memrchr(b'>', before);
                let names = before.ends_with(b" id") || before.ends_with(b" name");
                (names && is_in_tag()).then(|| after.trim_start_matches(['"', '\'']))?
            };
            let name = &name[..name.floor_char_boundary(MAX_TAG_BYTES)];
            let (name, _) = name.split_once(['"', '\'', ' ', '\n', '>', '}', '{'])?;
            (!name.is_empty() && !self.is_fenced(at)).then_some(name)
        });
        anchors.collect()
    }

    fn is_fenced(&self, offset: usize) -> bool {
        let next = self.fences.get(self.fences.partition_point(|fence| fence.end <= offset));
        next.is_some_and(|fence| fence.start <= offset)
    }
}

/// The entries of `sources` that are paths of files, as links without brackets.
pub(super) fn sources(text: &str, front: &FrontMatter) -> Vec<LinkSpan> {
    let Range { start, end } = front.yaml.clone();
    let bytes = &text.as_bytes()[..end];
    let key = memmem::find_iter(&bytes[start..], "source")
        .map(|at| start + at)
        .find(|&at| matches!(bytes[..at], [.., b'\n' | b'"']));
    // Most notes have no such key, or no path after it, and are not parsed twice.
    let Some(mut from) = key.filter(|&at| memchr::memchr2(b'/', b'.', &bytes[at..]).is_some())
    else {
        return Vec::new();
    };
    let properties = front.properties(text).unwrap_or_default();
    let is_sources = |key: &&str| matches!(*key, "source" | "sources");
    let keys = properties.0.iter().map(|(key, _)| key.as_str()).filter(is_sources);
    let paths = keys.flat_map(|key| properties.items(key)).filter(|item| is_path(item));
    let links = paths.filter_map(|path| {
        let at = from + text[from..end].find(path.as_str())?;
        from = at + path.len();
        let (range, kind) = (at..from, LinkKind::Wiki);
        Some(LinkSpan {
            kind,
            embed: false,
            target: range.clone(),
            range,
            anchor: None,
            label: None,
        })
    });
    links.collect()
}

/// Whether a source names a file of the vault, and not a book, an address or a wikilink.
fn is_path(source: &str) -> bool {
    let is_site =
        source.split_once('/').is_some_and(|(top, _)| top.trim_matches('.').contains('.'));
    let extension = extension_of(source);
    let is_extension = (2..=5).contains(&extension.len())
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_file = source.starts_with("raw/")
        || matches!(extension, "md" | "pdf" | "txt")
        || is_extension && extension.contains(char::is_lowercase) && source.contains('/');
    is_file && !is_site && !source.contains([':', '[', '\n']) && !source.starts_with(['/', '~'])
}
