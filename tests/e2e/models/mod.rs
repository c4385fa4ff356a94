//! The optional models, through the real program, with tiny ones that the tests write.

mod searching;
mod store;
pub mod tiny;

use serde_json::Value;

use crate::common::{Sandbox, pluck};

/// Three chapters that say "doctor" or "ferry", and never "physician" or "vessel".
fn novel() -> Sandbox {
    Sandbox::with_files(&[
        ("01.md", "# Chapter 1\n\nThe ferry left the island at dawn, and nobody waved to it."),
        ("02.md", "# Chapter 2\n\nThey sent for the doctor, who came on foot through the snow."),
        ("03.md", "# Chapter 3\n\nThe winter was long, and the snow truly lay there until May."),
    ])
}

fn codes(data: &Value) -> Vec<&str> {
    pluck(&data["diagnostics"], "/code")
}
