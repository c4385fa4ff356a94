//! Common knowledge of English given names: their sex, and their usual pet forms.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::words::Word;
use crate::record::Sex;

/// Each name, with its pet forms after a colon.
const MALE: &str = "abraham:abe,bram adam adrian alan albert:al,bert,bertie alexander:alex,alec,sandy,sasha \
    alfred:alf,alfie,fred andrew:andy,drew anthony:tony antony:tony archibald:archie arthur:art,artie \
    augustus:gus barnabas:barney bartholomew:bart benjamin:ben,benny,benji bernard:bernie brian \
    charles:charlie,charley,chuck christopher:chris,kit daniel:dan,danny david:dave,davy,davey \
    donald:donny douglas:doug edgar edmund:ed,ned,eddie,eddy edward:ed,eddie,eddy,ned,ted,teddy edwin:ed,ned,eddie,eddy \
    elias:eli elijah:eli eric ernest:ernie ethan eugene:gene francis:frank frederick:fred,freddy,freddie,fritz \
    gabriel:gabe geoffrey:geoff george:georgie,georgy gerald:gerry,jerry gilbert:gil gregory:greg \
    harold:harry,hal henry:harry,hal,hank herbert:herb,bert,bertie hugh isaac:ike jacob:jake \
    james:jim,jimmy,jamie,jem jason jeffrey:jeff jeremiah:jerry jeremy:jerry john:jack,johnny \
    jonathan:jon joseph:joe,joey joshua:josh kenneth:ken,kenny laurence:larry,laurie lawrence:larry,laurie \
    leonard:len,lenny,leo lewis louis:lou luke marcus mark martin:marty matthew:matt,mat \
    maximilian:max michael:mike,mick,mickey nathan:nate nathaniel:nat,nate nicholas:nick,nicky \
    oliver:ollie,noll patrick:pat,paddy paul peter:pete philip:phil ralph raymond:ray \
    reginald:reggie,reg richard:dick,rick,richie,ricky robert:bob,bobby,rob,robbie,robin roger \
    ronald:ron,ronnie samuel:sam,sammy sidney:sid simon stephen:steve,stevie steven:steve \
    theodore:theo,ted,teddy thomas:tom,tommy timothy:tim,timmy tobias:toby victor:vic vincent:vince \
    walter:walt,wat william:will,bill,billy,willie,willy,liam zachary:zach,zack \
    aaron ahmed aidan alec amos angus arnold bruce caleb carl carlos cecil cedric claude clifford clive colin conrad cyril \
    dennis derek diego dmitri dominic duncan eliot elliot enoch evan ezra felix ferdinand finn gavin gideon giles \
    hans hector horace hugo humphrey ian ivan jasper jesse joel jonah jonas jorge jose josiah juan julian julius karl \
    keith kevin leon leopold lionel lucas luis malcolm marco maurice miguel miles mohammed moses neil neville nigel \
    noah norman omar oscar otto owen pedro percival:percy pierre reuben roderick roland rufus rupert ryan sean \
    sebastian seth silas solomon trevor wilfred";
const FEMALE: &str = "abigail:abby agnes:aggie alexandra:alex,sasha alice:allie amanda:mandy amelia:millie,emmy \
    ann:annie,nan,nancy anna:annie anne:annie,nan,nancy antoinette:toni,nettie antonia:toni,tony arabella:bella barbara:babs beatrice:bea,trixie \
    caroline:carrie,caro catherine:kate,kitty,cathy,katie,cat cecilia:cissy charity:cherry charlotte:lottie \
    christina:chris,tina christine:chris clara cynthia:cindy deborah:debbie,deb diana:di \
    dorothea:dolly,dora dorothy:dolly,dot,dottie edith:edie eleanor:nell,nelly,ellie,nora elena \
    elinor:nell elizabeth:eliza,lizzy,lizzie,liz,beth,betsy,betty,bess,bessie,bessy,libby \
    ellen:nell,nelly,nellie emily:em,emmy emma:em esther:hetty evelyn:evie florence:flo,florrie,flossie \
    frances:fanny,fran georgiana:georgy,georgie gertrude:gertie,trudy hannah harriet:hattie,hatty \
    helen:nell,nellie henrietta:hetty,etta isabel:bella,izzy isabella:bella,belle,izzy jane:janet,jenny,janey \
    jennifer:jen,jenny jessica:jess,jessie josephine:jo,josie judith:judy julia \
    katherine:kate,kathy,katie,kitty,kat,katy kathleen:kate,kathy laura louisa:lou,loo louise:lou lucy lydia:liddy \
    madeline:maddie,maddy margaret:meg,maggie,peggy,madge,peg,margie maria martha:patty,marty \
    mary:molly,polly,mamie matilda:tilly,tilda,mattie miriam natalie:nat olivia:liv,livvy patricia:pat,patty,trish \
    penelope:penny rachel rebecca:becky,becca rosalind:ros rosamond:rosy ruth:ruthie samantha:sam \
    sarah:sally,sadie sophia:sophy,sophie susan:sue,susie,susy susannah:sue,susie theresa:tess,tessa \
    victoria:vicky,tori virginia:ginny wilhelmina:mina winifred:winnie \
    ada adelaide adele agatha aisha amy angela annabel audrey augusta bertha blanche brenda bridget camilla carol celia \
    chloe claire clare constance:connie cora daphne doris edna eliza ella elsie emilia enid ethel eva eve fatima \
    fiona freya gladys greta gwendolen:gwen gwendolyn:gwen helena hester hilda ida ingrid irene iris janet joan joanna joyce \
    juliet karen leah lena lilian lily linda lisa lois lucia lucinda mabel maggie marian marianne marie marion \
    maud maya megan melissa mildred millicent minnie monica muriel myra nadia naomi natasha nicole nina \
    nora olga pamela pauline phoebe phyllis priscilla rhoda rita rosa sara sofia stella sylvia teresa \
    ursula vera veronica zoe";

/// What is known of one given name or pet form.
#[derive(Default)]
struct Known {
    sexes: Vec<Sex>,
    pet_form_of: Vec<&'static str>,
}

static KNOWN: LazyLock<HashMap<Word, Known>> = LazyLock::new(|| {
    let mut known: HashMap<Word, Known> = HashMap::default();
    for (sex, names) in [(Sex::Male, MALE), (Sex::Female, FEMALE)] {
        for line in names.split(' ') {
            let mut forms = line.split([':', ',']).peekable();
            let full = forms.peek().copied().unwrap_or_default();
            for form in forms {
                let form_of = known.entry(Word::of(form)).or_default();
                form_of.sexes.push(sex);
                form_of.pet_form_of.extend((form != full).then_some(full));
            }
        }
    }
    known
});

/// Whether it is a common given name.
pub fn is_given(name: &str) -> bool {
    KNOWN.contains_key(&Word::of(name))
}

/// The sex of those who bear a given name, if they are all of one.
pub fn sex_of(name: &str) -> Option<Sex> {
    let (&first, rest) = KNOWN.get(&Word::of(name))?.sexes.split_first()?;
    rest.iter().all(|&sex| sex == first).then_some(first)
}

/// The names of which `pet` is a usual pet form.
pub fn full_forms(pet: &str) -> &'static [&'static str] {
    KNOWN.get(&Word::of(pet)).map_or(&[], |known| &known.pet_form_of)
}

/// The names for which `pet` may be said: its full forms, and "Jim" for "Jimmy".
pub fn plainer_forms(pet: &str) -> impl Iterator<Item = &str> {
    let stem = ["ie", "y"].iter().find_map(|ending| pet.strip_suffix(ending));
    let stems = stem.into_iter().flat_map(|stem| [Some(stem), stem.get(..stem.len().max(1) - 1)]);
    let is_kindred = |stem: &&str| full_forms(stem).iter().any(|it| full_forms(pet).contains(it));
    full_forms(pet).iter().copied().chain(stems.flatten().filter(is_kindred))
}

/// Whether `short` is made from `long` as pet names are: "Huck" from "Huckleberry", "Tibby" from "Tib".
pub fn is_clipped(short: &str, long: &str) -> bool {
    let stem = ["ie", "ey", "y"].iter().find_map(|ending| short.strip_suffix(ending));
    let undoubled = stem.map(|stem| match stem.as_bytes() {
        [.., a, b] if a == b && a.is_ascii() => &stem[..stem.len() - 1],
        _ => stem,
    });
    let starts = |stem: &str| stem.len() >= 3 && long.starts_with(stem);
    short != long
        && (starts(short) && long.len() > short.len() + 1 || undoubled.is_some_and(starts))
}

/// Whether `short` is `long` with an apostrophe for some of its letters, as "Marg'ret" is, or the
/// first half of a double name: "Mary" for "Mary-Ann".
pub fn is_elided(short: &str, long: &str) -> bool {
    let is_half = long.split_once('-').is_some_and(|it| it.0 == short && is_given(it.1));
    is_half
        || short.split_once(['\'', '’']).is_some_and(|(head, tail)| {
            let left_out = long.strip_prefix(head).and_then(|rest| rest.strip_suffix(tail));
            head.len() > 1
                && left_out.is_some_and(|it| it.len() <= 2 && it.chars().all(char::is_alphabetic))
        })
}

/// Whether two given names may be one person's.
pub fn may_be_one(a: &str, b: &str) -> bool {
    let is_initial = |a: &str, b: &str| a.len() == 2 && a.ends_with('.') && b.starts_with(&a[..1]);
    let leads_to = |a: &str, b: &str| {
        let is_like = |full: &&str| {
            full.eq_ignore_ascii_case(b)
                || full_forms(b).contains(full)
                || is_clipped(&b.to_lowercase(), full)
        };
        full_forms(a).iter().any(is_like) || is_clipped(a, b) || is_initial(a, b) || is_elided(a, b)
    };
    a == b || leads_to(a, b) || leads_to(b, a)
}
