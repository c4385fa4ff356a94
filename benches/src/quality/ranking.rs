//! nDCG@10 of `search`, with passages rolled up to their documents.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::judged::Judged;
use crate::client::Client;
use crate::lab::Lab;
use crate::report::Table;

const DEPTH: usize = 10;
/// The scores do not depend on the machine, so one that falls below its target is an error.
const TARGETS: [(&str, f64); 4] =
    [("scifact", 0.70), ("fairytaleqa", 0.83), ("huimu", 0.76), ("cmrc2018", 0.985)];

pub fn table(lab: &Lab, data: &Path) -> Result<Table> {
    let mut table =
        Table::new("Ranking, nDCG@10", &["Set", "Queries", "Tuning half", "Held-out half", "All"]);
    for folder in crate::lab::files(data)?
        .iter()
        .filter(|file| file.ends_with("qrels.tsv"))
        .filter_map(|file| file.parent())
    {
        let scores = score_queries(lab, &Judged::load(folder)?)?;
        let means = [(0, 2), (1, 2), (0, 1)].map(|(first, step)| {
            let some = scores.iter().skip(first).step_by(step);
            some.clone().sum::<f64>() / some.len() as f64
        });
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if let Some((_, target)) = TARGETS.into_iter().find(|(set, _)| name.ends_with(set)) {
            ensure!(means[2] >= target, "{name} scores {:.4}, under {target}", means[2]);
        }
        let means = means.map(|mean| format!("{mean:.4}"));
        table.row([name, scores.len().to_string()].into_iter().chain(means));
    }
    Ok(table)
}

/// Each document is a Markdown file, and each scope a folder that a query names as its `path`.
fn score_queries(lab: &Lab, set: &Judged) -> Result<Vec<f64>> {
    let root = lab.empty_folder("judged")?;
    let (mut folders, mut ids) = (HashMap::new(), HashMap::new());
    for (number, document) in set.documents.iter().enumerate() {
        let next = format!("s{}", folders.len());
        let folder = folders.entry(&document.scope).or_insert(next);
        let (path, title) = (format!("{folder}/d{number}.md"), &document.title);
        fs::create_dir_all(root.join(&folder))?;
        fs::write(
            root.join(&path),
            if title.is_empty() {
                document.text.clone()
            } else {
                format!("# {title}\n\n{}", document.text)
            },
        )?;
        ids.insert(path, &document.id);
    }
    let indexes = lab.empty_folder("judged-index")?;
    lab.embed(&root, &indexes)?;
    let mut client = Client::start(lab.inkdex(&indexes).arg("serve").arg(&root))?;
    let work = client.resolve(&root)?;
    let mut scores = Vec::new();
    for query in &set.queries {
        let mut call = json!({"workRef": work, "operation": "search", "query": query.text, "path": folders[&query.scope]});
        let mut ranked = Vec::new();
        loop {
            let page = client.data("writing_explore", call.clone())?;
            for result in page["results"].as_array().context("a reply without results")? {
                let id = ids[result["evidence"]["relativePath"].as_str().unwrap_or_default()];
                ranked.extend((!ranked.contains(&id)).then_some(id));
            }
            if ranked.len() >= DEPTH || page["nextCursor"].is_null() {
                break;
            }
            call["cursor"] = page["nextCursor"].clone();
        }
        scores.push(ndcg(&ranked, &set.grades[&query.id]));
    }
    Ok(scores)
}

fn ndcg(ranked: &[&String], grades: &HashMap<String, f64>) -> f64 {
    let gain = |grades: Vec<f64>| {
        grades
            .iter()
            .take(DEPTH)
            .zip(2..)
            .map(|(grade, rank)| grade / f64::from(rank).log2())
            .sum::<f64>()
    };
    let mut ideal: Vec<f64> = grades.values().copied().collect();
    ideal.sort_by(|a, b| b.total_cmp(a));
    gain(ranked.iter().map(|id| grades.get(*id).copied().unwrap_or(0.0)).collect()) / gain(ideal)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_one_right_answer_in_third_place_scores_a_half() {
        let [a, b, c] = ["a", "b", "c"].map(String::from);
        assert_eq!(ndcg(&[&a, &b, &c], &HashMap::from([(c.clone(), 1.0)])), 0.5);
    }
}
