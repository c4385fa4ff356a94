//! Tantivy on all cores, with `en_stem` or pairs of characters, and stored text.

use std::path::Path;

use anyhow::Result;
use tantivy::collector::TopDocs;
use tantivy::indexer::NoMergePolicy;
use tantivy::query::BooleanQuery;
use tantivy::schema::{IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::NgramTokenizer;
use tantivy::{Index, IndexWriter, Term, doc};

use crate::{Baseline, Language, Queries, TOP, Timings, passages};

/// As much as Inkdex allows itself.
const WRITER_MEMORY: usize = 400_000_000;
const FIELD: &str = "text";
const PAIRS: &str = "pairs";

/// The stock form stores positions, and merges segments as it goes. The tuned form stores no
/// positions, like Inkdex. It never merges while its build is timed, and is merged into one
/// segment before its queries are.
pub struct Tantivy<const TUNED: bool>;

impl<const TUNED: bool> Baseline for Tantivy<TUNED> {
    fn index(language: Language, passages: &Path, folder: &Path) -> Result<()> {
        let indexing = TextFieldIndexing::default()
            .set_index_option(match TUNED {
                true => IndexRecordOption::WithFreqs,
                false => IndexRecordOption::WithFreqsAndPositions,
            })
            .set_tokenizer(match language {
                Language::English => "en_stem",
                Language::Chinese => PAIRS,
            });
        let mut schema = Schema::builder();
        let options = TextOptions::default().set_indexing_options(indexing) | STORED;
        let text = schema.add_text_field(FIELD, options);
        let index = with_pairs(Index::create_in_dir(folder, schema.build())?)?;
        let mut writer = index.writer(WRITER_MEMORY)?;
        if TUNED {
            writer.set_merge_policy(Box::new(NoMergePolicy));
        }
        for passage in passages::read(passages)? {
            writer.add_document(doc!(text => passage?))?;
        }
        writer.commit()?;
        Ok(writer.wait_merging_threads()?)
    }

    fn query(_: Language, queries: &Queries, folder: &Path) -> Result<Timings> {
        let index = with_pairs(Index::open_in_dir(folder)?)?;
        let segments = index.searchable_segment_ids()?;
        if TUNED && segments.len() > 1 {
            let mut writer: IndexWriter = index.writer(WRITER_MEMORY)?;
            writer.merge(&segments).wait()?;
            writer.wait_merging_threads()?;
        }
        let text = index.schema().get_field(FIELD)?;
        let mut analyser = index.tokenizer_for_field(text)?;
        let searcher = index.reader()?.searcher();
        let top = TopDocs::with_limit(TOP).order_by_score();
        queries.time(|query| {
            let mut terms = Vec::new();
            analyser
                .token_stream(query)
                .process(&mut |token| terms.push(Term::from_field_text(text, &token.text)));
            // A plain union of terms, which is the form that Tantivy prunes with block-max WAND.
            Ok(searcher.search(&BooleanQuery::new_multiterms_query(terms), &top)?.len())
        })
    }
}

fn with_pairs(index: Index) -> Result<Index> {
    index.tokenizers().register(PAIRS, NgramTokenizer::all_ngrams(2, 2)?);
    Ok(index)
}
