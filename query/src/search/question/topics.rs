//! What writers ask about, and the words in which prose answers. It is general knowledge of English
//! and Chinese: no word here comes from any one book.

/// What a question wants to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// How old somebody is.
    Age,
    /// What somebody or something looks like.
    Looks,
    /// How somebody dies, or what becomes of them.
    Fate,
    /// How people are related.
    Kin,
    /// What somebody does for a living, or who they are.
    Role,
    /// What something is called.
    Name,
    /// How many or how much.
    Amount,
    /// What was said.
    Speech,
    /// Where or how people or things first come in.
    Beginning,
}

impl Topic {
    /// Whether prose usually tells this when it brings somebody in.
    pub(crate) fn is_told_early(self) -> bool {
        !matches!(self, Self::Fate | Self::Amount | Self::Speech)
    }
}

/// One way of asking about a topic. Every list is of phrases, with `|` between them.
pub(super) struct Asking {
    pub topic: Topic,
    /// What only shapes the question, and is not looked for.
    pub phrases: &'static str,
    /// What shows the topic, and is looked for too.
    pub words: &'static str,
    /// The kinds of word that an answer has. Any one word of a kind will do.
    pub cues: &'static [&'static str],
}

const NUMBERS: &str = "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|\
    fifteen|sixteen|seventeen|eighteen|nineteen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|\
    hundred|thousand|dozen";
const COLOURS: &str = "black|white|grey|gray|blue|green|brown|red|yellow|golden|auburn|hazel|chestnut|\
    dark|sandy|flaxen|blond|violet|amber|silver|purple|pink";

#[rustfmt::skip]
pub(super) static ASKINGS: [Asking; 20] = [
    Asking { topic: Topic::Age, phrases: "how old|what age|age", words: "", cues: &[NUMBERS, "years|aged|summers"] },
    Asking { topic: Topic::Looks, phrases: "colour|color|colours|colors", words: "", cues: &[COLOURS] },
    Asking {
        topic: Topic::Looks,
        phrases: "look like|looks like|looked like|appearance|describe|described|description",
        words: "",
        cues: &[COLOURS, "hair|eyes|face|nose|beard|complexion|tall|thin|stout|slender"],
    },
    Asking {
        topic: Topic::Looks,
        phrases: "",
        words: "hair|eyes|beard|moustache|mustache|scar|nose|tall|wear|wears|wore|dressed",
        cues: &[],
    },
    Asking {
        topic: Topic::Fate,
        phrases: "fate|alive|becomes of|became of|become of|happens to|happened to",
        words: "die|dies|died|death|dead|kill|kills|killed|murder|murders|murdered",
        cues: &[
            "died|dead|death|killed|corpse|murdered|drowned|perished|expired|lifeless",
            "shot|stabbed|poisoned|fever|blood|wound|knife|fell|struck",
        ],
    },
    Asking {
        topic: Topic::Kin,
        phrases: "related|relation|relationship",
        words: "",
        cues: &["father|mother|son|daughter|brother|sister|uncle|aunt|nephew|niece|cousin|husband|wife|\
            grandson|granddaughter|grandfather|grandmother"],
    },
    Asking {
        topic: Topic::Kin,
        phrases: "",
        words: "father|mother|parents|son|daughter|brother|brothers|sister|sisters|uncle|aunt|husband|wife|married",
        cues: &[],
    },
    Asking {
        topic: Topic::Role,
        phrases: "for a living|who is|who was",
        words: "job|trade|profession|occupation|rank",
        cues: &[],
    },
    Asking { topic: Topic::Name, phrases: "name|named|called", words: "", cues: &["name|called|christened"] },
    Asking { topic: Topic::Amount, phrases: "how many|how much|how long", words: "tall|far", cues: &[NUMBERS] },
    Asking { topic: Topic::Speech, phrases: "say|says|said|tell|tells|told|ask|asks|asked", words: "words", cues: &[] },
    Asking { topic: Topic::Beginning, phrases: "first time|first|who is|who was", words: "meet|meets|met|meeting", cues: &[] },
    Asking {
        topic: Topic::Age,
        phrases: "多大年纪|多大岁数|多少岁|多大|几岁|年纪|年龄|岁数|今年|那年",
        words: "",
        cues: &["岁|旬", "年纪|今年|年方|年已|年约|年近"],
    },
    Asking {
        topic: Topic::Looks,
        phrases: "长什么样子|长什么样|长得|相貌|外貌|模样|长相|容貌",
        words: "打扮|穿着|眼睛|头发|眉毛|胡子",
        cues: &["生得|生的|身长|身材|身高|相貌|长得|穿着|头戴", "眉|睛|须|髯|鼻|腮|唇|脸|肌|腰"],
    },
    Asking {
        topic: Topic::Fate,
        phrases: "去世|结局|下场|在世|活着",
        words: "死|杀",
        cues: &["死|亡|卒|薨|逝|殒|去世|气绝|丧命", "自刎|自尽|自缢|尸|血|斩|毒"],
    },
    Asking {
        topic: Topic::Kin,
        phrases: "关系|什么人",
        words: "",
        cues: &["侄|甥|婿|兄|弟|姐|妹|妻|叔|舅|姑|姨|之子|之女|儿子|女儿|父亲|母亲"],
    },
    Asking { topic: Topic::Kin, phrases: "", words: "父亲|母亲|爸爸|妈妈|儿子|女儿|哥哥|弟弟|姐姐|妹妹|妻子|丈夫|师父", cues: &[] },
    Asking {
        topic: Topic::Name,
        phrases: "叫什么名字|叫什么|名字",
        words: "本名|小名|绰号|外号",
        cues: &["名唤|名叫|名曰|唤作|唤做|叫做|叫作|本名|取名|人称"],
    },
    Asking { topic: Topic::Role, phrases: "做什么的|干什么的|职业|身份|为生|是谁", words: "官|工作", cues: &[] },
    Asking { topic: Topic::Beginning, phrases: "第一次|初次|初见|出场|是谁", words: "见面|相识", cues: &[] },
];

/// Words that prose uses for one another. A question that has one also looks for the others.
pub(super) const SYNONYMS: [&str; 33] = [
    "father|papa|dad|daddy",
    "mother|mamma|mama|mum|mom",
    "parents|father|mother",
    "hair|haired|curls|locks|tresses",
    "eyes|eyed",
    "marry|wedding|wife|husband|bride",
    "engaged|betrothed|fiance|fiancee",
    "oldest|eldest|elder",
    "scar|cut|gash",
    "moustache|mustache|whiskers",
    "steal|theft|rob|thief",
    "hide|conceal",
    "illness|ill|sick|disease|fever",
    "pay|earn|wages|money",
    "wear|dressed|clad",
    "父亲|爸爸|爹|之父",
    "母亲|妈妈|娘|之母",
    "儿子|之子|一子",
    "女儿|之女|一女",
    "妻子|老婆|之妻|浑家|媳妇",
    "丈夫|老公|之夫",
    "哥哥|兄长|之兄",
    "弟弟|兄弟|之弟",
    "眼睛|眼|目|睛",
    "眉毛|眉",
    "头发|发|鬓",
    "胡子|须|髯",
    "胳膊|手臂|臂",
    "穿着|打扮|穿|戴",
    "兵器|武器|刀|剑|枪|棒|戟",
    "订婚|定亲|聘|许配",
    "嫁给|嫁|许配|娶",
    "结婚|成亲|完婚|娶",
];

/// What opens or marks a question, besides a question mark.
pub(super) const OPENERS: &str = "who|whom|whose|what|which|when|where|why|how|does|did|describe";
pub(super) const MARKERS: &str =
    "什么|哪里|哪儿|哪个|哪些|怎么|怎样|如何|为何|是否|多少|多大|几岁|谁";

/// What a question has only for the sake of its grammar, besides the stop words.
pub(super) const FILLERS: &str = "exactly|really|actually|finally|eventually|instead|while|like|\
    in the end|at the end|at the start|\
    什么时候|什么地方|为什么|怎么样|是不是|告诉我|什么|哪里|哪儿|哪个|哪些|怎么|怎样|如何|为何|是否|请问|\
    多少|最后|后来|原来|以后|到底|究竟|分别|办法|时候|样子|特点|他们|她们|那些|那个|\
    的|了|是|在|和|跟|与|被|把|对|吗|呢|谁|有|时|他|她|它|着|过|说|用|给";
