//! Runs that are killed or whose writes fail. Each time the index must pass its check, hold one
//! whole revision, and after an update answer exactly as a fresh build does.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

use super::manuscript::Manuscript;
use super::{Session, quick_or_long};

const CHAPTERS: usize = 24;

#[derive(Clone, Copy, Debug)]
enum Job {
    Build,
    Update,
    Merge,
    Rebuild,
    /// Another process has the index open, so the new one cannot simply be renamed over it.
    RebuildInUse,
}

const JOBS: [Job; 5] = [Job::Build, Job::Update, Job::Merge, Job::Rebuild, Job::RebuildInUse];

/// A job that is ready to run.
struct Trial {
    command: Command,
    before: Value,
    bystander: Option<Session>,
}

impl Trial {
    fn prepare(job: Job, manuscript: &mut Manuscript) -> Self {
        let mut command = manuscript.sandbox.command(&["index", "."]);
        command.args(["--jobs", ["1", "2", "16"][manuscript.rng.usize(..3)]]);
        // A merge is due when a sixth or so of the passages are dead.
        manuscript.sandbox.json(&["index", ".", "--compact"]);
        let bystander = matches!(job, Job::RebuildInUse).then(|| {
            let mut session = Session::start(&manuscript.sandbox);
            session.explore("stats", "");
            session
        });
        (0..CHAPTERS / 3).for_each(|_| manuscript.edit());
        match job {
            Job::Build => {
                fs::remove_dir_all(manuscript.sandbox.root.join(".writing-index")).unwrap()
            }
            Job::Update => {}
            Job::Merge => {
                manuscript.sandbox.json(&["index", "."]);
                command.arg("--compact");
            }
            Job::Rebuild | Job::RebuildInUse => _ = command.arg("--rebuild"),
        }
        Self { command, before: examine(manuscript), bystander }
    }

    #[track_caller]
    fn assert_recovers(self, manuscript: &Manuscript, succeeded: bool, case: &str) {
        let after = examine(manuscript);
        let is_new = after["pending"] == 0;
        let is_old = ["revision", "pending"].iter().all(|field| after[field] == self.before[field]);
        assert!(is_new || (is_old && !succeeded), "{case}: {} became {after}", self.before);
        let mut session = self.bystander.unwrap_or_else(|| Session::start(&manuscript.sandbox));
        assert!(session.answers() == Session::fresh(&manuscript.sandbox).answers(), "{case}");
        assert_eq!(examine(manuscript)["pending"], 0, "{case}");
    }
}

/// The doctor's report, which must find no fault.
#[track_caller]
fn examine(manuscript: &Manuscript) -> Value {
    manuscript.sandbox.json(&["doctor", "."])[0].take()
}

#[test]
fn kills_at_random_moments() {
    let mut manuscript = Manuscript::new(1, CHAPTERS, quick_or_long(4_000, 150_000));
    for job in JOBS {
        let (mut duration, mut kills) = (None, 0);
        while kills < quick_or_long(2, 100) {
            let mut trial = Trial::prepare(job, &mut manuscript);
            let started = Instant::now();
            let mut child = trial.command.stdout(Stdio::null()).spawn().unwrap();
            if let Some(duration) = duration {
                std::thread::sleep(std::time::Duration::mul_f64(duration, manuscript.rng.f64()));
                child.kill().unwrap();
            }
            let status = child.wait().unwrap();
            match status.signal() {
                Some(_) => kills += 1,
                // It ran to its end, which tells how long the next may be given.
                None => duration = Some(started.elapsed()),
            }
            assert!(status.success() || status.signal() == Some(9), "{job:?}: {status}");
            trial.assert_recovers(&manuscript, status.success(), &format!("{job:?}, kill {kills}"));
        }
        println!("{job:?}: {kills} kills");
    }
}

/// Injects a fault at each write step of each job in turn; the quick form takes a seeded few.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn inject(kind: &str, codes: &[&str]) {
    let mut manuscript = Manuscript::new(2, CHAPTERS, 4_000);
    let library = manuscript.sandbox.fault_library();
    for job in JOBS {
        let (mut step, mut faults, mut failures) = (0, 0, 0);
        loop {
            step += quick_or_long(manuscript.rng.usize(8..20), 1);
            let mut trial = Trial::prepare(job, &mut manuscript);
            trial.command.env("LD_PRELOAD", &library).env("FAULT_KIND", kind);
            let output = trial.command.env("FAULT_STEP", step.to_string()).output().unwrap();
            let stderr = String::from_utf8_lossy(&output.stderr);
            let case = format!("{job:?}, {kind} at step {step}: {}: {stderr}", output.status);
            match output.status.code() {
                Some(0) => {}
                Some(1) => assert!(codes.iter().any(|code| stderr.contains(code)), "{case}"),
                _ => assert!(kind == "kill" && output.status.signal() == Some(9), "{case}"),
            }
            trial.assert_recovers(&manuscript, output.status.success(), &case);
            if !stderr.contains("fault injected") {
                break;
            }
            faults += 1;
            failures += usize::from(!output.status.success());
        }
        println!("{job:?}: {kind} at {faults} steps, of which {failures} ended the run");
        assert!(faults > 0, "{job:?} wrote nothing");
    }
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_kill_at_each_write_step() {
    inject("kill", &[]);
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn an_error_at_each_write_step() {
    inject("error", &["IO_ERROR"]);
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_full_disk_at_each_write_step() {
    inject("full", &["DISK_FULL"]);
}
