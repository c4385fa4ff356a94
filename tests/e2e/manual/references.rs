//! The pages, commands and arguments that the manual names are the real ones.

use std::collections::{BTreeMap, BTreeSet};

use pulldown_cmark::{Event, Tag};
use serde_json::{Value, json};

use super::{Page, helps, pages, top};
use crate::common::{Client, Era, Sandbox, text};

fn links(page: &Page) -> Vec<String> {
    let target = |event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            Some(dest_url.into_string())
        }
        _ => None,
    };
    page.events().into_iter().filter_map(target).filter(|link| !link.contains("://")).collect()
}

fn has_anchor(page: &Page, anchor: &str) -> bool {
    let is_kept = |character: &char| character.is_alphanumeric() || " -_".contains(*character);
    page.text.lines().filter(|line| line.starts_with('#')).any(|heading| {
        let words: String = heading.to_lowercase().chars().filter(is_kept).collect();
        words.trim().replace(' ', "-") == anchor
    })
}

#[test]
fn every_link_leads_somewhere() {
    for page in pages() {
        for link in links(&page) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target =
                if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            // A packaged crate has no benchmark.
            let exists =
                target.exists() || file.contains("benches/") && !top().join("benches").exists();
            assert!(exists, "{link} in {}", page.path.display());
            let is_found = anchor.is_empty() || has_anchor(&Page::read(target), anchor);
            assert!(is_found, "{link} in {}", page.path.display());
        }
    }
}

#[test]
fn both_readmes_list_every_page_and_give_the_same_figures() {
    let readmes = ["README.md", "README.zh-CN.md"].map(Page::read);
    for page in pages().iter().filter(|page| page.path.starts_with(top().join("docs"))) {
        let link = format!("docs/{}", page.path.file_name().unwrap().display());
        assert!(readmes.iter().all(|readme| links(readme).contains(&link)), "{link}");
    }
    let figures = |readme: &Page, from: &str, to: &str| {
        let part = readme.text.split_once(from).unwrap().1.split_once(to).unwrap().0;
        let numbers = part.split(|character: char| !character.is_ascii_digit() && character != '.');
        let numbers = numbers.map(|number| number.trim_matches('.').to_owned());
        numbers.collect::<BTreeSet<_>>()
    };
    assert_eq!(
        figures(&readmes[0], "## Speed", "## Documentation"),
        figures(&readmes[1], "## 速度", "## 文档")
    );
}

#[test]
fn every_command_is_listed_with_options_that_it_has() {
    let page = Page::read("docs/command-line.md");
    let usages = page.events().into_iter().filter_map(|event| match event {
        Event::Code(usage) if usage.starts_with("inkdex ") => Some(usage),
        _ => None,
    });
    let usages: Vec<_> = usages.collect();
    for (command, help) in helps("inkdex").iter().filter(|(name, _)| name.split(' ').count() == 2) {
        let own: Vec<_> = usages.iter().filter(|usage| usage.starts_with(command)).collect();
        assert!(!own.is_empty(), "{command}");
        let words = own.iter().flat_map(|usage| usage.split([' ', '[', ']']));
        for option in words.filter(|word| word.starts_with('-')) {
            assert!(help.contains(option), "{command} has no {option}");
        }
    }
}

fn input_schemas(arguments: &[&str]) -> Vec<(String, Value)> {
    let sandbox = Sandbox::new();
    let client = Client::start(sandbox.command(arguments), Era::Modern);
    assert!(!client.tools.is_empty());
    client
        .tools
        .iter()
        .map(|tool| (text(&tool["name"]).into(), tool["inputSchema"].clone()))
        .collect()
}

fn is_required(schema: &Value, argument: &str) -> bool {
    schema["required"].as_array().is_some_and(|required| required.contains(&json!(argument)))
}

#[test]
fn the_writing_tools_tables_agree_with_their_schemas() {
    let page = Page::read("docs/tools.md");
    for (tool, schema) in input_schemas(&["serve", "."]) {
        let section = page.text.split_once(&format!("## `{tool}`")).unwrap().1;
        let rows = section.lines().skip_while(|line| !line.starts_with("| Argument")).skip(2);
        let mut listed = BTreeSet::new();
        for row in rows.take_while(|line| line.starts_with('|')) {
            let cells: Vec<_> = row.split('|').map(str::trim).collect();
            for argument in cells[1].split(", ").map(|name| name.trim_matches('`')) {
                listed.insert(argument);
                let is_said_required = cells[2].to_lowercase().starts_with("required");
                assert_eq!(is_said_required, is_required(&schema, argument), "{tool}: {row}");
                if let Some(default) = schema["properties"][argument].get("default") {
                    let said = cells[2].replace(['`', ','], "").replace("empty", "");
                    let default = default.to_string();
                    assert_eq!(said, default.trim_matches(['"', '[', ']']), "{tool}: {row}");
                }
            }
        }
        let real = schema["properties"].as_object().unwrap().keys().map(String::as_str);
        assert_eq!(listed, real.filter(|name| *name != "diagnosticRunRef").collect(), "{tool}");
    }
}

#[test]
fn the_wiki_tools_signatures_agree_with_their_schemas() {
    let page = Page::read("docs/wiki.md");
    let signatures = page.text.lines().filter_map(|row| {
        row.strip_prefix("| `")?.split_once('`')?.0.strip_suffix(')')?.split_once('(')
    });
    let mut signatures: BTreeMap<_, _> = signatures.collect();
    for (tool, schema) in input_schemas(&["serve", "--wiki", "."]) {
        let signature = signatures.remove(tool.as_str()).expect(&tool);
        for argument in signature.split(", ").filter(|argument| !argument.is_empty()) {
            let name = argument.split(['?', '=']).next().unwrap();
            let property = schema["properties"].get(name).expect(argument);
            assert_eq!(name == argument, is_required(&schema, name), "{tool}: {argument}");
            if let Some((_, default)) = argument.split_once('=') {
                assert_eq!(property["default"].to_string(), default, "{tool}: {argument}");
            }
        }
    }
    assert!(signatures.is_empty(), "{signatures:?}");
}

#[test]
fn the_table_of_codes_is_that_of_the_program() {
    use strum::{EnumMessage, IntoEnumIterator};

    let row = |code: inkdex_library::Code| {
        format!("| `{code}` | {} |\n", code.get_documentation().unwrap().replace('\n', " "))
    };
    let table: String = inkdex_library::Code::iter().map(row).collect();
    let page = Page::read("docs/codes.md").text;
    assert!(page.ends_with(&format!("|---|---|\n{table}")), "the table should be:\n{table}");
}
