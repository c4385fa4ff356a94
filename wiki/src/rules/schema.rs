//! Reads the tags and types that a `SCHEMA.md` declares.
//!
//! People and models write these files freely, as lists, tables and labelled lines among prose.
//! The CommonMark parser finds those; what is taken for a name in them is told by its shape:
//! backticked, or one word in a list.

mod outline;

use inkdex_text::paths::slug;

use self::outline::{Part, outline};
use crate::note::page::Page;

/// The names that one schema file declares.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schema {
    pub tags: Vec<String>,
    pub types: Vec<String>,
}

/// What stands before the colon in `a: b, c`.
#[derive(Clone, Copy, PartialEq)]
enum Lead {
    /// A group's label, unless a description follows it.
    Label,
    Name,
}

const SEPARATORS: [char; 7] = [',', '，', '、', ';', '；', '|', '·'];

impl Schema {
    pub fn parse(page: &Page) -> Self {
        let is_about = |title: &str, words: &[&str]| {
            let title = slug(title);
            let is_in = |word: &&str| {
                title.split('-').any(|own| own == *word) || !word.is_ascii() && title.contains(word)
            };
            words.iter().any(is_in)
        };
        let is_types = |title: &str| is_about(title, &["types", "类型", "類型"]);
        let is_tags = |title: &str| is_about(title, &["tag", "tags", "标签", "標籤"]);
        let is_taxonomy = |title: &str| {
            is_about(title, &["taxonomy"])
                && (is_tags(title) || !is_about(title, &["type", "types"]))
        };
        let parts = outline(&page.text[page.body()]);
        let mut tags = names_under(&parts, &is_taxonomy, Lead::Label);
        if tags.is_empty() {
            tags = names_under(&parts, &is_tags, Lead::Label);
        }
        let is_note_types = |title: &str| {
            is_types(title)
                && !is_about(title, &["tag", "tags", "link", "relation", "source", "file"])
        };
        let types = parts.iter().find_map(|part| match part {
            Part::Item { text, .. } | Part::Line(text) | Part::Code(text) => type_choices(text),
            Part::Heading { .. } | Part::Table(_) => None,
        });
        let types = types.unwrap_or_else(|| names_under(&parts, &is_note_types, Lead::Name));
        Self { tags, types: types.iter().map(|name| name.to_lowercase()).collect() }
    }
}

/// Reads `type: a | b | c`, as in a sample of front matter, or `type: one of a, b`.
fn type_choices(line: &str) -> Option<Vec<String>> {
    let (key, choices) = split_lead(line)?;
    let choices = choices.rsplit(" # ").next()?;
    let choices = choices.rsplit("one of").next()?.trim_matches([' ', ':', '<', '>', '[', ']']);
    let is_list =
        bare(key) == "type" || bare(key).eq_ignore_ascii_case("types") && line.contains('|');
    list(choices).filter(|names| is_list && names.len() > 1)
}

/// The names in the sections whose titles are wanted.
fn names_under(parts: &[Part], is_wanted: &dyn Fn(&str) -> bool, lead: Lead) -> Vec<String> {
    // The file's own title may mention tags too.
    let has_lower = parts.iter().any(
        |part| matches!(part, Part::Heading { level, title } if *level > 1 && is_wanted(title)),
    );
    let (mut names, mut open_level) = (Vec::new(), None);
    for part in parts {
        match part {
            Part::Heading { level, title } => {
                let opens = is_wanted(title) && (*level > 1 || !has_lower);
                open_level = open_level.filter(|open| open < level).or(opens.then_some(*level));
            }
            _ if open_level.is_none() => {}
            Part::Item { text, heads_a_group } => {
                names.extend(list_item(text, lead, *heads_a_group).into_iter().flatten());
            }
            Part::Line(text) => names.extend(plain_line(text).into_iter().flatten()),
            Part::Table(rows) => names.extend(table(rows, lead)),
            Part::Code(_) => {}
        }
    }
    let mut seen = std::collections::HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    names
}

fn list_item(item: &str, lead: Lead, heads_a_group: bool) -> Option<Vec<String>> {
    let Some((left, right)) = split_lead(item) else {
        let is_label = heads_a_group && lead == Lead::Label && !item.contains('`');
        return list(item).filter(|_| !is_label);
    };
    let is_dashed = !item[left.len()..].trim_start().starts_with([':', '：']);
    let is_marked = left.contains('`') || left.starts_with('#');
    if lead == Lead::Name || is_marked && (is_dashed || !right.starts_with(['`', '#'])) {
        return list(left);
    }
    let is_lower = !left.contains(char::is_uppercase) && !heads_a_group;
    let described = || list(left).filter(|_| is_lower && !right.is_empty());
    list(right).filter(|names| names.len() > 1 || !is_dashed).or_else(described)
}

/// Outside a list, only a line that can be nothing but names counts.
fn plain_line(line: &str) -> Option<Vec<String>> {
    let listed = split_lead(line).map_or(line, |(_, right)| right);
    let is_pure = listed.split(SEPARATORS).map(bare).all(|name| name.is_empty() || is_word(name));
    let is_marked = listed.starts_with(['`', '#']) || line.starts_with("**") && listed != line;
    let is_sentence = listed.ends_with('。');
    list(listed).filter(|names| {
        is_marked && (is_pure || listed.ends_with('`'))
            || is_pure && !is_sentence && names.len() > 1
    })
}

/// The names in the column that is headed as tags, or else in the first that reads as names.
fn table(rows: &[Vec<String>], lead: Lead) -> Vec<String> {
    let [header, rows @ ..] = rows else { return Vec::new() };
    let is_ours = |header: String| {
        header.contains("tag") && !header.contains("group") || header.contains("标签")
    };
    let column = header.iter().map(|cell| cell.to_lowercase()).position(is_ours);
    let holds_names =
        |cell: &&String| cell.contains('`') || list(cell).is_some_and(|names| names.len() > 1);
    let cells = rows.iter().filter_map(|row| match (lead, column) {
        (Lead::Label, Some(column)) => row.get(column),
        (Lead::Label, None) => row.iter().find(holds_names).or(row.first()),
        (Lead::Name, _) => row.first(),
    });
    cells.filter_map(|cell| list(cell)).flatten().collect()
}

/// The names in `a, b (note), c`, or `None` if this reads as prose.
fn list(text: &str) -> Option<Vec<String>> {
    let text = without_asides(text);
    let is_quoted = text.trim_start_matches([' ', '*']).starts_with('`');
    let parts: Vec<&str> = match is_quoted {
        true => text.split('`').skip(1).step_by(2).collect(),
        false => text.split(" #").collect(),
    };
    let names = parts.iter().flat_map(|part| part.split(SEPARATORS)).map(bare);
    let names = names.map(|name| {
        ["and ", "or "].iter().find_map(|word| name.strip_prefix(word)).map_or(name, bare)
    });
    let names: Vec<&str> = names.filter(|name| !matches!(*name, "" | "etc")).collect();
    let words = names.iter().filter(|name| is_word(name)).count();
    let is_short = names.iter().all(|name| name.split(' ').count() <= 2);
    (is_quoted || words > 0 && words * 2 >= names.len() && is_short)
        .then(|| names.into_iter().map(str::to_owned).collect())
}

fn is_word(name: &str) -> bool {
    let is_run_on = !name.is_ascii() && name.chars().filter(|c| c.len_utf8() > 2).count() > 10;
    name.contains(char::is_alphanumeric)
        && !name.contains([' ', '。', '!', '?', '<', '>'])
        && !is_run_on
}

fn bare(name: &str) -> &str {
    let name =
        name.trim_matches([' ', '\t', '`', '"', '\'', '[', ']']).trim_end_matches(['.', '。', '…']);
    let is_wildcard = name.ends_with("/*");
    let name = if is_wildcard { name } else { name.trim_matches(['*', '`', ' ']) };
    name.strip_prefix("__")
        .and_then(|name| name.strip_suffix("__"))
        .unwrap_or(name)
        .trim_start_matches('#')
}

fn without_asides(text: &str) -> String {
    let mut depth = 0_usize;
    let is_kept = |character: &char| {
        let outer = depth;
        match character {
            '(' | '（' => depth += 1,
            ')' | '）' => depth = depth.saturating_sub(1),
            _ => {}
        }
        outer == 0 && depth == 0
    };
    text.chars().filter(is_kept).collect()
}

/// Splits at the colon or dash that ends a label or starts a description. `status:open` is whole.
fn split_lead(item: &str) -> Option<(&str, &str)> {
    let (mut quoted, mut aside) = (false, false);
    let (left, right) = item.char_indices().find_map(|(at, character)| {
        let (left, right) = (&item[..at], &item[at + character.len_utf8()..]);
        quoted ^= character == '`';
        aside = matches!(character, '(' | '（') || aside && !matches!(character, ')' | '）');
        let ends_lead = match character {
            '：' | '—' | '–' => true,
            ':' => {
                right.is_empty()
                    || right.starts_with([' ', '*'])
                    || !left.starts_with(char::is_lowercase) && !left.starts_with('#')
            }
            '-' => left.ends_with(' ') && right.starts_with(' '),
            _ => false,
        };
        (ends_lead && !quoted && !aside).then_some((left, right))
    })?;
    let right = if left.matches("**").count() == 1 { right.trim_start_matches('*') } else { right };
    Some((left.trim_end(), right.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_taxonomy_is_read_however_it_is_written() {
        for written in [
            "## Tag Taxonomy\nDeclare a tag here before using it.\n\n- Places: fog, open-sea\n- Work/Crew: 港口\n\n## Next\n- a, b",
            "### tag taxonomy (v2)\n- 天气：fog，open-sea、港口\n\n新增标签前，先在此声明。",
            "## Tags\n* **Places**: `fog`, `open-sea`\n* **Crew:** `港口`\n\n```\n- Other: x, y\n```",
            "## Taxonomy\n- `fog`: low cloud, mist\n- open-sea - far from land\n- #港口",
            "## Tag Taxonomy\n- Places\n  - fog (any kind, even haar)\n  - open-sea\n- **Crew**:\n  - 港口\n- Rule: every tag must be here, first",
            "## Tag Taxonomy\n| Group | Tags |\n|---|---|\n| Places | fog, open-sea |\n| Crew | 港口 |",
            "## Tag Taxonomy\n| Tag | Meaning |\n|:--|---|\n| `fog` | mist, haar |\n| open-sea | x |\n| 港口 | y |",
            "## Tag Taxonomy\nUse `lowercase` tags, please.\n### Places\nfog, open-sea\n\n**Crew:** 港口",
            "# Tags and rules\n- no, never\n## Tag Rules\n- short, plain\n## Tag Taxonomy\n1. Places: fog,\n   open-sea, and 港口.",
        ] {
            assert_eq!(
                Schema::parse(&Page::new(written)).tags,
                ["fog", "open-sea", "港口"],
                "{written}"
            );
        }
    }

    #[test]
    fn a_very_long_line_is_read_in_one_pass() {
        let prose = "word ".repeat(100_000);
        let schema = Schema::parse(&Page::new(&format!("## Tags\n{prose}\n- fog, storm")));
        assert_eq!(schema.tags, ["fog", "storm"]);
    }

    #[test]
    fn types_come_from_a_choice_or_a_section() {
        for written in [
            "## Frontmatter\n```yaml\ntype: place | ship\n```",
            "- `type`: one of `place`, `ship`",
            "## Page Types\n- **Place**: towns, ports\n- `ship` — a vessel",
            "## Types\n| Type | Holds |\n|---|---|\n| place | towns, ports |\n| ship | x |",
        ] {
            assert_eq!(Schema::parse(&Page::new(written)).types, ["place", "ship"], "{written}");
        }
        assert_eq!(Schema::parse(&Page::new("```\ntype: entity\n```")), Schema::default());
    }
}
