//! Inkdex's analyser: folding, terms and token counts.
