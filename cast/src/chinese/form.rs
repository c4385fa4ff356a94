//! What the characters of a name say by themselves.

use super::dictionary;
use super::lexicon::{ends, is, is_han, is_word, skip_back, starts};
use super::text::DOT;
use super::words::*;
use crate::language::Kind;
use crate::record::Sex;

/// How a person's name is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form<'a> {
    /// A surname and a given name.
    Full { surname: &'a [char], given: &'a [char] },
    /// A surname or a name with a title, perhaps with a rank between: 王二叔.
    Titled { stem: &'a [char], title: &'a [char] },
    /// One character of a name made familiar: 老王, 阿青, 青儿, 青青.
    Familiar(char),
    /// The sounds of a foreign name, perhaps in parts.
    Foreign,
    /// A title or another noun for a person, with no name.
    Noun,
    /// Anything else: a given name, a courtesy name, an epithet or no name at all.
    Plain,
}

/// The length of the surname that `name` starts with.
pub fn surname(name: &[char]) -> Option<usize> {
    starts(name, FAMILY)
}

/// Whether the characters may be part of a Chinese name.
pub fn fits(part: &[char]) -> bool {
    part.iter().all(|&it| is_han(it) && !is(it, NEVER_IN_NAME))
}

/// Whether the character may be part of a foreign name.
pub fn is_foreign(character: char) -> bool {
    character == DOT || is(character, FOREIGN)
}

impl<'a> Form<'a> {
    pub fn of(name: &'a [char]) -> Self {
        let is_noun = |word| is_word(word, SOMEBODY);
        if name.len() < 2
            || is_noun(name)
            || is(name[0], RANK) && name.len() > 2 && is_noun(&name[1..])
        {
            return Self::Noun;
        }
        if let Some(titled) = Self::titled(name) {
            return titled;
        }
        let sounds_foreign = name.iter().all(|&it| is_foreign(it));
        match (name, surname(name)) {
            _ if name.contains(&DOT) => Self::Foreign,
            (&['阿' | '小' | '老', core] | &[core, '儿'], _) => Self::Familiar(core),
            (&[core, again], _) if core == again => Self::Familiar(core),
            (_, Some(length)) if (1..=2).contains(&(name.len() - length)) => {
                let (surname, given) = name.split_at(length);
                let is_spelled =
                    given.len() == 2 && given.iter().any(|it| "尔斯姆兹".contains(*it));
                if sounds_foreign && is_spelled {
                    Self::Foreign
                } else {
                    Self::Full { surname, given }
                }
            }
            _ if sounds_foreign => Self::Foreign,
            _ => Self::Plain,
        }
    }

    fn titled(name: &'a [char]) -> Option<Self> {
        let (rest, title) = name.split_at(name.len() - ends(&name[1..], TITLE)?);
        let stem = &rest[..skip_back(&rest[1..], RANK, 2).len() + 1];
        let is_surname = surname(stem) == Some(stem.len());
        // After a whole name, only these are titles. The others end given names.
        let is_title = match title {
            [only] if is_surname => stem.len() == rest.len() || !"君卿某总老王后".contains(*only),
            [only] if stem.len() == 1 => "哥姐妹叔爷兄弟娘妃帝王公侯嫂婶姨婆".contains(*only),
            [only] => "哥姐妹叔爷兄嫂婶姨公".contains(*only) && surname(stem).is_none(),
            ['家', '的'] => stem.len() > 1,
            _ => true,
        };
        is_title.then_some(Self::Titled { stem, title })
    }
}

/// Whether it is a ruler's or a lord's title.
pub fn is_noble(name: &[char]) -> bool {
    matches!(Form::of(name), Form::Titled { title, .. } if is(title[title.len() - 1], NOBLE) && title.len() == 1)
}

/// The sex that a title or a noun for a person shows.
pub fn sex_of_noun(noun: &[char]) -> Option<Sex> {
    let noun = &noun[noun.len() - ends(noun, SOMEBODY)?..];
    let sexes = [(MALE, Sex::Male), (FEMALE, Sex::Female)];
    sexes.into_iter().find(|&(set, _)| is_word(noun, set)).map(|(_, sex)| sex)
}

/// The kind of place, body or thing that a name's ending shows, and the rest of the name.
pub fn thing(name: &[char]) -> Option<(Kind, &[char])> {
    let endings = [
        (ENDS_ITEM, Kind::Item),
        (ENDS_PLACE, Kind::Location),
        (ENDS_ORGANIZATION, Kind::Organization),
    ];
    let found =
        endings.into_iter().filter_map(|(set, kind)| Some((ends(name.get(1..)?, set)?, kind)));
    found.max_by_key(|it| it.0).map(|(length, kind)| (kind, &name[..name.len() - length]))
}

/// Whether it is a word that a name is not likely to be spelled like.
pub fn is_plain_word(name: &[char]) -> bool {
    is_word(name, PLAIN_WORD | CONNECTIVE | ADVERB | ACTS | SAYS | BODY | OPENS_SCENE | RECALLS)
        || dictionary::whole(name)
            .is_some_and(|word| word.class == dictionary::Class::Other && word.commonness > 10)
}
