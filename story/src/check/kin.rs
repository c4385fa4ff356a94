//! What one person is to another by blood or marriage, in terms that two languages share.

use crate::sheets::Words;

/// A tie of the family. Two people have one at most.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tie {
    Parent,
    Grandparent,
    Uncle,
    Sibling,
    Cousin,
    Spouse,
}

/// What a relative is to somebody.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Relation {
    tie: Tie,
    /// Whether the relative is the elder of the two, if the word says.
    is_elder: Option<bool>,
    /// The word, as the list spells it.
    pub word: &'static str,
}

const WORDS: [(Tie, Option<bool>, &str); 11] = [
    (
        Tie::Parent,
        Some(true),
        "father|mother|dad|mom|mum|papa|mama|mamma|父亲|母亲|爸爸|妈妈|爹爹|娘亲|老爸|老妈|父|母|爹|爸|妈",
    ),
    (Tie::Parent, Some(false), "son|daughter|儿子|女儿|长子|次子|幼子|独子|长女|独女|闺女"),
    (
        Tie::Grandparent,
        Some(true),
        "grandfather|grandmother|祖父|祖母|爷爷|外公|外婆|外祖父|外祖母|奶奶",
    ),
    (Tie::Grandparent, Some(false), "grandson|granddaughter|孙子|孙女|外孙|外孙女"),
    (Tie::Uncle, Some(true), "uncle|aunt|叔叔|叔父|伯父|舅舅|姑姑|姑妈|姑母|姨妈|姨母"),
    (Tie::Uncle, Some(false), "nephew|niece|侄子|侄儿|侄女|外甥|外甥女"),
    (Tie::Sibling, None, "brother|sister|twin"),
    (Tie::Sibling, Some(true), "哥哥|姐姐|兄长"),
    (Tie::Sibling, Some(false), "弟弟|妹妹"),
    (Tie::Cousin, None, "cousin|表哥|表兄|表弟|表姐|表妹|堂哥|堂兄|堂弟|堂姐|堂妹"),
    (Tie::Spouse, None, "husband|wife|丈夫|妻子|老公|老婆|妻"),
];

impl Relation {
    /// Beside a word for a relative, these make it mean less or something else.
    pub const QUALIFIED: &str =
        "like|as|law|foster|adopt*|step|great|grand|almost|future|像|如|般|当作|当成|认|干|义";

    /// The relation that a word names.
    pub fn named(word: &str) -> Option<Self> {
        let words = Words::of(word);
        Self::all().find(|it| words.is(it.word))
    }

    /// Every relation, once for each of its words.
    pub fn all() -> impl Iterator<Item = Self> {
        WORDS.into_iter().flat_map(|(tie, is_elder, words)| {
            words.split('|').map(move |word| Self { tie, is_elder, word })
        })
    }

    /// The relation as the other of the two has it, still under this one's word.
    pub fn reversed(self) -> Self {
        Self { is_elder: self.is_elder.map(|is_elder| !is_elder), ..self }
    }

    /// The relation without a word on who is the elder.
    pub fn either_way(self) -> Self {
        Self { is_elder: None, ..self }
    }

    /// Whether two people can have both. Cousins marry, and in Chinese call each other brother and sister.
    pub fn agrees(self, other: Self) -> bool {
        let is_chinese = !self.word.is_ascii();
        match [self.tie, other.tie] {
            [one, another] if one == another => {
                self.is_elder.zip(other.is_elder).is_none_or(|(a, b)| a == b)
            }
            [Tie::Cousin, Tie::Spouse] | [Tie::Spouse, Tie::Cousin] => true,
            [Tie::Cousin, Tie::Sibling] | [Tie::Sibling, Tie::Cousin] => is_chinese,
            _ => false,
        }
    }
}
