//! Front matter that a caller sends, laid over a note's own. No key or comment is lost on the way.

use std::collections::{HashMap, HashSet};

use inkdex_formats::markdown::{Syntax, Value};

use crate::error::WikiError;
use crate::note::edit::MAX_NAMES;
use crate::note::page::Page;
use serde_json::Value as Json;
impl Page {
    /// Everything above the body, as a page of its own that ends with a line end.
    pub(crate) fn front(&self) -> Self {
        let front = &self.text[..self.markdown.body_start];
        let is_unended = !front.is_empty() && !front.ends_with('\n');
        Self::parse(format!("{front}{}", "\n".repeat(is_unended.into())))
    }

    /// This page's front matter with that of `given` in place of it, key by key.
    pub(crate) fn front_under(&self, given: &Self) -> Result<Self, WikiError> {
        let (old, given) = (self.front(), given.front());
        let sent: HashSet<&str> = given.text.lines().collect();
        let is_complete =
            old.properties.0.iter().all(|(key, _)| given.properties.get(key).is_some())
                && old.text.lines().all(|line| !line.contains('#') || sent.contains(line))
                && (old.text.is_empty() || old.syntax() == given.syntax());
        match old.fault {
            Some(_) => old.salvaged_into(given),
            None if is_complete => Ok(given),
            None => old.with_keys_of(&given, |_| true),
        }
    }

    /// Takes the `wanted` keys of `given`, each where this page has it or else at the end.
    pub(crate) fn with_keys_of(
        &self,
        given: &Self,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Self, WikiError> {
        if (self.syntax(), given.syntax()) != (Syntax::Yaml, Syntax::Yaml) {
            return self.with_translated_keys(given, wanted);
        }
        let own: HashMap<_, _> =
            self.entries().into_iter().map(|(key, entry)| (key.to_lowercase(), entry)).collect();
        let (mut edits, mut added) = (Vec::new(), String::new());
        for (key, entry) in given.entries().iter().filter(|(key, _)| wanted(key)) {
            let lines = given.lines_of(entry);
            match own.get(&key.to_lowercase()) {
                None => added += &given.text[lines],
                // The old comment stays, unless a new one comes.
                Some(old) if given.text[entry.value.end..lines.end].trim().is_empty() => {
                    let text = given.text[entry.key.end..entry.value.end].to_owned();
                    edits.push((old.key.end..old.value.end, text));
                }
                Some(old) => edits.push((self.lines_of(old), given.text[lines].to_owned())),
            }
        }
        let known: HashSet<&str> = self.text.lines().collect();
        let comments = given.text[..given.markdown.body_start].split_inclusive('\n');
        added.extend(
            comments.filter(|line| line.starts_with('#') && !known.contains(line.trim_end())),
        );
        edits.sort_by_key(|(range, _)| range.start);
        edits.dedup_by_key(|(range, _)| range.start);
        let page = self.with_edits(edits).with_front_lines(&added);
        let is_taken = |key: &str| wanted(key) && given.properties.get(key).is_some();
        let kept = self.properties.0.iter().filter(|(key, _)| !is_taken(key));
        let mut meant = given.properties.0.iter().filter(|(key, _)| wanted(key)).chain(kept);
        match meant.find(|(key, value)| page.properties.get(key) != Some(value)) {
            Some((key, _)) => Err(WikiError::KeyNotEditable { key: key.clone() }),
            None => Ok(page),
        }
    }

    fn with_translated_keys(
        &self,
        given: &Self,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Self, WikiError> {
        if given.properties.0.len() > MAX_NAMES {
            return Err(WikiError::BadArgument(format!("a call sets at most {MAX_NAMES} keys")));
        }
        let typed = given.typed_properties();
        let mut page = self.clone();
        for (key, value) in given.properties.0.iter().filter(|(key, _)| wanted(key)) {
            page = page.set_value(key, &as_typed(value, &typed[key]))?;
        }
        Ok(page)
    }

    /// The front matter with its numbers, booleans and maps, or `null` if there is none to read.
    pub(crate) fn typed_properties(&self) -> Json {
        let Some(front) = &self.markdown.front_matter else { return Json::Null };
        let inner = &self.text[front.yaml.clone()];
        match front.syntax {
            Syntax::Toml => toml::from_str(inner).unwrap_or_default(),
            Syntax::Yaml | Syntax::Json => serde_saphyr::from_str(inner).unwrap_or_default(),
        }
    }

    /// `given` with the lines of this unreadable front matter that belong to keys it lacks.
    fn salvaged_into(&self, given: Self) -> Result<Self, WikiError> {
        let inner = self.markdown.front_matter.as_ref().map_or(0..0, |front| front.yaml.clone());
        let mut is_kept = true;
        let lines = self.text[inner].split_inclusive('\n').filter(|line| {
            if !line.starts_with([' ', '\t', '-', '\n']) {
                let key = line.split(':').next().unwrap_or_default();
                is_kept = given.properties.get(key.trim_matches([' ', '"', '\''])).is_none();
            }
            is_kept
        });
        let page = given.with_front_lines(&lines.collect::<String>());
        if page.fault.is_some() || self.syntax() != Syntax::Yaml {
            self.check_front_matter()?;
        }
        Ok(page)
    }
}

/// A value with the type that a typed reading gave it, if that kept its text: `007` is not 7.
pub(crate) fn as_typed(value: &Value, typed: &Json) -> Json {
    let scalar = |text: &String, typed: &Json| {
        let is_same = (typed.is_number() || typed.is_boolean()) && text.eq(&typed.to_string());
        if is_same { typed.clone() } else { text.as_str().into() }
    };
    match value {
        Value::Empty => Json::Null,
        Value::Text(text) => scalar(text, typed),
        Value::List(items) => {
            items.iter().zip(0..).map(|(one, nth)| scalar(one, &typed[nth])).collect()
        }
        Value::Map => typed.clone(),
    }
}
