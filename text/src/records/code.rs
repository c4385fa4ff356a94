//! The codes of notices and errors. The manual's table of them is made of the docs below.

use serde::{Deserialize, Serialize};

/// What a notice or an error is about. Programs branch on its name, which never changes.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumIter,
    strum::EnumMessage,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
// Stored by name, so that a new code changes the meaning of none.
#[serde(into = "&str", try_from = "String")]
pub enum Code {
    /// The write has been undone already, so nothing was changed.
    AlreadyUndone,
    /// The work has several books, and the call needs one. Choose it with `path`.
    AmbiguousBook,
    /// A name may mean several entities, which are in `ambiguous`.
    AmbiguousEntity,
    /// The path is an InkOS project with several books. Give the folder of one.
    AmbiguousWork,
    /// An edit removed or renamed a heading or block that another note links to.
    AnchorBroken,
    /// A link names a heading or block that its note does not have.
    AnchorMissing,
    /// The append was taken for a retry of the last one, and added nothing.
    AppendRepeated,
    /// An archive, such as an EPUB or DOCX, is past a size limit and was left out.
    ArchiveTooLarge,
    /// A link leads to an image or another file that is not there.
    AttachmentMissing,
    /// The server was started with no folder that it may read.
    AuthorizedRootsRequired,
    /// An HTTP body was too large, too slow or cut short.
    BodyRefused,
    /// More hits did not fit the token budget.
    BudgetReached,
    /// The client cancelled the call.
    Cancelled,
    /// A `.canvas` file is not valid JSON Canvas, so its text is not searched.
    CanvasInvalid,
    /// A long text has no chapter headings, so it was cut into parts by size.
    ChaptersMadeUp,
    /// The book has no such chapter.
    ChapterNotFound,
    /// Two chapters have one number, and may be drafts of each other.
    ChapterRepeated,
    /// `inkdex.toml` has a fault. The message names its line.
    ConfigInvalid,
    /// An editor saved a note during a write. Its text is in the file that the notice names.
    ConflictCopy,
    /// The cursor is not one of this query, or the list has changed too much to go on.
    CursorInvalid,
    /// The capture is finished.
    DiagnosticRunClosed,
    /// No capture has that ref.
    DiagnosticRunNotFound,
    /// The index could not be written. Its last revision stands.
    DiskFull,
    /// A DOCX file is damaged or has a password, and was left out.
    DocxInvalid,
    /// The path may not be read.
    Eacces,
    /// The note's encoding cannot hold the change. Save it as UTF-8.
    EncodingConflict,
    /// A file was read in an encoding that is a guess. `inkdex.toml` can name it.
    EncodingUncertain,
    /// The path does not exist.
    Enoent,
    /// An EPUB has no `container.xml`, and was left out.
    EpubContainerMissing,
    /// An EPUB is encrypted, and was left out.
    EpubDrm,
    /// An EPUB is no sound archive, and was left out.
    EpubInvalidZip,
    /// An EPUB has no text, as when its pages are images, and was left out.
    EpubNoReadableSpine,
    /// An EPUB lacks its package file, and was left out.
    EpubOpfMissing,
    /// An EPUB's reading order names a part that it does not list. The rest was read.
    EpubSpineItemMissing,
    /// A part of an EPUB is not in its archive. The rest was read.
    EpubSpineResourceMissing,
    /// The query ran for 30 seconds.
    ExploreTimeLimitExceeded,
    /// No note has a value for a key that `where` names.
    FieldUnknown,
    /// A project's copies and commentary were not looked in. Give `path` to look in them.
    FilesLeftOut,
    /// Some files could not be read, so the answer may lack them. `inkdex index` says why.
    FilesSkipped,
    /// A file's name is not Unicode, so it was left out.
    FileNameInvalid,
    /// A file or folder could not be opened, and was left out.
    FileUnreadable,
    /// A folder is nested past the limit, and was left out.
    FolderTooDeep,
    /// A file is in a format that is not read, such as PDF.
    FormatUnsupported,
    /// A note's front matter does not parse. Only an edit that mends it is allowed.
    FrontMatterInvalid,
    /// The front matter has a form that cannot be edited safely. Use `find` and `replace`.
    FrontMatterNotEditable,
    /// The write stands, but Git did not commit it.
    GitCommitFailed,
    /// The write stands, but a note was left out of the commit. The message says why.
    GitNotCommitted,
    /// `--git` cannot commit in this vault. The message says why.
    GitUnavailable,
    /// The write would replace text that the call has not shown it has read.
    HashRequired,
    /// The server does not go by the request's `Host`.
    HostDenied,
    /// One line of an ignore file has no effect.
    IgnoreRuleInvalid,
    /// Indexing is not done yet. Repeat the call.
    IndexBuilding,
    /// Another process is writing the index.
    IndexBusy,
    /// Another program's file is at the index's path, so the index went beside it.
    IndexDisplaced,
    /// The index could not be read or written. Its last revision stands.
    IndexIoError,
    /// The index was damaged, and has been built again. Nothing is lost.
    IndexRebuilt,
    /// The index is of another version. The next query rebuilds it.
    IndexSchemaIncompatible,
    /// The index was of another version, and has been built again.
    IndexSchemaRebuilt,
    /// Files have changed, and the index has yet to catch up.
    IndexSourceChanged,
    /// The index is damaged. The next query rebuilds it.
    IndexValidationFailed,
    /// An InkOS book is read from `works/`, and its old folder was left out.
    InkosBookMigrated,
    /// An InkOS book lacks the files of some chapters.
    InkosChapterGap,
    /// An InkOS state file is broken JSON, and was read as text.
    InkosJsonInvalid,
    /// Two different InkOS cards have one name.
    InkosRoleAliasConflict,
    /// Inkdex has a fault. Please report it.
    InternalError,
    /// An argument is unknown, missing or out of bounds.
    InvalidArgument,
    /// A capture action lacks `development` or its ref, or too many captures are active.
    InvalidDiagnosticRequest,
    /// A path could not be read or written.
    IoError,
    /// Links ask for the new note by its title, and so do not lead to it.
    LinksByTitle,
    /// The edit stands, but its new links could not be checked.
    LinksNotChecked,
    /// Some links keep a note's old name. The message says why.
    LinksNotRewritten,
    /// A link fits several notes.
    LinkAmbiguous,
    /// A symbolic link leads nowhere, and was left out.
    LinkBroken,
    /// A link leads to no note.
    LinkDead,
    /// No link could name the note under its new name, so it was not moved.
    LinkNotRewritable,
    /// A file that may be part of the manuscript cannot be read, so the answer lacks it.
    ManuscriptNotRead,
    /// There are too many notes to read as sheets, so the packet comes from search alone.
    ManyNotes,
    /// A Markdown file is past the limit for parsing its markup.
    MarkdownTooLarge,
    /// The XML inside a file is damaged, and the file was left out.
    MarkupInvalid,
    /// A file's markup is nested past the limit.
    MarkupTooDeep,
    /// Two entries of the cast may be one person. The message has the evidence and the setting that joins them.
    MayBeOne,
    /// The models named took part in the ranking.
    ModelsUsed,
    /// A model's files are missing or damaged. A search goes on without it.
    ModelDamaged,
    /// A model could not be downloaded.
    ModelDownloadFailed,
    /// A model was not used, since it does not know the language of the query or the text.
    ModelLanguage,
    /// There is no model of that name or in that folder.
    ModelNotFound,
    /// A model is of a kind that Inkdex cannot run.
    ModelUnsupported,
    /// Another note has the same name or title.
    NameShared,
    /// Several notes have that name. Give the whole path.
    NoteAmbiguous,
    /// The note goes on. Pass `nextCursor` for the rest.
    NoteContinues,
    /// The vault's rules do not apply to this note.
    NoteExempt,
    /// A note has that name, title or alias already.
    NoteExists,
    /// There is no such note yet, though links ask for it.
    NoteMissing,
    /// No note has that path.
    NoteNotFound,
    /// An append made the log or daily note that it wrote to.
    NoteStarted,
    /// The note is past the size that can be written.
    NoteTooLarge,
    /// No note has the tag or heading that was to be renamed.
    NothingToRename,
    /// A pipe or a device was left out.
    NotARegularFile,
    /// The HTTP server has no such route.
    NotFound,
    /// A file holds binary data, and was left out.
    NotText,
    /// An undo left a file or some lines as they are, since they were edited later.
    NotUndone,
    /// The query has no word, number or character to look for.
    NoMatchingTerms,
    /// Nothing matches. The message says what to try.
    NoResults,
    /// The vault has no `SCHEMA.md`, so any tag is valid, and no rule holds unless its settings ask for some.
    NoSchema,
    /// An ODT file is damaged or has a password, and was left out.
    OdtInvalid,
    /// Pages of the request's `Origin` may not call the server.
    OriginDenied,
    /// The hash is of one part of the note, and the write reaches outside it.
    PartialHash,
    /// The path, or where its link leads, is outside the roots or is no note.
    PathNotAllowed,
    /// The work has no such `path`.
    PathNotFound,
    /// A writing tool's project file is damaged or too long, so its order is not used.
    ProjectFileInvalid,
    /// A server without tokens saw a forwarding header.
    ProxyDenied,
    /// The query is over the limit, which the message gives.
    QueryTooLarge,
    /// The text occurs only where it starts or ends inside a word.
    QuoteInsideWords,
    /// A fault in Inkdex stopped the reading of one file.
    ReaderFailed,
    /// The schema, `raw/` and a manuscript's chapters are protected from writes.
    ReadOnly,
    /// A file in `.inkdex/` is damaged, or comes from a newer Inkdex.
    RecordUnreadable,
    /// The reply was cut to a limit. The message says how to get the rest.
    ResponseTruncated,
    /// An RTF file ends before its last brace. It was read as far as it goes.
    RtfCutShort,
    /// A file that is named `.rtf` is not RTF, and was left out.
    RtfInvalid,
    /// The schema's file could not be read.
    SchemaUnreadable,
    /// The note would break a rule. Each problem has its fix.
    SchemaViolation,
    /// Several headings fit. Name one as the error lists it.
    SectionAmbiguous,
    /// The note has no such heading.
    SectionNotFound,
    /// Too many calls are in flight. `Retry-After` says when to come back.
    ServerBusy,
    /// The work has several books, so the packet comes from search alone.
    SeveralBooks,
    /// A large file was saved while it was read, and was left out this time.
    SourceChangedDuringRead,
    /// A file is past its format's size limit, and was left out.
    SourceFileTooLarge,
    /// The folder of a work, a root or a vault is not there.
    SourceUnavailable,
    /// The note has changed since it was read.
    StaleHash,
    /// `taskType` is none of the four. The message says which was taken.
    TaskTypeUnknown,
    /// `SCHEMA.md` lists no tags, so any tag is valid.
    TaxonomyEmpty,
    /// A new note's template has scripts that were left out, or could not be used.
    TemplateIncomplete,
    /// A word that no passage has was searched for in the spelling that the message gives.
    TermsCorrected,
    /// The text of `find` occurs more than once.
    TextAmbiguous,
    /// Some bytes of a file are invalid in its encoding. The rest was read.
    TextBytesReplaced,
    /// The text of `find` does not occur.
    TextNotFound,
    /// The write would remove text that its caller has not read.
    TextUnseen,
    /// Text that is not known to lie before the cut was withheld.
    TextWithheld,
    /// The timeline is in reading order, and not in the story's own time.
    TimelineProjection,
    /// `tokens.json` is damaged, so nobody is let in.
    TokensUnreadable,
    /// The bearer token's time is up.
    TokenExpired,
    /// The bearer token is missing, wrong or revoked.
    TokenInvalid,
    /// Some calls of a capture failed.
    ToolFailuresObserved,
    /// A move cannot be taken back, since the file has moved again, is gone, or its old name is taken.
    UndoBlocked,
    /// No passage has the words that the message names.
    UnmatchedTerms,
    /// Links lead to a name that no sheet describes.
    UnresolvedReference,
    /// The path holds nothing that can be indexed.
    UnsupportedSource,
    /// The answer is that of a book which ends at the cut.
    UntilChapter,
    /// Two vaults have one name.
    VaultNameTaken,
    /// No vault within reach has that name.
    VaultNotFound,
    /// Some of the work's vectors are still to be computed, so none was used.
    VectorsPending,
    /// The work is too large to be embedded unless that is asked for.
    VectorsSkipped,
    /// The write stands, but old versions could not be deleted.
    VersionsNotPruned,
    /// No version of the note with that hash is kept.
    VersionNotFound,
    /// No work under the roots has the ref.
    WorkRefNotFound,
    /// The vault has no write with that id.
    WriteNotFound,
    /// A write whose process died has been finished or undone.
    WriteRecovered,
    /// A write failed and could not be undone. The next call settles it.
    WriteUnfinished,
}

impl Code {
    /// The code as replies give it, such as `NO_RESULTS`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl TryFrom<String> for Code {
    type Error = strum::ParseError;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}
