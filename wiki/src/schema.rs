//! Reads the tags and types that a `SCHEMA.md` declares.
//!
//! People and models write these files freely, as lists, tables and labelled lines among prose.
//! What is taken for a name is therefore told by its shape: backticked, or one word in a list.

use inkdex_text::paths::slug;

use crate::Page;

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
        let mut tags = names_under(page, &is_taxonomy, Lead::Label);
        if tags.is_empty() {
            tags = names_under(page, &is_tags, Lead::Label);
        }
        let is_note_types = |title: &str| {
            is_types(title)
                && !is_about(title, &["tag", "tags", "link", "relation", "source", "file"])
        };
        let types = page.text[page.body()].lines().find_map(type_choices);
        let types = types.unwrap_or_else(|| names_under(page, &is_note_types, Lead::Name));
        Self { tags, types: types.iter().map(|name| name.to_lowercase()).collect() }
    }
}

/// Reads `type: a | b | c`, as in a sample of front matter, or `type: one of a, b`.
fn type_choices(line: &str) -> Option<Vec<String>> {
    let (key, choices) = split_lead(bullet(line).unwrap_or(line))?;
    let choices = choices.rsplit(" # ").next()?;
    let choices = choices.rsplit("one of").next()?.trim_matches([' ', ':', '<', '>', '[', ']']);
    let is_list =
        bare(key) == "type" || bare(key).eq_ignore_ascii_case("types") && line.contains('|');
    list(choices).filter(|names| is_list && names.len() > 1)
}

fn names_under(page: &Page, is_wanted: &dyn Fn(&str) -> bool, lead: Lead) -> Vec<String> {
    let sections = page.sections();
    let mut wanted: Vec<_> = sections.iter().filter(|section| is_wanted(section.title)).collect();
    // The file's own title may mention tags too.
    if wanted.iter().any(|section| section.level > 1) {
        wanted.retain(|section| section.level > 1);
    }
    let headings = page.markdown.headings.iter().map(|heading| &heading.range);
    let mut skipped: Vec<_> = headings.chain(&page.markdown.fences).collect();
    skipped.sort_by_key(|range| range.start);
    let mut names = Vec::new();
    for section in wanted {
        let mut at = section.content_start;
        let lines = page.text[at..section.whole.end].split_inclusive('\n').map(|line| {
            let next = skipped.get(skipped.partition_point(|range| range.end <= at));
            let is_skipped = next.is_some_and(|range| range.start <= at);
            at += line.len();
            if is_skipped { "" } else { line.trim_end() }
        });
        read_lines(&lines.collect::<Vec<_>>(), lead, &mut names);
    }
    let mut seen = std::collections::HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    names
}

fn read_lines(lines: &[&str], lead: Lead, names: &mut Vec<String>) {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (mut column, mut known) = (None, names.len());
    for (number, line) in lines.iter().enumerate() {
        let has_named = std::mem::replace(&mut known, names.len()) < names.len();
        let next = lines.get(number + 1).copied().unwrap_or_default();
        if is_rule(next) && line.contains('|') {
            let mut headers = cells(line).map(str::to_lowercase);
            let is_ours = |header: String| {
                header.contains("tag") && !header.contains("group") || header.contains("标签")
            };
            column = Some(headers.position(is_ours).filter(|_| lead == Lead::Label));
        } else if let Some(column) = column.filter(|_| line.contains('|')) {
            names.extend(table_row(line, column, lead).into_iter().flatten());
        } else if let Some(item) = bullet(line) {
            column = None;
            let heads_a_group = bullet(next).is_some() && indent(next) > indent(line);
            names.extend(list_item(item, lead, heads_a_group).into_iter().flatten());
        } else {
            column = None;
            let continues = has_named && lines[number - 1].ends_with(SEPARATORS);
            names.extend(plain_line(line.trim(), continues).into_iter().flatten());
        }
    }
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
fn plain_line(line: &str, continues: bool) -> Option<Vec<String>> {
    let listed = split_lead(line).map_or(line, |(_, right)| right);
    let is_pure = listed.split(SEPARATORS).map(bare).all(|name| name.is_empty() || is_word(name));
    let is_marked = listed.starts_with(['`', '#']) || line.starts_with("**") && listed != line;
    let is_sentence = listed.ends_with('。');
    list(listed).filter(|names| {
        continues
            || is_marked && (is_pure || listed.ends_with('`'))
            || is_pure && !is_sentence && names.len() > 1
    })
}

fn table_row(row: &str, column: Option<usize>, lead: Lead) -> Option<Vec<String>> {
    if is_rule(row) {
        return None;
    }
    let holds_names =
        |cell: &&str| cell.contains('`') || list(cell).is_some_and(|names| names.len() > 1);
    let cell = match column {
        Some(column) => cells(row).nth(column),
        None => cells(row).find(holds_names).filter(|_| lead == Lead::Label).or(cells(row).next()),
    };
    list(cell?)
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

fn bullet(line: &str) -> Option<&str> {
    let (mark, item) = line.trim_start().split_once(' ')?;
    let is_numbered =
        mark.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u16>().is_ok());
    (matches!(mark, "-" | "*" | "+") || is_numbered).then(|| item.trim())
}

fn cells(row: &str) -> impl Iterator<Item = &str> {
    row.trim().trim_start_matches('|').split('|').map(str::trim)
}

fn is_rule(row: &str) -> bool {
    row.contains('-') && row.contains('|') && row.chars().all(|c| "|-: ".contains(c))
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
