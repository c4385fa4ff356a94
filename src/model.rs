//! `inkdex model`.

use std::io::{self, Write};
use std::path::PathBuf;

use indicatif::DecimalBytes;
use inkdex_library::Homes;
use inkdex_library::meaning::{Languages, Model, ModelError, ModelStore};

use crate::example;
use crate::failure::Failure;
use crate::output::{print, print_json, printable};
use crate::progress::Bar;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Download models from Hugging Face, or copy them from folders
    #[command(after_help = example("model add intfloat/e5-small-v2 cross-encoder/ms-marco-MiniLM-L6-v2"))]
    Add {
        /// An embedding model or a reranker
        #[arg(value_name = "NAME_OR_FOLDER", required = true)]
        sources: Vec<PathBuf>,
        /// The languages that they know, such as en,zh or multilingual [default: as each says]
        #[arg(long, value_name = "CODES", value_parser = parse_languages)]
        languages: Option<Languages>,
    },
    /// Show each model, and check its files
    #[command(after_help = example("model list"))]
    List {
        /// Print the models as JSON
        #[arg(long)]
        json: bool,
    },
    /// Delete a model
    #[command(after_help = example("model remove intfloat/e5-small-v2"))]
    Remove {
        /// Its name, as the list gives it
        name: String,
    },
}

pub fn run(command: Command) -> Result<(), Failure> {
    let folder = Homes::from_environment().models;
    let no_folder = || Failure::failed("there is no data folder; set INKDEX_MODEL_DIR");
    let store = ModelStore::new(folder.ok_or_else(no_folder)?);
    match command {
        Command::Add { sources, languages } => {
            for source in sources {
                let bar = Bar::of_download();
                let model = store.add(&source, languages.clone(), &|file, done, length| {
                    bar.show(done, length, file.into());
                })?;
                drop(bar);
                print(|text| describe(text, &model))?;
            }
        }
        Command::List { json } => list(&store, json)?,
        Command::Remove { name } => store.remove(&name)?,
    }
    Ok(())
}

fn list(store: &ModelStore, as_json: bool) -> Result<(), Failure> {
    let (mut models, mut faults) = (Vec::new(), Vec::new());
    for model in store.list() {
        match model.and_then(|model| store.verify(&model).map(|()| model)) {
            Ok(model) => models.push(model),
            Err(error) => faults.push(error),
        }
    }
    match as_json {
        true => print_json(&models)?,
        false => print(|text| models.iter().try_for_each(|model| describe(text, model)))?,
    }
    let count = faults.len();
    faults.into_iter().for_each(|fault| _ = Failure::from(fault).report());
    if count == 0 { Ok(()) } else { Err(Failure::Reported) }
}

fn describe(text: &mut Vec<u8>, Model { name, card, bytes, .. }: &Model) -> io::Result<()> {
    writeln!(
        text,
        "{}: {} for {}, {}",
        printable(name),
        card.kind,
        card.languages,
        DecimalBytes(*bytes)
    )
}

fn parse_languages(codes: &str) -> Result<Languages, &'static str> {
    let codes: Vec<_> = codes.split(',').collect();
    let are_all_codes = codes.iter().all(|code| Languages::from_tags(&[code]).is_some());
    Languages::from_tags(&codes)
        .filter(|_| are_all_codes)
        .ok_or("give two-letter codes such as en,zh, or multilingual")
}

impl From<ModelError> for Failure {
    fn from(error: ModelError) -> Self {
        let (code, remedy) = error.advice();
        Self::failed(format!("{error} [{code}]\n{remedy}"))
    }
}
