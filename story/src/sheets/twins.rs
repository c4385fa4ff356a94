//! Settles between the sheets of one book, where several declare the same thing.
//!
//! Of the declarations of one name the first speaks for the entity, so this puts them in order,
//! gives twins one name, and drops what a better list replaces.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use inkdex_text::terms;

use super::{Dated, Declaration, Detail, EntityKind, Form, Topic};

/// One sheet with what it declares. `K` says which.
pub(crate) struct Read<K> {
    key: K,
    stem: String,
    topic: Option<Topic>,
    /// Each with the text of its gist, if it is a record.
    declared: Vec<(Declaration, String)>,
}

impl<K> Read<K> {
    pub fn new(
        key: K,
        stem: &str,
        topic: Option<Topic>,
        text: &str,
        declared: Vec<Declaration>,
    ) -> Self {
        let with_gist = |it: Declaration| {
            let is_record = matches!(it.detail, Detail::Hook(_) | Detail::Dated(_));
            let gist = if is_record { text[it.gist.clone()].to_owned() } else { String::new() };
            (it, gist)
        };
        Self {
            key,
            stem: stem.into(),
            topic,
            declared: declared.into_iter().map(with_gist).collect(),
        }
    }

    fn hooks(&self) -> impl Iterator<Item = &Declaration> {
        self.declared.iter().map(|it| &it.0).filter(|it| it.kind == EntityKind::Foreshadow)
    }

    /// InkOS renders its tables from its JSON, so that speaks first. Then come the lists of hooks,
    /// the fullest first, and a card before a roster's entry.
    fn rank(&self) -> impl Ord + use<K> {
        let has = |form| self.declared.iter().any(|it| it.0.form == form);
        let hooks = if self.topic == Some(Topic::Hooks) { self.hooks().count() } else { 0 };
        (!has(Form::Object), Reverse(hooks), !has(Form::Card))
    }
}

/// All the declarations, each with its sheet's key.
pub(crate) fn reconcile<K: Copy>(mut sheets: Vec<Read<K>>) -> Vec<(K, Declaration)> {
    sheets.sort_by_cached_key(Read::rank);
    let has_list =
        sheets.iter().any(|it| it.topic == Some(Topic::Hooks) && it.hooks().next().is_some());
    let mut all: Vec<(K, Declaration)> = Vec::new();
    let mut cards = HashSet::default();
    // By id or by statement: where in `all` the first stands, and its words.
    let mut firsts: HashMap<(EntityKind, String), (usize, String)> = HashMap::default();
    for sheet in sheets {
        for (mut new, gist) in sheet.declared {
            let is_in_passing = match sheet.topic {
                Some(Topic::Hooks) => false,
                Some(Topic::Plan) => new.form != Form::Typed,
                _ => matches!(new.form, Form::Item | Form::Section),
            };
            let key = match (new.kind, &new.detail) {
                (EntityKind::Foreshadow, _) if has_list && is_in_passing => continue,
                (EntityKind::Foreshadow, _) => new.aliases.first().unwrap_or(&new.name).clone(),
                (EntityKind::Event, Detail::Dated(dated)) => dated.from.to_string(),
                (EntityKind::Fact, Detail::Dated(_)) => {
                    new.name.rsplit(": ").next().unwrap_or_default().to_owned()
                }
                // One card kept in two folders, as when somebody moves from minor to major.
                _ if new.form == Form::Card
                    && !cards.insert((sheet.stem.clone(), new.name.clone())) =>
                {
                    all.push((sheet.key, Declaration { form: Form::Typed, ..new }));
                    continue;
                }
                _ => {
                    all.push((sheet.key, new));
                    continue;
                }
            };
            let (at, first_gist) =
                firsts.entry((new.kind, key)).or_insert((all.len(), gist.clone()));
            let mut entry = (sheet.key, new.clone());
            if let Some(first) =
                all.get_mut(*at).filter(|it| are_twins(&it.1, first_gist, &new, &gist))
            {
                // A row says what the object does in a third of the tokens.
                let is_shorter =
                    first.1.form == Form::Object && agree(&first.1, first_gist, &new, &gist);
                new.name = first.1.name.clone();
                match (&first.1.detail, &mut new.detail) {
                    (Detail::Dated(old), Detail::Dated(new)) => {
                        *new = Dated { statement: new.statement.clone(), ..old.clone() }
                    }
                    (old, new) => *new = old.clone(),
                }
                entry.1 = new;
                if is_shorter {
                    std::mem::swap(first, &mut entry);
                }
            }
            all.push(entry);
        }
    }
    all
}

fn are_twins(first: &Declaration, first_gist: &str, new: &Declaration, gist: &str) -> bool {
    let is_rendered = first.form == Form::Object && new.form == Form::Row;
    match new.kind {
        // Two lists may number their hooks alike.
        EntityKind::Foreshadow => {
            let (known, id) = (terms(first_gist), terms(new.aliases.first().unwrap_or(&new.name)));
            is_rendered
                || terms(gist)
                    .iter()
                    .any(|it| it.len() > 3 && known.contains(it) && !id.contains(it))
        }
        EntityKind::Fact => is_rendered && agree(first, first_gist, new, gist),
        _ => is_rendered,
    }
}

/// Whether a row says what the object does from which it was rendered.
fn agree(object: &Declaration, object_gist: &str, row: &Declaration, gist: &str) -> bool {
    let value = gist.rsplit('|').next().unwrap_or_default().trim();
    match row.kind {
        EntityKind::Foreshadow => object.detail == row.detail,
        _ => object_gist.replace("\\\"", "\"").contains(value),
    }
}
