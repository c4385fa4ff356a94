//! What the rules know of English: titles, grammar and verbs of speech, but nobody's name.

use std::sync::LazyLock;

use foldhash::HashMap;
use inkdex_text::numerals::lowercase_word;

pub const MALE_TITLE: u16 = 1;
pub const FEMALE_TITLE: u16 = 1 << 1;
pub const OTHER_TITLE: u16 = 1 << 2;
pub const TITLE: u16 = MALE_TITLE | FEMALE_TITLE | OTHER_TITLE;
/// A full stop after it ends no sentence.
pub const ABBREVIATED: u16 = 1 << 3;
pub const SPEAKS: u16 = 1 << 4;
/// Follows a person more often than a thing.
pub const ACTS: u16 = 1 << 5;
pub const LEADS_PLACE: u16 = 1 << 6;
pub const DETERMINER: u16 = 1 << 7;
pub const NEVER_NAME: u16 = 1 << 8;
pub const ENDS_PLACE: u16 = 1 << 9;
/// Stands in lower case inside a name.
pub const PARTICLE: u16 = 1 << 10;
pub const HE: u16 = 1 << 11;
pub const SHE: u16 = 1 << 12;
pub const LEADS_PERSON: u16 = 1 << 13;

const CLASSES: [(u16, &str); 14] = [
    (
        MALE_TITLE,
        "mr mister mester master massa mars sir lord uncle father brother king prince duke count baron earl squire \
         grandfather grandpa monsieur signor herr don friar parson",
    ),
    (
        FEMALE_TITLE,
        "mrs ms miss missus missis lady dame aunt auntie aunty grandmother mother sister queen princess duchess countess baroness \
         madam madame mme mademoiselle mlle signora frau mistress widow granny grandma",
    ),
    (
        OTHER_TITLE,
        "dr doctor professor prof captain capt colonel col major general lieutenant sergeant \
         corporal admiral commander inspector detective constable officer agent judge reverend \
         rev bishop cousin nurse senator president governor mayor farmer",
    ),
    (ABBREVIATED, "mr mrs ms dr prof capt col rev mme mlle st"),
    (
        SPEAKS,
        "said says asked asks replied replies answered cried exclaimed whispered shouted muttered \
         murmured added continued returned observed remarked repeated demanded inquired enquired \
         thought laughed sighed called snapped agreed declared interrupted rejoined resumed \
         suggested protested insisted growled explained told spoke quoth",
    ),
    (
        ACTS,
        "had looked smiled nodded turned took went came sat stood felt knew saw shook walked did \
         could would made gave put found heard rose ran held kept left stared shrugged frowned \
         paused waited watched wanted began tried got opened pulled set looks smiles nods turns \
         takes knows who himself herself",
    ),
    (LEADS_PLACE, "in at from near into through across towards toward reached leave visit"),
    (DETERMINER, "the a an this these those some any every two many no our their"),
    (
        NEVER_NAME,
        "i a an the and but or nor so yet for if as at by in on of to up no not yes oh ah o he she \
         it we you they me him her us them my his its our your their this that these those there \
         here then now when where why how what who whom which while well with without from after \
         before do does did is are was were be have has had let all some one thou thy thee ye \
         tis twas mine nature nobody somebody everyone everybody someone nothing something chapter book \
         part volume god heaven heavens christ jesus providence christmas easter monday tuesday \
         wednesday thursday friday saturday sunday january february september october november \
         december july english french german italian spanish american british irish scotch \
         scottish dutch latin greek russian chinese indian roman christian majesty highness \
         excellency ladyship lordship papa mamma mama mom mum dad daddy ma pa okay ok esq \
         gutenberg illustration",
    ),
    (
        ENDS_PLACE,
        "street road lane square park hall house court castle abbey church college school inn hotel \
         river lake sea ocean bay island islands isle mountain mountains valley forest town city \
         county bridge gate tower harbour harbor farm manor grange lodge cottage place heights \
         avenue station market yard gardens garden company club office row point",
    ),
    (PARTICLE, "de van von du la le der di da del al"),
    (HE, "he his himself"),
    (SHE, "she her herself"),
    (LEADS_PERSON, "with dear dearest poor old young little tell ask let gave"),
];

/// The classes of each listed word, by its lower-case form.
static CLASS_OF: LazyLock<HashMap<&[u8], u16>> = LazyLock::new(|| {
    let mut classes = HashMap::default();
    for (class, words) in CLASSES {
        words.split(' ').for_each(|word| *classes.entry(word.as_bytes()).or_default() |= class);
    }
    classes
});

pub fn class_of(word: &str) -> u16 {
    CLASS_OF.get(lowercase_word(word, &mut [0; 12])).copied().unwrap_or(0)
}
