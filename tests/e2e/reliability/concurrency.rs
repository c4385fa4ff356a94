//! Several processes on one work.

use std::collections::HashMap;
use std::fs::{self, File};
use std::process::Stdio;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::manuscript::Manuscript;
use super::{Session, index_file, quick_or_long};
use crate::common::{Output, Sandbox, list, pluck, sha256};

const PROCESSES: usize = 4;
const CLIENTS_PER_PROCESS: usize = 8;
const NOTES: usize = 4;
const SECTIONS: usize = 3;

#[test]
fn processes_that_start_together_build_one_revision() {
    let manuscript = Manuscript::new(5, 20, 10_000);
    let index =
        || manuscript.sandbox.command(&["index", ".", "--json"]).stdout(Stdio::piped()).spawn();
    let children: Vec<_> = (0..6).map(|_| index().unwrap()).collect();
    let mut added = 0;
    for child in children {
        let report: Value =
            serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
        assert_eq!((&report["revision"], &report["files"]), (&json!(1), &json!(20)));
        added += report["stats"]["added"].as_u64().unwrap();
    }
    assert_eq!(added, 20);
}

#[test]
fn a_rebuild_that_waits_for_another_writer_holds_up_no_query() {
    let sandbox = Sandbox::with_files(&[("a.md", "A heron.")]);
    // The second run finds the file old enough for its stamp to be trusted.
    sandbox.json(&["index", "."]);
    std::thread::sleep(Duration::from_millis(50));
    sandbox.json(&["index", "."]);
    let writer = File::open(index_file(&sandbox).with_extension("sqlite.write")).unwrap();
    writer.lock().unwrap();
    let mut session = Session::start(&sandbox);
    let rebuild =
        json!({"name": "writing_index", "arguments": {"workRef": session.work, "mode": "rebuild"}});
    let id = session.client.send("tools/call", rebuild);
    for _ in 0..20 {
        session.assert_found("heron", &["a.md"]);
    }
    drop(writer);
    let reply = session.client.receive();
    let revision = &reply["result"]["structuredContent"]["result"]["data"]["revision"];
    assert_eq!((&reply["id"], revision), (&json!(id), &json!(2)));
}

/// Notes that are saved over and over, with the number of the save in each of their passages.
struct Soak {
    manuscript: Mutex<Manuscript>,
    saved: [AtomicU64; NOTES],
    /// A hash of the answer to each query in each revision, from whichever process gave it first.
    answers: Mutex<HashMap<(u64, &'static str), String>>,
    end: Instant,
}

impl Soak {
    fn save(&self, note: usize) {
        let manuscript = &mut *self.manuscript.lock().unwrap();
        let save = self.saved[note].load(SeqCst) + 1;
        let section =
            |number| format!("## Part {number}\n\nbeacon {save} {}\n\n", "sand ".repeat(300));
        manuscript.sandbox.write(".saving", (0..SECTIONS).map(section).collect::<String>());
        let root = &manuscript.sandbox.root;
        let replace = || fs::rename(root.join(".saving"), root.join(format!("notes/{note}.md")));
        // Windows may refuse while a server is reading the note.
        let attempts = if cfg!(windows) { 1_000 } else { 1 };
        let pause = |_: &_| std::thread::sleep(Duration::from_millis(10));
        assert!((0..attempts).any(|_| replace().inspect_err(pause).is_ok()));
        self.saved[note].store(save, SeqCst);
        manuscript.edit();
    }

    /// Keeps eight calls in flight. Returns their number, and the server's memory at each tenth.
    fn ask(&self, Session { client, work }: &mut Session) -> (u64, Vec<u64>) {
        let (mut in_flight, mut replies, mut memory) = (HashMap::new(), 0, Vec::new());
        let (start, mut rng) = (Instant::now(), fastrand::Rng::with_seed(6));
        loop {
            while in_flight.len() < CLIENTS_PER_PROCESS && Instant::now() < self.end {
                let (operation, query) =
                    [("quote", "beacon"), ("search", "grey heron")][rng.usize(..2)];
                let arguments = json!({"workRef": work, "operation": operation, "query": query, "budgetTokens": 20_000});
                let saved = self.saved.each_ref().map(|save| save.load(SeqCst));
                let id = client
                    .send("tools/call", json!({"name": "writing_explore", "arguments": arguments}));
                in_flight.insert(id, (query, saved));
            }
            if in_flight.is_empty() {
                return (replies, memory);
            }
            let reply = client.receive();
            let (query, saved) = in_flight.remove(&reply["id"].as_u64().unwrap()).unwrap();
            let data = &reply["result"]["structuredContent"]["result"]["data"];
            assert_eq!(data["freshness"], "fresh", "{reply}");
            self.check(query, data, saved);
            replies += 1;
            if start.elapsed() * 10 > (self.end - start) * (memory.len() as u32 + 1) {
                memory.extend(heap_kilobytes(client.child.id()));
            }
        }
    }

    fn check(&self, query: &'static str, data: &Value, saved_before: [u64; NOTES]) {
        let results = &data["results"];
        assert!(list(results).iter().all(|item| item["evidence"]["revision"] == data["revision"]));
        let (revision, hash) = (data["revision"].as_u64().unwrap(), sha256(results.to_string()));
        let first =
            self.answers.lock().unwrap().entry((revision, query)).or_insert(hash.clone()).clone();
        assert_eq!(first, hash, "revision {revision} has two answers to {query:?}");
        if query == "beacon" {
            let number =
                |excerpt: &str| excerpt.split("beacon ").nth(1)?.split(' ').next()?.parse().ok();
            let saves: Vec<Option<u64>> =
                pluck(results, "/evidence/excerpt").into_iter().map(number).collect();
            assert_eq!(saves.len(), NOTES * SECTIONS);
            for (saves, before) in saves.chunks(SECTIONS).zip(saved_before) {
                assert!(saves.iter().all(|save| *save == saves[0]), "two versions in one reply");
                assert!(saves[0] >= Some(before), "save {before} was missed: {saves:?}");
            }
        }
    }
}

/// `None` where there is no `/proc`.
fn heap_kilobytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split_once("RssAnon:")?.1.split_whitespace().next()?.parse().ok()
}

#[test]
fn four_processes_and_32_clients_query_during_edits() {
    let manuscript = Manuscript::new(6, 40, 8_000);
    fs::create_dir(manuscript.sandbox.root.join("notes")).unwrap();
    let mut sessions: Vec<_> =
        (0..PROCESSES).map(|_| Session::start(&manuscript.sandbox)).collect();
    let rebuild = manuscript.sandbox.command(&["index", ".", "--rebuild"]);
    let end = Instant::now() + Duration::from_secs(quick_or_long(3, 300));
    let soak = &Soak {
        manuscript: manuscript.into(),
        saved: Default::default(),
        answers: Mutex::default(),
        end,
    };
    (0..NOTES).for_each(|note| soak.save(note));
    let outcomes: Vec<_> = std::thread::scope(|scope| {
        let askers: Vec<_> =
            sessions.iter_mut().map(|session| scope.spawn(|| soak.ask(session))).collect();
        scope.spawn(move || {
            let mut rebuild = rebuild;
            while Instant::now() < end {
                assert_eq!(Output::of(&mut rebuild).status, 0);
                std::thread::sleep(Duration::from_secs(quick_or_long(1, 10)));
            }
        });
        for note in (0..NOTES).cycle().take_while(|_| Instant::now() < end) {
            soak.save(note);
            std::thread::sleep(Duration::from_millis(50));
        }
        askers.into_iter().map(|asker| asker.join().unwrap()).collect()
    });

    let manuscript = soak.manuscript.lock().unwrap();
    let expected = Session::fresh(&manuscript.sandbox).answers();
    assert!(sessions.iter_mut().all(|session| session.answers() == expected));
    println!("revision {}", manuscript.sandbox.json(&["doctor", "."])[0]["revision"]);
    for (replies, memory) in outcomes {
        println!("{replies} replies; heap in KB at each tenth of the run: {memory:?}");
        // In a short run the caches are still filling.
        if quick_or_long(false, cfg!(target_os = "linux")) {
            let (early, late) = memory.split_at(memory.len() / 2);
            assert!(
                late.iter().max().unwrap() * 4 <= early.iter().max().unwrap() * 5,
                "memory grows"
            );
        }
    }
}
