//! A vault's page: how well it keeps its rules, and how its notes are linked.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use inkdex_library::wiki::{Address, Graph, VaultView, WikiError, Window};
use maud::{Markup, html};

use super::network::{self, Node, Tie};
use super::page::{Page, grouped};

const ROWS_SHOWN: usize = 12;
/// The rest of a list, up to this many rows, is folded away.
const MOST_ROWS: usize = 1_000;
const MOST_NODES: usize = 48;
const MOST_TIES: usize = 220;

/// A name, its count if it has one, and a remark.
type Row = (String, Option<usize>, String);

pub fn render(view: &VaultView, title: &str) -> Result<String, WikiError> {
    let rules = view.wiki.rules()?;
    let health = view.health(&rules, Window::ALL)?;
    let (stubs, orphans) = (view.stubs(), view.orphans(&rules));
    let mut page = Page::new(view.graph.in_order().map(|(_, node)| node.title.as_str()));
    let counts = |counts: &BTreeMap<String, usize>| {
        counts.iter().map(|(name, &count)| (name.clone(), Some(count), String::new())).collect()
    };
    let remark = |english: &str, chinese: &str, names: &[String]| match names.first() {
        Some(name) => format!("{} {name}", page.say(english, chinese)),
        None => String::new(),
    };
    let lists: [(&str, Vec<Row>); 6] = [
        (
            page.say("Notes that break each rule", "违反各规则的笔记"),
            health
                .by_rule
                .iter()
                .map(|(rule, &count)| (rule.to_string(), Some(count), String::new()))
                .collect(),
        ),
        (
            page.say("Tags outside the taxonomy", "分类之外的标签"),
            health
                .tag_drift
                .iter()
                .map(|tag| {
                    (tag.tag.clone(), Some(tag.count), remark("nearest:", "最接近：", &tag.nearest))
                })
                .collect(),
        ),
        (page.say("Types", "类型"), counts(&health.by_type)),
        (page.say("Authors", "作者"), counts(&health.authors)),
        (
            page.say("Stubs: links to notes that do not exist", "待建笔记"),
            stubs
                .iter()
                .map(|stub| {
                    (stub.target.clone(), Some(stub.count), remark("in", "见于", &stub.from))
                })
                .collect(),
        ),
        (
            page.say("Orphans: notes with no link in", "无入链的笔记"),
            orphans.iter().map(|&path| (path.to_owned(), None, String::new())).collect(),
        ),
    ];
    let body = html! {
        div.columns { @for (heading, rows) in lists { section { h2 { (heading) } (list(&page, rows)) } } }
        (links(&mut page, view.graph))
    };
    let figures = [
        (format!("{}%", health.compliance), page.say("compliant", "合规")),
        (grouped(health.notes), page.say("notes", "笔记")),
        (grouped(health.links), page.say("links", "链接")),
        (grouped(stubs.len()), page.say("stubs", "待建")),
        (grouped(orphans.len()), page.say("orphans", "无入链")),
    ];
    Ok(page.finish(title, &figures, body))
}

fn list(page: &Page, mut rows: Vec<Row>) -> Markup {
    rows.sort_by_key(|(_, count, _)| Reverse(*count));
    let most = rows.first().and_then(|row| row.1).unwrap_or(0).max(1);
    let table = |rows: &[Row]| {
        html! {
            table { @for (name, count, remark) in rows { tr {
                td { (name) " " span.soft { (remark) } }
                @if let Some(count) = count {
                    td.count { (grouped(count)) }
                    td.bar { div style=(format!("width:{}%", 100 * count / most)) {} }
                }
            } } }
        }
    };
    let (first, rest) = rows[..rows.len().min(MOST_ROWS)].split_at(rows.len().min(ROWS_SHOWN));
    let (more, all) = (grouped(rest.len()), grouped(rows.len()));
    html! {
        @if rows.is_empty() { p { (page.say("None.", "无。")) } } @else { (table(first)) }
        @if !rest.is_empty() {
            details { summary.soft { (page.say(format!("{more} more, of {all} in all"), format!("另 {more} 条，共 {all} 条"))) } (table(rest)) }
        }
    }
}

/// The notes that most others link to, and the links among them.
fn links(page: &mut Page, graph: &Graph) -> Markup {
    let (notes, resolver): (Vec<_>, _) = (graph.in_order().collect(), graph.resolver());
    let numbers: HashMap<&str, usize> =
        notes.iter().zip(0..).map(|(&(path, _), number)| (path, number)).collect();
    // By source and target: how many links, and the line of the first.
    let mut pairs: BTreeMap<[usize; 2], (u64, u32)> = BTreeMap::new();
    for (source, &(path, node)) in notes.iter().enumerate() {
        for link in &node.note.links {
            let found = resolver.resolve(path, Address::of(link, resolver.dialect()));
            if let Some(&target) = found
                .and_then(|found| numbers.get(&*found.path))
                .filter(|&&target| target != source)
            {
                pairs.entry([source, target]).or_insert((0, link.line)).0 += 1;
            }
        }
    }
    let mut wanted = vec![0; notes.len()];
    pairs.keys().for_each(|&[_, target]| wanted[target] += 1);
    let mut hubs: Vec<usize> = (0..notes.len()).filter(|&note| wanted[note] > 0).collect();
    hubs.sort_by_key(|&note| Reverse(wanted[note]));
    hubs.truncate(MOST_NODES);
    if hubs.is_empty() {
        return html! {};
    }

    let node = |&note: &usize| {
        let ((path, node), count) = (notes[note], wanted[note]);
        let about =
            page.say(format!("{count} notes link here."), format!("{count} 篇笔记链接至此。"));
        let href = page.panel(&node.title, html! { blockquote { (about) } cite { (path) } });
        Node { label: node.title.clone(), weight: count, href }
    };
    let nodes: Vec<Node> = hubs.iter().map(node).collect();
    let seat = |note| hubs.iter().position(|&hub| hub == note);
    let mut among: Vec<_> = pairs
        .iter()
        .filter_map(|(&[source, target], &found)| Some(([seat(source)?, seat(target)?], found)))
        .collect();
    among.sort_by_key(|&(_, (count, _))| Reverse(count));
    let tie = |(between, (weight, line)): ([usize; 2], (u64, u32))| {
        let label = format!("{} → {} ({weight})", nodes[between[0]].label, nodes[between[1]].label);
        let href =
            page.panel(&label, html! { br; cite { (notes[hubs[between[0]]].0) ":" (line) } });
        Tie { between, weight, label, href }
    };
    let ties: Vec<Tie> = among.into_iter().take(MOST_TIES).map(tie).collect();
    let count = nodes.len();
    html! {
        h2 { (page.say("Links", "链接图")) }
        p { (page.say(format!("The {count} most linked notes and the strongest links among them. Click one for its place."), format!("被链接最多的 {count} 篇笔记及其间的主要链接。点击可查看出处。"))) }
        (network::draw(&nodes, &ties))
    }
}
