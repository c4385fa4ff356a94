//! The index against slow and obvious ways to get the same answer.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use inkdex_storage::DocumentIndex;
use inkdex_text::{Token, TokenKind, fold, leading_gram, scan};

use crate::prose;
use crate::work::{Operation, Passage, Request, Work, request};

/// How often each term occurs in a passage, and its length.
fn count_terms(passage: &Passage) -> (HashMap<String, f64>, f64) {
    let (folded, mut tokens, mut counts) =
        (fold(&passage.text), Vec::<Token>::new(), HashMap::new());
    scan(&folded, leading_gram(passage.rest()), &mut tokens);
    tokens
        .iter()
        .for_each(|token| *counts.entry(token.term(&folded).into_owned()).or_default() += 1.0);
    (
        counts,
        tokens
            .iter()
            .filter(|token| matches!(token.kind, TokenKind::Word | TokenKind::Single(_)))
            .count() as f64,
    )
}

#[test]
fn top_k_equals_a_naive_scorers() {
    let mut random = Rng::with_seed(11);
    let work = Work::random(&mut random, 120);
    // Dead passages must count for nothing.
    work.paths().iter().step_by(5).for_each(|path| work.write(path, &prose::body(&mut random, 9)));
    work.update(2);
    let queries = (0..150).map(|_| (prose::query(&mut random), [1, 3, 10, 60][random.usize(..4)]));
    check_top_k(&work, queries);
}

/// Enough passages for long lists, a spill and windows on several threads, and many ties.
#[test]
fn top_k_equals_a_naive_scorers_in_a_large_index() {
    let (mut random, work) = (Rng::with_seed(15), Work::empty());
    let mut word = move || format!("w{}", (random.f32() * 7.0).exp() as u32);
    for file in 0..44 {
        let sections = (0..5_000).map(|_| format!("## x\n{} {} {}\n", word(), word(), word()));
        work.write(&format!("{file}.md"), &sections.collect::<String>());
    }
    work.update(1);
    work.write("20.md", "w1 w2 w900");
    assert!(work.update(1).catalog.live().len() > 3 << 16);
    check_top_k(&work, [1, 10, 500].map(|k| (format!("w1 w900 {} {}", word(), word()), k)));
}

fn check_top_k(work: &Work, queries: impl IntoIterator<Item = (String, usize)>) {
    let (snapshot, passages) = (work.index.snapshot().unwrap(), work.passages());
    let counted: Vec<_> = passages.iter().map(count_terms).collect();
    let total = counted.len() as f64;
    let average = counted.iter().map(|passage| passage.1).sum::<f64>() / total;
    for (query, k) in queries {
        let mut scores = vec![0.0; passages.len()];
        for term in inkdex_query::literal_terms(&query) {
            let holders =
                counted.iter().filter(|passage| passage.0.contains_key(&term)).count() as f64;
            let weight = (1.0 + (total - holders + 0.5) / (holders + 0.5)).ln();
            let (k1, b) = (f64::from(inkdex_query::K1), f64::from(inkdex_query::B));
            for (score, (counts, length)) in scores.iter_mut().zip(&counted) {
                *score += counts.get(&term).map_or(0.0, |tf| {
                    weight * tf * (k1 + 1.0) / (tf + k1 * (1.0 - b + b * length / average))
                });
            }
        }
        let mut best: Vec<f64> = scores.iter().copied().filter(|&score| score > 0.0).collect();
        best.sort_by(|a, b| b.total_cmp(a));
        let hits = work.engine.retrieve(&snapshot, &query, k).unwrap();
        assert_eq!(hits.len(), k.min(best.len()), "{query}");
        for (hit, expected) in hits.iter().zip(best) {
            let own =
                scores[passages.binary_search_by_key(&hit.place, |passage| passage.place).unwrap()];
            assert!(
                (hit.score() - expected).abs() < 0.015 && (hit.score() - own).abs() < 0.015,
                "{query}: {hit:?}"
            );
        }
        // With nothing to prune, the order is the same to the last tie.
        assert_eq!(
            hits,
            work.engine.retrieve(&snapshot, &query, passages.len()).unwrap()[..hits.len()],
            "{query}"
        );
    }
}

/// Words, and other characters one by one, each with its line.
fn atoms(text: &str, first_line: u64) -> Vec<(String, u64)> {
    let mut atoms = Vec::new();
    for (line, number) in text.split('\n').zip(first_line..) {
        let spaced: String = line
            .chars()
            .map(|c| if c.is_ascii_alphanumeric() { c.to_string() } else { format!(" {c} ") })
            .collect();
        atoms.extend(
            spaced
                .split_whitespace()
                .map(|atom| (atom.to_lowercase().replace('，', ",").replace('。', "."), number)),
        );
    }
    atoms
}

#[test]
fn quote_equals_a_plain_scan() {
    let mut random = Rng::with_seed(12);
    let work = Work::random(&mut random, 30);
    let snapshot = work.index.snapshot().unwrap();
    let mut documents = Vec::new();
    for entry in snapshot.files() {
        let (detail, source) = (snapshot.detail(entry).unwrap(), work.read(&entry.path));
        for range in (0..detail.documents.len())
            .map(|document| detail.document_range(DocumentIndex::new(document)))
        {
            let first_line = 1 + source[..range.start as usize].matches('\n').count() as u64;
            documents.push((
                &entry.path,
                atoms(&source[range.start as usize..range.end as usize], first_line),
            ));
        }
    }
    let passages = work.passages();
    for round in 0..200 {
        // Every other quote is taken across the end of a passage.
        let passage = &passages[random.usize(..passages.len())];
        let (own, rest) = (atoms(&passage.text, 1), atoms(passage.rest(), 1));
        let length = random.usize(1..[4, 12, 600][round % 3]);
        let start = if round % 2 == 0 {
            random.usize(..own.len().max(1))
        } else {
            own.len().saturating_sub(random.usize(1..=length))
        };
        let wanted: Vec<_> =
            own.iter().chain(&rest).skip(start).take(length).map(|atom| &*atom.0).collect();
        let quote = wanted.join(" ").to_uppercase();
        if !quote.contains(char::is_alphanumeric) || quote.chars().count() > 2_000 {
            continue;
        }
        let mut expected = Vec::new();
        for (path, atoms) in &documents {
            let mut at = 0;
            while let Some(window) = atoms.get(at..at + wanted.len()) {
                let matches = window.iter().map(|atom| &atom.0).eq(&wanted);
                expected.extend(
                    matches.then(|| (path.to_string(), window[0].1, window[window.len() - 1].1)),
                );
                at += if matches { wanted.len() } else { 1 };
            }
        }
        let first_page = work.ask(&Request { limit: 5, ..request(Operation::Quote, &quote) });
        assert_eq!(first_page.metrics.candidate_count as usize, expected.len(), "{quote}");
        let items = if expected.len() < 300 {
            work.all_pages(request(Operation::Quote, &quote))
        } else {
            first_page.results
        };
        let found = items.iter().map(|item| {
            (item.evidence.relative_path.clone(), item.evidence.start_line, item.evidence.end_line)
        });
        assert!(
            found.eq(expected.iter().take(if expected.len() < 300 { 300 } else { 5 }).cloned()),
            "{quote}"
        );
    }
}

#[test]
fn match_sets_equal_those_of_fts5() {
    let mut random = Rng::with_seed(13);
    let work = Work::random(&mut random, 14);
    let (snapshot, passages) = (work.index.snapshot().unwrap(), work.passages());
    let db = rusqlite::Connection::open_in_memory().unwrap();
    db.execute_batch("CREATE VIRTUAL TABLE t USING fts5(body, tokenize = 'porter unicode61')")
        .unwrap();
    for (row, passage) in (0..).zip(&passages) {
        db.execute("INSERT INTO t (rowid, body) VALUES (?, ?)", (row, &passage.text)).unwrap();
    }
    let view = work.engine.view(&snapshot);
    for round in 0..24 {
        let [a, b] = [(); 2].map(|()| format!("rare{}", random.u32(..200)));
        let [c, d] = [["lamps", "dusk"], ["burns", "knot"], ["runs", "mast"]][round / 4 % 3];
        let (ours, theirs) = match round % 4 {
            0 => (format!("{a} {b}"), format!("{a} OR {b}")),
            1 => (format!("{c} -{d}"), format!("{c} NOT {d}")),
            2 => (format!("{a} {b} -{d}"), format!("({a} OR {b}) NOT {d}")),
            _ => (format!("\"{d} the\" {a}"), format!("\"{d} the\"")),
        };
        let mut select = db.prepare("SELECT rowid FROM t WHERE t MATCH ?").unwrap();
        let rows = select.query_map([theirs], |row| row.get::<_, u32>(0)).unwrap();
        let mut expected: BTreeSet<_> =
            rows.map(|row| passages[row.unwrap() as usize].place).collect();
        if round % 4 == 3 {
            // FTS5 cannot see a phrase that runs on into the next passage.
            let words = |text: &str| {
                text.split([' ', '\n', ',', '.', '#'])
                    .filter(|word| !word.is_empty())
                    .map(String::from)
                    .collect::<Vec<_>>()
            };
            let runs_on = |passage: &&Passage| {
                words(&passage.text).ends_with(&[d.into()])
                    && words(passage.rest()).starts_with(&["the".into()])
            };
            expected.extend(passages.iter().filter(runs_on).map(|passage| passage.place));
        }
        let items = work.all_pages(Request { limit: 37, ..request(Operation::Search, &ours) });
        let found: BTreeSet<_> = items
            .iter()
            .map(|item| inkdex_query::find_span(&view, &item.reference).unwrap().unwrap())
            .collect();
        assert_eq!((&found, items.len()), (&expected, expected.len()), "{ours}");
        assert!(items.is_sorted_by(|a, b| a.score >= b.score), "{ours}");
    }
}

#[test]
fn document_pages_through_every_word_within_any_budget() {
    let mut random = Rng::with_seed(14);
    let work = Work::random(&mut random, 6);
    let squeeze = |text: String| text.split_whitespace().collect::<String>();
    let whole = squeeze(work.paths().iter().map(|path| work.read(path)).collect());
    for budget_tokens in [40, 700, 6_000] {
        let items = work.all_pages(Request { budget_tokens, ..request(Operation::Document, "") });
        assert!(
            items
                .iter()
                .all(|item| inkdex_text::estimate_tokens(&item.evidence.excerpt) <= budget_tokens)
        );
        assert_eq!(squeeze(items.into_iter().map(|item| item.evidence.excerpt).collect()), whole);
    }
}
