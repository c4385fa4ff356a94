//! A vault's page: what is wrong and where, how well it keeps its rules, and how its notes are linked.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use inkdex_library::wiki::{Address, Findings, Graph, Problem, Rule, VaultView, WikiError, Window};
use maud::{Markup, html};

use super::network::{self, Node, Tie};
use super::page::{Page, bar, grouped};

/// The most rows of a list of counts, and the most problems that are listed under one rule.
const MOST_ROWS: usize = 1_000;
const MOST_PROBLEMS: usize = 5_000;
const MOST_NODES: usize = 48;
const MOST_TIES: usize = 220;

/// A name, its count if it has one, and a remark.
type Row = (String, Option<usize>, String);

/// `findings` are those of every note that has any.
pub fn render(view: &VaultView, findings: &[Findings], title: &str) -> Result<String, WikiError> {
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
        div.columns { @for (heading, rows) in lists { div { h3 { (heading) } (list(&page, rows)) } } }
    };
    problems(&mut page, findings);
    page.section("Counts", "统计", body);
    links(&mut page, view.graph);
    let figures = [
        (
            grouped(findings.iter().map(|it| it.problems.len()).sum::<usize>()),
            page.say("problems", "问题"),
        ),
        (format!("{}%", health.compliance), page.say("compliant", "合规")),
        (grouped(health.notes), page.say("notes", "笔记")),
        (grouped(health.links), page.say("links", "链接")),
        (grouped(stubs.len()), page.say("stubs", "待建")),
        (grouped(orphans.len()), page.say("orphans", "无入链")),
    ];
    Ok(page.finish(title, &figures, &[]))
}

fn heading(page: &Page, rule: Rule) -> &'static str {
    let (english, chinese) = match rule {
        Rule::Frontmatter => ("Front matter", "前置元数据"),
        Rule::Required => ("Missing fields", "缺少字段"),
        Rule::Type => ("Wrong types", "类型有误"),
        Rule::Tag => ("Wrong tags", "标签有误"),
        Rule::Date => ("Dates", "日期"),
        Rule::H1 => ("Top headings", "一级标题"),
        Rule::Wikilink => ("Too few links", "链接过少"),
        Rule::Length => ("Long notes", "笔记过长"),
        Rule::Anchor => ("Dead anchors", "失效锚点"),
        Rule::Link => ("Dead links", "失效链接"),
        Rule::Attachment => ("Missing attachments", "缺失附件"),
    };
    page.say(english, chinese)
}

/// Each problem with its note, line and fix, under its rule.
fn problems(page: &mut Page, findings: &[Findings]) {
    let mut by_rule: BTreeMap<Rule, Vec<(&str, &Problem)>> = BTreeMap::new();
    for Findings { path, problems, .. } in findings {
        for problem in problems {
            by_rule
                .entry(problem.rule)
                .or_default()
                .push((path.as_deref().unwrap_or_default(), problem));
        }
    }
    let list = |rows: &[(&str, &Problem)]| {
        html! { ul.problems { @for (path, problem) in rows { li {
            cite { (path) ":" (problem.line) }
            div { (problem.message) small { (problem.fix) } }
        } } } }
    };
    let body = html! {
        @if by_rule.is_empty() { p { (page.say("None.", "无。")) } }
        @for (&rule, rows) in &by_rule {
            @let shown = &rows[..rows.len().min(MOST_PROBLEMS)];
            h3 { (heading(page, rule)) " " small { (rule) " · " (grouped(rows.len())) } }
            @if shown.len() < rows.len() { p { (page.first_of(shown.len(), rows.len())) } }
            (page.folded(shown, list))
        }
    };
    page.section("Problems", "问题", body);
}

fn list(page: &Page, mut rows: Vec<Row>) -> Markup {
    rows.sort_by_key(|(_, count, _)| Reverse(*count));
    let most = rows.first().and_then(|row| row.1).unwrap_or(0);
    let table = |rows: &[Row]| {
        html! { table.counts { @for (name, count, remark) in rows { tr {
            td { (name) " " small { (remark) } }
            @if let Some(count) = count { td { (grouped(count)) } td { (bar(*count, most)) } }
        } } } }
    };
    let shown = &rows[..rows.len().min(MOST_ROWS)];
    html! {
        @if shown.len() < rows.len() { p { (page.first_of(shown.len(), rows.len())) } }
        (page.folded(shown, table))
    }
}

/// The notes that most others link to, and the links among them.
fn links(page: &mut Page, graph: &Graph) {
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
        return;
    }

    let node = |&note: &usize| {
        let ((path, node), count) = (notes[note], wanted[note]);
        let about =
            page.say(format!("{count} notes link here."), format!("{count} 篇笔记链接至此。"));
        let panel = page.panel(&node.title, html! { blockquote { (about) } cite { (path) } });
        Node { label: node.title.clone(), weight: count, panel }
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
        let panel =
            page.panel(&label, html! { br; cite { (notes[hubs[between[0]]].0) ":" (line) } });
        Tie { between, weight, label, panel }
    };
    let all = among.len();
    let ties: Vec<Tie> = among.into_iter().take(MOST_TIES).map(tie).collect();
    let (shown, count) = (nodes.len(), grouped(notes.len()));
    let body = html! {
        p {
            (page.say(
                format!("The links among the {shown} most linked notes of {count}, the most repeated first. Each leads to its place."),
                format!("共 {count} 篇笔记，仅显示被链接最多的 {shown} 篇之间的链接，按次数排列。点击可查看出处。"),
            ))
            (page.first_of(ties.len(), all))
        }
        (network::draw(page, &nodes, &ties, " → "))
    };
    page.section("Links", "链接图", body);
}
