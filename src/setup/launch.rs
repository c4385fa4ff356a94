//! The command that a client is to run. A client starts it from any folder and without the shell's
//! variables, so every path is absolute and every setting is spelt out.

use std::env;
use std::path::{self, Path};

use inkdex_library::{Homes, Library, Roots, VaultSpec, Vaults};

use crate::failure::Failure;
use crate::serve::Offer;

/// The option that a new entry gets unasked, since a model pays for each token of a reply.
pub const BRIEF: &str = "--brief";

pub fn program() -> Result<String, Failure> {
    absolute(&env::current_exe()?)
}

/// With nothing named it is the current folder, unless that holds all of the user's home.
pub fn roots(offer: &Offer) -> Result<Roots, Failure> {
    if !offer.roots().is_empty() || !offer.vaults().is_empty() {
        return Ok(Roots::new(offer.roots())?);
    }
    let (here, home) = (Roots::new(["."])?, Roots::new(env::home_dir()).unwrap_or_default());
    Ok(if home.folders().any(|home| here.contains(home)) { Roots::default() } else { here })
}

pub fn arguments(roots: &Roots, offer: &Offer) -> Result<Vec<String>, Failure> {
    let mut words = vec!["serve".to_owned()];
    for root in roots.folders() {
        words.push(absolute(root)?);
    }
    let specs = offer.wiki.specs(&offer.vaults(), offer.read_only);
    for (spec, vault) in specs.iter().zip(tried_out(&specs)?.all()) {
        let name = spec.name.as_ref().map(|name| format!("{name}=")).unwrap_or_default();
        words.extend(["--wiki".into(), name + &absolute(vault.root())?]);
    }
    if let Some(VaultSpec { index_file, options, .. }) = specs.first() {
        words.extend(offer.wiki.author().map(|author| format!("--author={author}")));
        words.extend(options.git.then(|| "--git".into()));
        for (option, file) in
            [("--shared-schema", &options.shared_schema), ("--index-db", index_file)]
        {
            if let Some(file) = file {
                words.extend([option.into(), absolute(file)?]);
            }
        }
    }
    words.extend(offer.read_only.then(|| "--read-only".into()));
    words.extend((!roots.is_empty()).then(|| BRIEF.into()));
    Ok(words)
}

/// Whoever keeps indexes out of their folders wants the server to do so too.
pub fn variable() -> Result<Option<(&'static str, String)>, Failure> {
    let indexes = Homes::from_environment().indexes;
    indexes.map(|folder| Ok(("INKDEX_INDEX_DIR", absolute(&folder)?))).transpose()
}

/// Clients hide why a server did not start, so that is found out now. No index is left behind.
fn tried_out(specs: &[VaultSpec]) -> Result<Vaults, Failure> {
    for file in specs.iter().filter_map(|spec| spec.index_file.as_ref()) {
        let mut folders = file.ancestors().skip(1);
        if let Some(obstacle) = folders.find(|folder| folder.is_file()) {
            let obstacle = obstacle.display();
            return Err(Failure::failed(format!(
                "{obstacle} is no folder; give another --index-db"
            )));
        }
    }
    let scratch = tempfile::tempdir()?;
    let homes = Homes { indexes: Some(scratch.path().into()), ..Homes::default() };
    let specs = specs.iter().map(|spec| VaultSpec { index_file: None, ..spec.clone() });
    Ok(Vaults::open(&Library::new(Roots::default(), homes), specs.collect())?)
}

fn absolute(path: &Path) -> Result<String, Failure> {
    path::absolute(path)?.into_os_string().into_string().map_err(|_| {
        let path = path.display();
        Failure::failed(format!("{path} is not Unicode, so no settings can name it; rename it"))
    })
}
