//! Discovery and reading, through real files.

mod chapters;
mod common;
mod corpora;
mod damage;
mod discovery;
mod docx;
mod encodings;
mod epub;
mod inkos;
mod large;
mod markdown;
