use std::collections::BTreeMap;

use inkdex_storage::{Destination, FileDetail, FileEntry, Index, Publication, Selection, Writer};

use super::*;
use crate::{Progress, compact};

const TERMS: [&str; 6] = ["all", "most", "few", "雾", "雾港", "港"];

/// Indexes `texts` as files of 1,000 passages each.
fn build(index: &Index, texts: &[String], limits: Limits) {
    let (lock, cancelled) = (index.try_lock().unwrap().unwrap(), AtomicBool::new(false));
    let empty = index.snapshot().unwrap().catalog().clone();
    let writer = Writer::begin(index, &lock, &empty, Destination::Draft).unwrap();
    let produce = |outbox: &Outbox| -> Result<_, StorageError> {
        let mut inverter = Inverter::new(outbox, &cancelled, limits);
        for (number, texts) in texts.chunks(1_000).enumerate() {
            let id = outbox.put_detail(&FileDetail::default())?;
            let mut file =
                FileEntry { id, path: number.to_string().into(), ..FileEntry::default() };
            let mut parts = Vec::new();
            for text in texts {
                inverter.add(
                    &Passage { text, following: None, names: "", note: None, titles: &[] },
                    &mut parts,
                )?;
            }
            file.parts = parts.into();
            outbox.stage(&file)?;
        }
        inverter.flush()?;
        Ok(Publication { retired: Vec::new(), new_revision: true })
    };
    writer.run(produce).unwrap();
}

#[track_caller]
fn check(index: &Index, texts: &[String], segments: usize) {
    let snapshot = index.snapshot().unwrap();
    snapshot.check().unwrap();
    assert_eq!(snapshot.segments().len(), segments);
    let text_of = |passage| {
        let place = snapshot.place(passage);
        &texts[place.file.get() * 1_000 + place.passage.get()]
    };
    let holed = snapshot.live().without(&Selection::from_iter([7..9, 9_000..21_000]));
    for (term, within) in TERMS.into_iter().zip([snapshot.live(), &holed].into_iter().cycle()) {
        let counts = within.iter().map(|at| (at, text_of(at).matches(term).count() as u32));
        let expected: BTreeMap<_, _> = counts.filter(|posting| posting.1 > 0).collect();
        let (postings, mut found) = (snapshot.postings(term).unwrap(), BTreeMap::new());
        let note = |passages: &[u32], counts: &[u32]| {
            found.extend(passages.iter().copied().zip(counts.iter().copied()))
        };
        postings.visit(within, note).unwrap();
        assert!(found == expected, "{term}");
        assert_eq!(postings.count(within).unwrap() as usize, expected.len(), "{term}");
        assert_eq!(postings.select(within).unwrap(), expected.into_keys().collect(), "{term}");
    }
}

#[test]
fn spilled_batches_and_merged_segments_keep_every_posting() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut text = || {
        let words = [("all ", 1.0), ("most ", 0.8), ("most ", 0.1), ("few ", 0.01), ("雾港 ", 0.5)];
        let chosen = words.into_iter().filter(|word| random.f32() < word.1);
        chosen.map(|word| word.0).collect::<String>()
    };
    let texts: Vec<_> = (0..40_000).map(|_| text()).collect();
    let folder = tempfile::tempdir().unwrap();
    let index = Index::open(&folder.path().join("inkdex.sqlite")).unwrap();
    let (expected_bytes, segment_bytes) = (0, u64::MAX);
    let limits = Limits { memory: 40_000, expected_bytes, segment_bytes, segment_passages: 10_000 };
    build(&index, &texts, limits);
    check(&index, &texts, 4);
    compact(&index, &Progress::default()).unwrap();
    check(&index, &texts, 1);
}
