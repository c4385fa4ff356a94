//! Words that shape a question and say nothing of its answer. They are indexed all the same.

/// Longest first, so that none is cut out of another.
const QUESTION_PHRASES: [&str; 30] = [
    "是在什么时候",
    "在什么时候",
    "在什么地方",
    "是在哪里",
    "什么时候",
    "什么地方",
    "是什么",
    "为什么",
    "有什么",
    "在哪里",
    "在哪儿",
    "是哪里",
    "是哪个",
    "是哪些",
    "有哪些",
    "怎么样",
    "是多少",
    "告诉我",
    "什么",
    "哪里",
    "哪儿",
    "哪个",
    "哪些",
    "怎么",
    "怎样",
    "如何",
    "为何",
    "是否",
    "是谁",
    "请问",
];

/// Takes folded text.
pub(super) fn without_question_phrases(text: &str, separator: &str) -> String {
    let present =
        QUESTION_PHRASES.iter().filter(|phrase| !text.is_ascii() && text.contains(*phrase));
    present.fold(text.to_owned(), |text, phrase| text.replace(phrase, separator))
}

/// Takes a folded word.
#[rustfmt::skip]
pub(crate) fn is_stop_word(word: &str) -> bool {
    matches!(word,
        "a" | "about" | "after" | "also" | "an" | "and" | "any" | "are" | "as" | "at" | "be"
        | "because" | "been" | "before" | "being" | "but" | "by" | "could" | "did" | "do" | "does"
        | "for" | "from" | "had" | "happen" | "happened" | "happens" | "has" | "have" | "he" | "her"
        | "him" | "his" | "how" | "i" | "if" | "in" | "into" | "is" | "it" | "its" | "me" | "my"
        | "no" | "not" | "of" | "on" | "or" | "she" | "should" | "so" | "some" | "such" | "than"
        | "that" | "the" | "their" | "them" | "then" | "there" | "these" | "they" | "this" | "those"
        | "to" | "very" | "was" | "we" | "were" | "what" | "when" | "where" | "which" | "who"
        | "whom" | "whose" | "why" | "with" | "would" | "you" | "your")
}
