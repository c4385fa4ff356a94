//! Prints all that the rules find in a book, as JSON. Its chapters come on standard input as a JSON
//! list of strings; each argument declares a person, as names divided by commas.

use std::time::Instant;

use inkdex_cast::{Book, Declarations, Declared, EntryId, Kind};
use serde_json::{Value, json};

fn main() -> Result<(), serde_json::Error> {
    let chapters: Vec<String> = serde_json::from_reader(std::io::stdin().lock())?;
    let chapters: Vec<&str> = chapters.iter().map(String::as_str).collect();
    let declare = |names: String| Declared {
        kind: Kind::Character,
        names: names.split(',').map(str::to_owned).collect(),
    };
    let entities = std::env::args().skip(1).map(declare).collect();
    let start = Instant::now();
    let book = Book::read(&chapters, &Declarations { entities, ..Declarations::default() });
    let joined = start.elapsed();
    let readings = book.readings(0..chapters.len());
    let seconds = [joined, start.elapsed() - joined].map(|time| time.as_secs_f64());
    let ids = |ids: &[EntryId]| ids.iter().map(|id| id.0).collect::<Vec<_>>();
    let entries = (0..).map(EntryId).zip(&book.cast.entries).map(|(id, entry)| {
        let lines = book.profile(id).into_iter().map(|line| {
            let sentence = &chapters[line.chapter][line.sentence.range()];
            json!([line.facet, line.chapter, &sentence[line.excerpt(sentence)], line.value, line.conflicts])
        });
        let ties = book.ties(id, None).into_iter();
        json!({
            "names": entry.names, "shared": entry.shared_names, "kind": format!("{:?}", entry.kind),
            "sex": entry.sex, "confidence": entry.confidence, "profile": lines.collect::<Value>(),
            "ties": ties.map(|(_, tie)| json!([tie.holder.0, tie.word, tie.relative.0])).collect::<Value>(),
        })
    });
    let read = readings.iter().map(|&(chapter, reading)| {
        let mentions = book.mentions(chapter).iter().map(|it| json!([it.span.start, it.span.end, it.entry.0]));
        let speeches = reading.speeches.iter().map(|it| {
            json!([it.span.start, it.span.end, it.speaker.map(|id| id.0), it.basis, it.confidence, it.listener.map(|id| id.0)])
        });
        let scenes = reading.scenes.iter().map(|it| {
            json!([it.span.start, ids(&it.speaking), ids(&it.present), ids(&it.mentioned)])
        });
        json!({
            "narrator": book.narrator(chapter).map(|id| id.0), "mentions": mentions.collect::<Value>(),
            "speeches": speeches.collect::<Value>(), "scenes": scenes.collect::<Value>(),
        })
    });
    let doubts = book.cast.doubts.iter().map(|doubt| json!([ids(&doubt.entries), doubt.reason]));
    let (entries, read): (Value, Value) = (entries.collect(), read.collect());
    let all = json!({"entries": entries, "chapters": read, "doubts": doubts.collect::<Value>(), "seconds": seconds});
    println!("{all}");
    Ok(())
}
