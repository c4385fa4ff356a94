//! Inkdex's indexing stages and source formats.
