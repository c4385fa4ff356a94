//! What the rules know of English words: grammar, titles, and the words of each facet. No list
//! holds anybody's name.

use std::sync::LazyLock;

use foldhash::HashMap;

/// A set of the classes below.
pub type Classes = u64;

/// Numbers each class, and gathers them with their words in `LISTS`.
macro_rules! classes {
    ($($(#[$doc:meta])* $name:ident = $words:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),* }
        $($(#[$doc])* pub const $name: Classes = 1 << Bit::$name as u32;)*
        const LISTS: &[(Classes, &str)] = &[$(($name, $words)),*];
    };
}

classes! {
    MALE_TITLE = "mr mister mester master mas'r massa marse mars sir lord uncle father brother king prince \
        duke count baron earl squire grandfather grandpa monsieur signor senor señor herr don friar \
        parson marquis viscount emperor sultan ser";
    FEMALE_TITLE = "mrs ms miss mis miz missus missis lady dame aunt auntie aunty grandmother mother sister \
        queen princess duchess countess baroness madam madame mme mademoiselle mlle signora senora \
        señora frau fraulein mistress widow granny grandma empress marquise mam";
    OTHER_TITLE = "dr doctor professor prof captain cap'n capt colonel col major general lieutenant lt sgt \
        sergeant corporal private admiral commander inspector detective constable officer agent judge \
        reverend rev bishop cardinal cousin nurse senator president governor mayor farmer sheriff \
        marshal chief director elder deacon rabbi pastor coach chancellor councillor councilor";
    /// A full stop after it ends no sentence.
    ABBREVIATED = "mr mrs ms dr prof capt col rev mme mlle st lt sgt mt";
    SPEAKS = "said says say asked asks replied replies answered answers cried cries exclaimed whispered \
        whispers shouted shouts muttered mutters murmured murmurs added adds continued continues \
        observed remarked repeated repeats demanded inquired enquired thought snapped snaps agreed \
        declared interrupted rejoined resumed suggested protested insisted growled explained explains \
        told tells spoke quoth retorted responded pursued stammered urged pleaded yelled yells screamed \
        called calls began announced admitted ejaculated gasped interposed roared hissed breathed mused \
        returned sobbed grumbled persisted concluded warned ordered offered countered mumbled groaned \
        faltered assented echoed drawled barked confessed argued commented begged sneered shrieked \
        corrected prompted noted stated queried";
    SPEAKING = "saying crying adding exclaiming shouting whispering muttering murmuring asking replying \
        observing remarking calling repeating answering";
    /// Verbs that no ending gives away.
    VERB = "took went came sat stood felt knew saw shook made gave put found heard rose ran held kept \
        left got set fell drew threw met led let lay caught brought bent broke wrote read drank ate \
        slept swung spun sank hung shut struck wore bore flung sprang leant knelt woke lit hid won lost \
        paid sent sang rode drove grew became meant understood forgot chose tore swore looks smiles \
        nods turns takes knows shrugs laughs sighs walks stands sits goes comes gives sees feels pulls \
        leans shakes frowns grins steps stares watches holds opens thinks wants makes gets puts runs";
    COPULA = "is was are were am be been being m re seemed became";
    /// Verbs that tell of another time, or of what may be.
    REMOTE = "had has have would could might should must will shall may can d ll ve";
    AUXILIARY = "do does did didn't doesn't don't wasn't isn't couldn't wouldn't hadn't can't won't";
    ADVERB = "then now again also only never always still just soon too first once even already \
        himself herself myself however thus almost often alone";
    UNREAL = "if not never no nor unless whether would could might should will shall may must ll d wish \
        wished rather until till almost nearly half like as suppose didn't wasn't isn't don't \
        won't wouldn't couldn't hadn't can't to";
    PREPOSITION = "in at from near into through across towards toward to of on by with for upon about \
        over under after before behind beside between against without within around round than like \
        off past beyond among";
    LEADS_PLACE = "in at near into through across reached throughout outside";
    ARTICLE = "the a an this that these those some any every another each no";
    POSSESSIVE = "his her my your our their thy its";
    CONJUNCTION = "and but or nor so yet for if as when while though although because since until that \
        then which who whom whose where whether unless";
    NEVER_NAME = "i not yes oh ah o he she it we you they me him them there here why how what well one \
        all thou thee ye tis twas mine nature nobody somebody everyone everybody someone anyone nothing \
        something everything anything chapter book part volume god gods heaven heavens christ jesus \
        providence christmas easter monday tuesday wednesday thursday friday saturday sunday sundays \
        january february september october november december july english french german italian \
        spanish american british irish scotch scottish dutch latin greek russian chinese japanese indian \
        roman christian jewish european african catholic protestant englishman frenchman englishmen \
        majesty highness excellency ladyship lordship okay ok esq sirs misses messrs gutenberg illustration hey hi hello \
        yeah alas aye ay nay eh ha hm hmm um uh please thanks maybe perhaps very such both two three \
        neither either most many none others several few more much less whoever whenever wherever \
meanwhile anyway besides instead otherwise therefore arabic hebrew polish swedish turkish persian portuguese \
welsh jews christians catholics indians americans germans russians whatever sorry good let lo hush damn tv yours th im ii iii iv vi vii viii ix xi xii";
    /// Comes before a name without being part of it.
    ENDEARMENT = "dear dearest poor darling sweet good young old little";
    /// What a family calls its own, which is nobody's name.
    PET_KIN = "papa mamma mama mom mum mommy mummy dad daddy ma pa ma'am grandmamma grandpapa";
    /// May be somebody's name, but after "in" it is no place.
    SEASON = "march april may june august spring summer autumn winter michaelmas lent";
    ENDS_PLACE = "street road lane square park hall house court castle abbey church inn hotel river lake \
        sea ocean bay island islands isle mountain mountains hill hills valley forest wood woods town \
        city county bridge gate tower harbour harbor farm manor grange lodge cottage place heights \
        avenue station market yard gardens garden row point creek moor desert kingdom empire palace \
        temple cathedral village falls coast district quarter hospital library tavern room chamber \
        states pass peak plains canyon bar terrace";
    STARTS_PLACE = "mount mt lake fort port cape new north south east west san";
    ENDS_ORGANIZATION = "company club office college school university society council guild order army \
        navy guard guards corps regiment bank committee department ministry agency institute academy \
        corporation corp inc ltd co party league union brotherhood association foundation bureau \
        parliament congress senate police alliance clan legion syndicate industries federation";
    ENDS_ITEM = "sword blade stone ring crown key amulet orb staff codex scroll diamond cup shield \
        times gazette journal bible testament act protocol engine express";
    /// A noun that may introduce a thing's name: "the schooner Petrel".
    VESSEL = "ship schooner brig steamer boat vessel yacht frigate sloop starship sword aboard";
    /// Stands in lower case inside a name.
    PARTICLE = "de van von du la le der den di da del al des bin ibn ben";
    MALE_NOUN = "man gentleman boy lad fellow youth father brother son husband uncle nephew grandfather \
        grandson king prince lord master squire landlord butler waiter priest monk sir papa dad daddy pa \
        stepfather stepson godfather widower guy footman coachman policeman clergyman fiancé boyfriend";
    FEMALE_NOUN = "woman lady girl lass maiden mother sister daughter wife aunt niece grandmother granddaughter \
        queen princess mistress maid landlady widow housekeeper governess waitress nun madam mamma mama \
        mom mum ma stepmother stepdaughter godmother ladyship bride girlfriend fiancée hostess nanny";
    /// With "the", it stands for somebody just spoken of, as a pronoun does.
    ANYBODY = "man woman lady gentleman girl boy lad fellow";
    PERSON_NOUN = "child stranger friend companion visitor guest other voice person figure host latter \
        former baby neighbour neighbor prisoner creature crowd people men women children";
    KIN = "father mother brother sister son daughter husband wife uncle aunt nephew niece cousin \
        grandfather grandmother grandson granddaughter stepfather stepmother stepson stepdaughter \
        godfather godmother guardian ward twin widow fiancé fiancée parents heir mom mum dad papa mamma \
        mama boyfriend girlfriend child related eldest youngest orphan";
    /// A tie that is not of the family.
    BOND = "friend master mistress servant maid partner apprentice pupil student teacher mentor tutor \
        employer boss assistant secretary lover enemy rival neighbour neighbor companion colleague";
    TRADE = "doctor physician surgeon lawyer attorney solicitor barrister clerk merchant banker farmer \
        blacksmith smith carpenter weaver tailor baker butcher miller cook gardener gamekeeper keeper \
        sailor seaman mate captain soldier officer colonel general major lieutenant sergeant teacher \
        schoolmaster governess tutor professor student scholar priest clergyman vicar rector curate \
        parson minister nurse housekeeper butler maid servant coachman driver landlord landlady innkeeper \
        detective inspector policeman constable judge magistrate engineer scientist writer author poet \
        painter artist actor actress singer musician journalist reporter editor librarian secretary \
        manager agent pilot thief hunter guard knight wizard witch mage healer squire steward shepherd \
        fisherman grocer chemist apothecary dealer trader owner king queen prince princess duke mayor \
        sheriff programmer apprentice assistant naturalist convict pirate spy waiter waitress \
        carrier porter groom valet footman nanny mason plumber mechanic dentist architect accountant \
        chef barber draper dressmaker seamstress shopkeeper pedlar peddler miner labourer laborer \
        rabbi monk nun bishop senator president therapist paramedic archivist medic smuggler mercenary";
    EYES = "eyes eye eyed";
    HAIR = "hair haired curls locks ringlets tresses braid braids";
    BODY = "face faced cheek cheeks nose beard bearded moustache mustache whiskers complexion skin \
        skinned teeth chin jaw forehead brow brows eyebrows lips mouth figure features shoulders leg \
        legs legged arm wrist hands neck head headed build frame";
    /// Needs no adjective to be worth telling.
    MARK = "scar scars scarred tattoo tattoos tattooed birthmark freckles freckled mole crutch \
        spectacles glasses bald hunchback crippled disfigured dimples stature";
    /// Tells of somebody only where it is said of them: "he was blind".
    INFIRM = "lame blind deaf";
    COLOUR = "black brown blue green grey gray hazel red auburn golden gold yellow blond blonde fair dark \
        white silver flaxen sandy chestnut amber violet raven copper ginger grizzled tawny";
    /// Tells of a whole person's looks.
    BUILD = "tall short stout fat thin slim slender lean plump small big broad handsome pretty beautiful \
        ugly plain gaunt burly wiry stocky lanky muscular portly petite";
    SHAPE = "long large round sharp pale thick curly straight narrow square high hooked pointed sallow \
        ruddy rosy light bright deep heavy bushy smooth wooden left right crooked broken delicate \
        sunburnt tanned olive swarthy aquiline bushy wavy stern huge tiny cropped";
    WEARS = "wore wears wearing dressed clad";
    BELONGING = "dog spaniel terrier hound horse mare stallion cat pony parrot sword knife dagger gun pistol revolver rifle ring watch locket \
        necklace stick cane pipe ship boat car carriage house cottage estate farm shop fortune gold \
        money property staff bow amulet key";
    OWNS = "owned owns inherited inherits bequeathed earned earns salary income wages";
    MONEY = "pounds pound dollars guineas shillings shilling francs crowns";
    DIES = "died dies dead perished expired drowned starved";
    KILLS = "killed murdered slain slew hanged executed shot stabbed poisoned strangled beheaded buried";
    DEATH = "death funeral corpse grave murder suicide";
    MISHAP = "illness disease complaint fever consumption cancer cholera plague typhus typhoid smallpox diphtheria pneumonia apoplexy \
        stroke accident injury wound poison";
    BEFALLS = "arrested imprisoned sentenced wounded banished exiled disappeared vanished captured \
        transported emigrated ruined crowned divorced blinded escaped fled";
    MARRIES = "married marries wedded engaged betrothed";
}

pub const TITLE: Classes = MALE_TITLE | FEMALE_TITLE | OTHER_TITLE;
/// Words that are grammar, whatever their capital.
pub const GRAMMAR: Classes =
    COPULA | AUXILIARY | ADVERB | PREPOSITION | ARTICLE | POSSESSIVE | CONJUNCTION | NEVER_NAME;
/// Nouns that stand for a person.
pub const PERSON: Classes = MALE_NOUN | FEMALE_NOUN | PERSON_NOUN | KIN | BOND | TRADE;

/// Stands for a word, whatever its case, so that words are compared as numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Word(u64);

impl Word {
    pub const fn of(word: &str) -> Self {
        let (bytes, mut hash, mut at) = (word.as_bytes(), Self(0), 0);
        while at < bytes.len() {
            (hash, at) = (hash.then(bytes[at]), at + 1);
        }
        hash
    }

    /// The word with one more byte.
    pub const fn then(self, byte: u8) -> Self {
        Self((self.0.rotate_left(7) ^ (byte | 0x20) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    pub fn classes(self) -> Classes {
        static CLASSES: LazyLock<HashMap<Word, Classes>> = LazyLock::new(|| {
            let mut classes = HashMap::default();
            for &(class, words) in LISTS {
                words
                    .split(' ')
                    .for_each(|word| *classes.entry(Word::of(word)).or_default() |= class);
            }
            classes
        });
        CLASSES.get(&self).copied().unwrap_or(0)
    }
}

/// Whether a word is in any of these classes.
pub fn is(word: &str, classes: Classes) -> bool {
    Word::of(word.trim_end_matches('.')).classes() & classes != 0
}
