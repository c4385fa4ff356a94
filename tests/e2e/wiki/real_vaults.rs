//! Four real vaults, from the folder that `INKDEX_DATA` names. Each check works on a copy.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use inkdex_library::query::Tokenizer;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag};
use serde_json::json;

use super::serve;
use crate::common::{Client, Sandbox, copy, pluck, text};

const VAULTS: [&str; 4] = ["vault-foam", "vault-kepano", "vault-dendron", "vault-hongloumeng"];

type Notes = BTreeMap<String, String>;
/// From a note, to a note.
type Edges = BTreeSet<(String, String)>;

fn open(vault: &str) -> (Sandbox, Client, Notes) {
    let sandbox = Sandbox::new();
    copy(&Path::new(&std::env::var("INKDEX_DATA").unwrap()).join(vault), &sandbox.root);
    let (client, notes) = (serve(&sandbox, &["--wait", "100"]), notes(&sandbox));
    (sandbox, client, notes)
}

fn notes(sandbox: &Sandbox) -> Notes {
    let (mut notes, mut folders) = (Notes::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(sandbox.root.join(&folder)).unwrap().map(Result::unwrap) {
            let path = folder.join(entry.file_name()).to_string_lossy().replace('\\', "/");
            if entry.path().is_dir() {
                folders.push(path.into());
            } else if path.ends_with(".md") {
                notes.insert(path.clone(), sandbox.read(&path));
            }
        }
    }
    notes
}

fn front_and_body(note: &str) -> (&str, &str) {
    let split = note.strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
    split.unwrap_or(("", note))
}

fn edges<'a>(client: &mut Client, paths: impl IntoIterator<Item = &'a String>) -> Edges {
    let mut edges = Edges::new();
    for path in paths {
        let links = client.all("backlinks", json!({"path": path, "limit": 500}), "backlinks");
        edges.extend(links.iter().map(|link| (text(&link["path"]).to_owned(), path.clone())));
    }
    edges
}

fn bracketed(text: &str) -> impl Iterator<Item = &str> {
    text.split("[[").skip(1).filter_map(|rest| rest.split("]]").next())
}

/// What a CommonMark parser takes for links, with those in front matter, and if `indented`, those
/// in paragraphs that it takes for code because they are indented.
fn written_targets(note: &str, is_dendron: bool, indented: bool) -> Vec<String> {
    let (front, body) = front_and_body(note);
    let mut wikilinks: Vec<&str> = bracketed(front).collect();
    let parser = Parser::new_ext(body, Options::ENABLE_WIKILINKS).into_offset_iter();
    let mut targets: Vec<String> =
        parser.reference_definitions().iter().map(|(_, link)| link.dest.to_string()).collect();
    for (event, range) in parser {
        if indented && event == Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) {
            wikilinks.extend(bracketed(&body[range.clone()]));
        }
        if let Event::Start(
            Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
        ) = event
        {
            match link_type {
                LinkType::WikiLink { .. } => {
                    wikilinks.push(body[range].trim_matches(['!', '[', ']']))
                }
                _ => targets.push(dest_url.replace("%20", " ")),
            }
        }
    }
    let sources = front.split_once("\nsources:").map_or("", |(_, rest)| rest);
    let sources = sources.split(['"', '\n']).map(|item| item.trim_start_matches([' ', '-']));
    targets.extend(sources.filter(|item| item.ends_with(".md")).map(str::to_owned));
    targets.retain(|target| !target.contains(':'));
    for link in wikilinks {
        let side = link
            .split_once('|')
            .map_or(link, |(left, right)| if is_dendron { right } else { left })
            .trim();
        targets.push(
            side.strip_prefix("dendron://")
                .and_then(|rest| rest.split_once('/'))
                .map_or(side, |(_, name)| name)
                .into(),
        );
    }
    targets
        .iter()
        .map(|target| {
            target.split('#').next().unwrap().trim_end_matches('\\').trim().to_lowercase()
        })
        .collect()
}

/// The plainest reading of a target: a path from the note's folder or the root, or else a path
/// that ends in it or that it ends in.
fn naive_edges(notes: &Notes, is_dendron: bool, indented: bool) -> Edges {
    let keys: Vec<(String, &String)> =
        notes.keys().map(|path| (format!("/{}", path.to_lowercase()), path)).collect();
    let mut edges = Edges::new();
    for (source, note) in notes {
        for target in
            written_targets(note, is_dendron, indented).into_iter().collect::<BTreeSet<_>>()
        {
            let target = format!("/{}.md", target.trim_start_matches('/').trim_end_matches(".md"));
            let mut beside: Vec<&str> = source.split('/').collect();
            beside.pop();
            for name in target.split('/').filter(|name| !matches!(*name, "" | ".")) {
                if name == ".." { _ = beside.pop() } else { beside.push(name) }
            }
            let beside = format!("/{}", beside.join("/").to_lowercase());
            let fitting = keys.iter().filter(|(key, _)| {
                *key == beside || key.ends_with(&target) || target.ends_with(key)
            });
            let best = fitting.min_by_key(|(key, _)| {
                (*key != beside, !key.ends_with(&target), key.len().abs_diff(target.len()))
            });
            edges.extend(
                best.filter(|(_, path)| *path != source)
                    .map(|(_, path)| (source.clone(), (*path).clone())),
            );
        }
    }
    edges
}

#[test]
#[ignore = "needs INKDEX_DATA"]
fn every_note_is_indexed_and_links_agree_with_an_independent_count() {
    for vault in VAULTS {
        let (_sandbox, mut client, notes) = open(vault);
        let listed = client.all("list_notes", json!({"limit": 500}), "notes");
        assert!(
            listed
                .iter()
                .map(|note| text(&note["path"]))
                .collect::<BTreeSet<_>>()
                .into_iter()
                .eq(notes.keys())
        );
        let ours = edges(&mut client, notes.keys());
        let [strict, naive] =
            [false, true].map(|indented| naive_edges(&notes, vault == "vault-dendron", indented));
        println!(
            "{vault}: {} notes, {} linked pairs, {} by CommonMark",
            notes.len(),
            ours.len(),
            strict.len()
        );
        let differences: Vec<_> = ours.symmetric_difference(&naive).take(20).collect();
        assert!(differences.is_empty(), "{vault}: {differences:?}");
    }
}

#[test]
#[ignore = "needs INKDEX_DATA"]
fn adding_a_tag_changes_only_the_tags_and_updated_lines() {
    let other_lines = |note: &str| {
        let (front, body) = front_and_body(note);
        let mut in_tags = false;
        let kept = front.split('\n').filter(|line| {
            in_tags = line.starts_with("tags:") || in_tags && line.trim_start().starts_with('-');
            !in_tags && !line.starts_with("updated:") && !line.is_empty()
        });
        (kept.collect::<Vec<_>>().join("\n"), body.strip_prefix('\n').unwrap_or(body).to_owned())
    };
    for vault in VAULTS {
        let (sandbox, mut client, before) = open(vault);
        let mut refused = Vec::new();
        for (path, old) in &before {
            let reply = client.call("update_note", json!({"path": path, "add_tags": ["added"]}));
            let new = sandbox.read(path);
            if reply["isError"] == true {
                assert_eq!(new, *old);
                assert_eq!(reply["structuredContent"]["error"]["code"], "READ_ONLY");
                refused.push(path);
            } else if old.starts_with("---") {
                assert_eq!(other_lines(&new), other_lines(old), "{path}");
            } else {
                assert_eq!(new, format!("---\ntags: [added]\n---\n{old}"));
            }
        }
        let tagged = client.data("list_notes", json!({"tag": "added"}));
        assert_eq!(tagged["total"], before.len() - refused.len());
        assert!(refused.iter().all(|path| *path == "SCHEMA.md"), "{refused:?}");
    }
}

#[test]
#[ignore = "needs INKDEX_DATA"]
fn format_keeps_the_prose_and_settles_in_one_run() {
    // A mended link shows the same words, on one side of its pipe or the other.
    let is_same = |old: &str, new: &str| {
        let [old, new] = [old, new]
            .map(|line| line.split("[[").flat_map(|part| part.split("]]")).collect::<Vec<_>>());
        let shares_a_side = |old: &str, new: &str| {
            old.split('|')
                .any(|side| new.split('|').any(|other| other.trim_end_matches('\\') == side))
        };
        old.len() == new.len()
            && old
                .iter()
                .zip(new)
                .enumerate()
                .all(|(at, (old, new))| *old == new || at % 2 == 1 && shares_a_side(old, new))
    };
    for vault in VAULTS {
        let (sandbox, mut client, before) = open(vault);
        let linked = edges(&mut client, before.keys());
        let changed = client.data("format_vault", json!({"dry_run": false}))["changed"].take();
        let after = notes(&sandbox);
        assert_eq!(changed, before.iter().filter(|(path, old)| after[*path] != **old).count());
        for (path, old) in &before {
            let [old, new] =
                [old, &after[path]].map(|note| front_and_body(note).1.trim_start_matches('\n'));
            let added_title = new.strip_prefix("# ").filter(|_| !old.starts_with("# "));
            let new = added_title
                .map_or(new, |rest| rest.split_once('\n').unwrap().1.trim_start_matches('\n'));
            assert_eq!(old.lines().count(), new.lines().count(), "{path}");
            old.lines()
                .zip(new.lines())
                .for_each(|(old, new)| assert!(is_same(old, new), "{path}: {old}\n{new}"));
        }
        assert!(edges(&mut client, before.keys()).is_superset(&linked));
        assert_eq!(client.data("format_vault", json!({"dry_run": false}))["changed"], 0);
        assert!(notes(&sandbox) == after);
        println!("{vault}: {changed} of {} notes formatted", before.len());
    }
}

#[test]
#[ignore = "needs INKDEX_DATA"]
fn moving_a_note_away_and_back_leaves_every_link_as_it_was() {
    for vault in VAULTS {
        let (sandbox, mut client, before) = open(vault);
        // SCHEMA.md has links too, and by default keeps them as they are.
        sandbox.write("inkdex.toml", "[wiki]\nread_only = []\n");
        let (linked, health) =
            (edges(&mut client, before.keys()), client.data("health", json!({})));
        let mut paths: Vec<&String> = before.keys().collect();
        paths.sort_by_cached_key(|path| {
            std::cmp::Reverse(linked.iter().filter(|(_, to)| to == *path).count())
        });
        let away = "moved/far away (2).md".to_owned();
        let mut rewritten = 0;
        for path in paths[..3].iter().chain(paths[3..].iter().step_by(paths.len() / 7)) {
            rewritten +=
                client.data("move_note", json!({"path": path, "to": away}))["linksRewritten"]
                    .as_u64()
                    .unwrap();
            let sources = linked
                .iter()
                .filter(|(_, to)| to == *path)
                .map(|(from, _)| (from.clone(), away.clone()));
            assert_eq!(edges(&mut client, [&away]), sources.collect(), "{path}");
            // A template's dead links count only while it is out of its folder.
            let lint = client.data("lint_note", json!({"path": away}));
            let rules = pluck(&lint["problems"], "/rule").into_iter();
            let own =
                rules.filter(|&rule| rule == "link" && path.starts_with("Templates/")).count();
            assert_eq!(
                client.data("health", json!({}))["deadLinks"],
                health["deadLinks"].as_u64().unwrap() + own as u64,
                "{path}"
            );
            client.data("move_note", json!({"path": away, "to": path}));
        }
        assert!(edges(&mut client, before.keys()) == linked);
        assert_eq!(client.data("health", json!({})), health);
        let after = notes(&sandbox);
        let respelt = before.iter().filter(|(path, old)| after[*path] != **old).count();
        println!(
            "{vault}: {rewritten} links rewritten; {respelt} notes spell a link differently afterwards"
        );
    }
}

#[test]
#[ignore = "needs INKDEX_DATA"]
fn a_default_search_for_any_title_fits_400_tokens() {
    for vault in VAULTS {
        let (_sandbox, mut client, notes) = open(vault);
        let listed = client.all("list_notes", json!({"limit": 500}), "notes");
        let (mut most, mut cut) = (0, 0);
        for note in listed.iter().step_by(notes.len() / 80) {
            let reply = client.call("search", json!({"query": note["title"]}));
            let shown = text(&reply["content"][0]["text"]);
            most = most.max(Tokenizer::O200k.count(shown));
            assert!(most <= 400, "{shown}");
            cut += usize::from(shown.contains("BUDGET_REACHED"));
        }
        println!("{vault}: at most {most} tokens; {cut} replies had room for fewer than five hits");
        assert!(cut <= 8, "{vault}");
    }
}
