//! Inkdex's wiki rules, lint, formatting and edits.
