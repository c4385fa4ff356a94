//! The team server's bearer tokens. Only their hashes are stored.
//!
//! The file is read for each request, so a token that is added or revoked counts at once.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use inkdex_library::pipeline::decode;
use inkdex_library::{Homes, create_private_folder};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::now;
use crate::secret::{secret, sha256};

const FORMAT: u32 = 1;
const LONGEST_NAME: usize = 64;

/// Why tokens could not be read or changed.
#[derive(Debug, thiserror::Error)]
pub enum TokenError {
    /// There is no configuration folder.
    #[error("there is no configuration folder for tokens; name one with INKDEX_CONFIG_DIR")]
    NoHome,
    /// The name is unfit for a log or a commit.
    #[error("a token's name must have 1 to 64 characters, on one line, and no < or >")]
    BadName,
    /// A token has this name already.
    #[error("a token is named {0:?} already; revoke it, or choose another name")]
    NameTaken(String),
    /// No token has this name.
    #[error("no token is named {0:?}; `inkdex token list` shows the names")]
    Unknown(String),
    /// The file is damaged.
    #[error("{}: {cause}; mend the file, or delete it and add the tokens again", path.display())]
    Unusable {
        /// The file.
        path: PathBuf,
        /// Its fault.
        cause: serde_json::Error,
    },
    /// The file has a later format.
    #[error("{} was written by a newer Inkdex; update this one", .0.display())]
    Newer(PathBuf),
    /// The file could not be read or written.
    #[error("the tokens could not be read or stored: {0}")]
    Io(#[from] io::Error),
}

/// Who holds a token, and what they may reach.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Grant {
    /// The author of the notes written with the token.
    pub name: String,
    /// The token may not call the tools that change files.
    pub read_only: bool,
    /// `None` reaches all that the server has.
    pub only: Option<Reach>,
    /// When it stops working, if ever.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<Timestamp>,
}

impl Grant {
    /// Whether its time is up.
    pub fn has_expired(&self) -> bool {
        self.expires.is_some_and(|end| end <= Timestamp::now())
    }

    /// What is stored in place of the token. It covers the expiry, so a release that knows nothing
    /// of expiry refuses the token, and does not honour it for ever.
    fn hash_of(&self, token: &str) -> String {
        sha256(format!("{token}{}", self.expires.map(|end| end.to_string()).unwrap_or_default()))
    }
}

/// The folders and vaults of a limited token, which reaches nothing else of either kind.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reach {
    /// Real paths.
    pub roots: Vec<PathBuf>,
    /// The names of the vaults.
    pub vaults: Vec<String>,
}

/// A token as it is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Token {
    /// What it allows.
    #[serde(flatten)]
    pub grant: Grant,
    /// When it was made.
    pub created: String,
    sha256: String,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: u32,
    tokens: T,
}

/// The file that holds the tokens.
#[derive(Clone, Debug)]
pub struct Tokens {
    file: PathBuf,
}

impl Tokens {
    /// The tokens in the configuration folder.
    pub fn in_home(homes: &Homes) -> Result<Self, TokenError> {
        Ok(Self { file: homes.config.as_ref().ok_or(TokenError::NoHome)?.join("tokens.json") })
    }

    /// False until the first token is added, and true even once all are revoked.
    pub fn were_ever_made(&self) -> bool {
        self.file.exists()
    }

    /// Every token, in the order in which they were made.
    pub fn list(&self) -> Result<Vec<Token>, TokenError> {
        let unusable = |cause| TokenError::Unusable { path: self.file.clone(), cause };
        let bytes = match fs::read(&self.file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            other => other?,
        };
        // The format is read first, so that a newer file is not taken for a damaged one.
        match serde_json::from_str::<Stored<Value>>(&decode(&bytes, None).text).map_err(unusable)? {
            Stored { format: FORMAT, tokens } => serde_json::from_value(tokens).map_err(unusable),
            _ => Err(TokenError::Newer(self.file.clone())),
        }
    }

    /// Returns the token itself, which nothing can recover later.
    pub fn add(&self, grant: Grant) -> Result<String, TokenError> {
        // The name goes into front matter, the audit trail and a commit's author.
        let name = &grant.name;
        let is_awkward = |character: char| character.is_control() || "<>".contains(character);
        if name.trim().is_empty()
            || name.chars().count() > LONGEST_NAME
            || name.contains(is_awkward)
        {
            return Err(TokenError::BadName);
        }
        let token = format!("inkdex_{}", secret::<32>()?);
        self.change(|tokens| {
            tokens.retain(|known| known.grant.name != grant.name || !known.grant.has_expired());
            if tokens.iter().any(|known| known.grant.name == grant.name) {
                return Err(TokenError::NameTaken(grant.name));
            }
            tokens.push(Token { sha256: grant.hash_of(&token), grant, created: now() });
            Ok(())
        })?;
        Ok(token)
    }

    /// Ends the token of this name.
    pub fn revoke(&self, name: &str) -> Result<(), TokenError> {
        self.change(|tokens| {
            let at = tokens.iter().position(|token| token.grant.name == name);
            tokens.remove(at.ok_or_else(|| TokenError::Unknown(name.into()))?);
            Ok(())
        })
    }

    /// Hashes are compared, so the time that it takes tells nothing of a token.
    pub(super) fn grant_of(&self, token: &str) -> Result<Option<Grant>, TokenError> {
        let is_it = |known: &Token| known.sha256 == known.grant.hash_of(token);
        Ok(self.list()?.into_iter().find(is_it).map(|known| known.grant))
    }

    /// One process at a time, and a reader sees the old file or the new.
    fn change(
        &self,
        edit: impl FnOnce(&mut Vec<Token>) -> Result<(), TokenError>,
    ) -> Result<(), TokenError> {
        let folder = self.file.parent().unwrap_or(Path::new("."));
        create_private_folder(folder)?;
        let lock = File::create(self.file.with_extension("lock"))?;
        lock.lock()?;
        let mut tokens = self.list()?;
        edit(&mut tokens)?;
        let stored = serde_json::to_vec_pretty(&Stored { format: FORMAT, tokens });
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(&stored.map_err(io::Error::other)?)?;
        draft.as_file().sync_all()?;
        draft.persist(&self.file).map_err(|failed| failed.error)?;
        Ok(())
    }
}
