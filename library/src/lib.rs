//! Inkdex's front door: roots, open works and freshness.
