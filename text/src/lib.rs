//! Inkdex's analyser: folding, terms and token counts.
//!
//! Text is first folded ([`fold`]), then cut into tokens ([`scan`]), and each token is indexed
//! under a term. Queries take the same path, and a [`Phrase`] matches on the same folded text.
//! Both read past markup, such as the stars of `un*believ*able`, as well as through it.
//!
//! The records that pass between the other crates, such as [`Document`] and [`Notice`], are here too.

#![warn(missing_docs)]

mod class;
mod common;
mod count;
mod fold;
mod inner;
mod irregular;
mod markup;
mod phrase;
mod records;
mod scan;
mod sentence;
mod sieve;
mod term;

pub use class::Class;
pub use common::{CommonWord, Follower, MOST_FREQUENT};
pub use count::{cl100k_tokens, estimate_tokens, o200k_tokens, word_count};
pub use fold::{Folded, composed, fold, fold_char, fold_into};
pub use inner::inner_words;
pub use markup::{cuts_markup, is_tex_declaration};
pub use phrase::{Counting, Phrase, PhraseMatch, Strictness};
pub use records::{ChapterLabel, Code, Document, DocumentKind, Link, LinkKind, Note, Notice};
pub use records::{Field, FieldShape, Fields, Task};
pub use scan::{Tokens, joined_words, leading_gram, scan};
pub use sentence::{ends_sentence, sentence_starts};
pub use term::{
    JOINED_TERM, Token, TokenKind, closed_form, ending_term, heading_term, irregular_forms,
    label_terms, terms, title_term, tokens, word_term,
};

pub mod numerals;
mod order;
pub mod paths;

pub use order::{natural_cmp, natural_key};
