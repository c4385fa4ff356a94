//! Same files, same answer: whatever the edits, merges and number of workers that led there.

use std::fs;

use fastrand::Rng;
use inkdex_pipeline::{Changes, Progress, UpdateOptions, audit, compact, update};
use inkdex_query::Exploration;
use inkdex_storage::PassageIndex;
use inkdex_story::AnyDetails;

use crate::prose;
use crate::work::{Operation, Request, Work, request};

fn answer(work: &Work, request: &Request) -> Exploration<AnyDetails> {
    let mut answer = work.ask(request);
    answer.metrics.elapsed_ms = 0.0;
    answer
        .results
        .iter_mut()
        .chain(&mut answer.ambiguous)
        .for_each(|item| item.evidence.revision = 0);
    answer
}

fn change_something(work: &Work, random: &mut Rng) {
    let (paths, (new_path, new_text)) = (work.paths(), prose::file(random));
    let Some(path) = random.choice(&paths).filter(|path| work.sources.root.join(path).exists())
    else {
        return work.write(&new_path, &new_text);
    };
    let text = work.read(path);
    match random.u8(..7) {
        0 => work.write(&new_path, &new_text),
        1 => work.write(&new_path, &text),
        2 => work.write(path, &(text + &prose::body(random, 1))),
        3 => work.write(path, &text.replace("lamp", "tide")),
        4 => work.write(path, &text),
        5 => fs::remove_file(work.sources.root.join(path)).unwrap(),
        _ => fs::rename(
            work.sources.root.join(path),
            work.sources.root.join(new_path.replace('/', "-")),
        )
        .unwrap(),
    }
}

#[test]
fn after_any_edits_answers_equal_a_fresh_builds() {
    for (seed, jobs) in [(21, 1), (22, 8)] {
        let mut random = Rng::with_seed(seed);
        let work = Work::random(&mut random, 14);
        for round in 1..=48 {
            (0..random.u8(1..4)).for_each(|_| change_something(&work, &mut random));
            work.update(jobs);
            if round % 20 == 0 {
                compact(&work.index, &Progress::default()).unwrap();
            }
            if round % 8 != 0 {
                continue;
            }
            let fresh = work.fresh_twin(9 - jobs);
            assert_eq!(work.paths(), fresh.paths());
            for operation in
                [Operation::Search, Operation::Quote, Operation::Document, Operation::Stats]
                    .repeat(4)
            {
                let query = if operation == Operation::Document {
                    String::new()
                } else {
                    prose::query(&mut random)
                };
                let path = random.choice(work.paths()).filter(|_| random.u8(..3) == 0);
                let request = Request { path, limit: 10, ..request(operation, &query) };
                assert_eq!(answer(&work, &request), answer(&fresh, &request), "{request:?}");
            }
        }
        assert!(work.index.snapshot().unwrap().segments().len() < 10, "small segments are merged");
    }
}

#[test]
fn an_edit_of_one_huge_file_keeps_its_other_slices_and_answers_as_a_fresh_build() {
    let (mut random, work) = (Rng::with_seed(23), Work::empty());
    // Blank lines make a book of several slices that has few words to index.
    let chapter = |random: &mut Rng| prose::body(random, 2) + &format!("{:999}\n", "").repeat(45);
    let mut chapters: Vec<_> = (1..=100).map(|number| (number, chapter(&mut random))).collect();
    let mut before = Vec::new();
    for round in 0..6 {
        let at = random.usize(1..chapters.len());
        match round {
            0 => {}
            1 => chapters[at].1.insert_str(0, "A heron stood on the weir.\n\n"),
            2 => drop(chapters.remove(at)),
            3 => chapters.push((101, chapter(&mut random))),
            4 => chapters[0].1 = chapter(&mut random),
            _ => chapters[at].1 = chapters[at].1.replace('e', "a") + "An otter.\n\n",
        }
        let text = chapters.iter().map(|(number, text)| format!("Chapter {number}\n\n{text}"));
        work.write("saga.txt", &text.collect::<String>());
        work.update(2);
        if round == 3 {
            compact(&work.index, &Progress::default()).unwrap();
        }
        let slices = work.index.snapshot().unwrap().files()[0].text_blobs.to_vec();
        let new = slices.iter().filter(|blobs| !before.contains(*blobs)).count();
        assert!(slices.len() > 2 && (round == 0 || new < slices.len() - 1), "round {round}");
        before = slices;
    }
    let snapshot = work.index.snapshot().unwrap();
    assert!(audit(&snapshot, &work.sources).unwrap().mismatched.is_empty());
    let fresh = work.fresh_twin(1);
    let queries =
        (0..12).map(|_| prose::query(&mut random)).chain(["heron".into(), "otter".into()]);
    for query in queries {
        for operation in [Operation::Search, Operation::Quote] {
            let request = Request { limit: 10, ..request(operation, &query) };
            assert_eq!(answer(&work, &request), answer(&fresh, &request), "{request:?}");
        }
    }
}

#[test]
fn an_update_counts_the_documents_that_changed_and_only_then_makes_a_revision() {
    let work = Work::empty();
    let book = |middle: &str| {
        format!("Chapter 1\n\nThe lamp.\n\nChapter 2\n\n{middle}\n\nChapter 3\n\nThe end.\n")
    };
    let step = |revision, added, updated, deleted| {
        let report = work.update(1);
        assert_eq!(
            (report.revision, report.changes),
            (revision, Changes { added, updated, deleted, skipped: 0 })
        );
    };
    work.write("book.txt", &book("Fog came."));
    step(1, 3, 0, 0);
    work.write("book.txt", &book("Fog came."));
    step(1, 0, 0, 0);
    work.write("book.txt", &book("Fog left."));
    step(2, 0, 1, 0);
    fs::remove_file(work.sources.root.join("book.txt")).unwrap();
    step(3, 0, 0, 3);
    assert!(work.ask(&request(Operation::Search, "lamp")).results.is_empty());
}

#[test]
fn a_span_keeps_its_ref_when_text_moves_and_loses_it_when_its_words_change() {
    let work = Work::empty();
    work.write("a.md", "# Log\n\n## Dawn\nFog.\n\n## Dawn\nFog.\n\n## Dusk\nThe lamp is lit.\n");
    work.update(1);
    let refs = |query| {
        work.ask(&request(Operation::Search, query))
            .results
            .into_iter()
            .map(|item| item.reference)
            .collect::<Vec<_>>()
    };
    let (fog, lamp) = (refs("fog"), refs("lamp"));
    assert_ne!(fog[0], fog[1]);
    work.write(
        "a.md",
        "# Log\n\n## Noon\nSun.\n\n## Dawn\nFog.\n\n## Dawn\nFog.\n\n## Dusk\nThe lamp is out.\n",
    );
    work.update(1);
    assert_eq!(refs("fog"), fog);
    let snapshot = work.index.snapshot().unwrap();
    let passage = |span: &String| {
        inkdex_query::find_span(&work.engine.view(&snapshot), span)
            .unwrap()
            .map(|place| place.passage)
    };
    assert_eq!(
        [&fog[0], &fog[1], &lamp[0]].map(passage),
        [Some(2), Some(3), None].map(|at| at.map(PassageIndex::new))
    );
}

#[test]
fn a_reader_keeps_its_revision_through_an_update_and_a_rebuild() {
    let work = Work::random(&mut Rng::with_seed(23), 5);
    let (held, search) = (work.index.snapshot().unwrap(), request(Operation::Search, "lamp"));
    let before = work.fresh_twin(1).ask(&search).results;
    for rebuild in [false, true] {
        work.paths().iter().for_each(|path| work.write(path, &format!("A gull, {rebuild}.")));
        update(
            &work.index,
            &work.sources,
            &UpdateOptions {
                extractor: None,
                rebuild,
                jobs: None,
                under: None,
                progress: &Progress::default(),
            },
        )
        .unwrap();
    }
    assert!(!before.is_empty() && work.explore(&held, &search).unwrap().results == before);
    assert_eq!(work.index.snapshot().unwrap().revision(), 3);
    assert_eq!(
        work.ask(&request(Operation::Quote, "gull, true")).results.len(),
        work.paths().len()
    );
}
