//! Stock FTS5 at its quickest to fill: one transaction, no journal, no sync.

use std::path::Path;

use anyhow::Result;
use inkdex_baselines::{Baseline, Language, Queries, TOP, Timings, passages};
use rusqlite::Connection;

struct Fts5;

impl Baseline for Fts5 {
    fn index(language: Language, passages: &Path, folder: &Path) -> Result<()> {
        let tokenizer = match language {
            Language::English => "porter unicode61",
            Language::Chinese => "trigram",
        };
        let mut db = open(folder)?;
        let transaction = db.transaction()?;
        transaction.execute_batch(&format!(
            "CREATE VIRTUAL TABLE passages USING fts5(text, tokenize = '{tokenizer}')"
        ))?;
        let mut insert = transaction.prepare("INSERT INTO passages VALUES (?)")?;
        for passage in passages::read(passages)? {
            insert.execute([passage?])?;
        }
        drop(insert);
        Ok(transaction.commit()?)
    }

    fn query(language: Language, queries: &Queries, folder: &Path) -> Result<Timings> {
        let db = open(folder)?;
        let mut search = db.prepare(&format!(
            "SELECT rowid FROM passages WHERE passages MATCH ? ORDER BY rank LIMIT {TOP}"
        ))?;
        queries.time(|query| {
            let rows = search.query_map([any_term(language, query)], |row| row.get(0))?;
            Ok(rows.collect::<Result<Vec<i64>, _>>()?.len())
        })
    }
}

fn open(folder: &Path) -> Result<Connection> {
    let db = Connection::open(folder.join("fts5.sqlite"))?;
    db.execute_batch(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000",
    )?;
    Ok(db)
}

fn any_term(language: Language, query: &str) -> String {
    let terms: Vec<String> = match language {
        Language::English => query.split(' ').map(String::from).collect(),
        Language::Chinese => {
            Vec::from_iter(query.chars()).windows(3).map(String::from_iter).collect()
        }
    };
    format!("\"{}\"", terms.join("\" OR \""))
}

fn main() -> Result<()> {
    inkdex_baselines::main::<Fts5>()
}
