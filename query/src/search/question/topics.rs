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
    /// What somebody owns, wields or rides.
    Belongings,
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
pub(super) static ASKINGS: &[Asking] = &[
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
        phrases: "长什么样子|长什么样|长得|相貌|外貌|外表|模样|长相|容貌",
        words: "打扮|穿着|身材",
        cues: &["生得|生的|身长|身材|身高|相貌|长得|穿着|头戴|面如|脸如|皮肤", "眉|睛|须|髯|鼻|腮|唇|脸|肌|腰|瘦"],
    },
    Asking { topic: Topic::Looks, phrases: "", words: "眼睛|头发|发型|眉毛|胡子|衣服", cues: &[] },
    Asking { topic: Topic::Looks, phrases: "颜色", words: "", cues: &["碧|紫|蓝|绿|棕|褐|灰|银|赤|黑|黄|白|红"] },
    Asking {
        topic: Topic::Fate,
        phrases: "去世|结局|下场|在世|活着|后来怎么样|怎么死",
        words: "死的|死时|杀死|打死|害死|遇害",
        cues: &["死|亡|卒|薨|逝|殒|去世|气绝|丧命|倾生|遭害", "自刎|自尽|自缢|尸|血|斩|毒"],
    },
    Asking {
        topic: Topic::Kin,
        phrases: "关系|什么人|亲戚",
        words: "",
        cues: &["侄|甥|婿|兄|弟|姐|妹|妻|叔|舅|姑|姨|表|堂|孙女|媳|之子|之女|儿子|女儿|父亲|母亲"],
    },
    Asking { topic: Topic::Kin, phrases: "", words: "父亲|母亲|爸爸|妈妈|儿子|女儿|哥哥|弟弟|姐姐|妹妹|妻子|老婆|丈夫|老公|岳父|师父", cues: &[] },
    Asking {
        topic: Topic::Name,
        phrases: "叫什么名字|叫什么|名字",
        words: "本名|小名|绰号|外号",
        cues: &["名唤|名叫|名曰|唤作|唤做|叫做|叫作|本名|取名|人称"],
    },
    Asking { topic: Topic::Role, phrases: "是谁", words: "", cues: &[] },
    Asking {
        topic: Topic::Role,
        phrases: "做什么的|干什么的|做什么工作|职业|身份|为生|谋生",
        words: "工作|上班|生意|出身",
        cues: &["为生|为业|度日|生意|出身|自幼|贩|上班|负责|员"],
    },
    Asking {
        topic: Topic::Role,
        phrases: "什么官|官职|职位|职务",
        words: "爵位",
        cues: &["之职|官拜|官至|封为|加封|钦点|现任|原任|曾任|担任|授|升|袭"],
    },
    Asking {
        topic: Topic::Role,
        phrases: "哪里人|哪儿人|老家|籍贯|家乡",
        words: "",
        cues: &["人氏|人也|祖贯|祖籍|本贯|原籍|老家|县人|州人"],
    },
    Asking { topic: Topic::Belongings, phrases: "", words: "兵器|武器|法宝|坐骑|骑|多重", cues: &[] },
    Asking { topic: Topic::Amount, phrases: "多重", words: "", cues: &["斤|吨"] },
    Asking { topic: Topic::Amount, phrases: "多高", words: "", cues: &["尺|丈|身长|身高|一米"] },
    Asking { topic: Topic::Amount, phrases: "多少钱", words: "", cues: &["两|万|块|元|贯|银子"] },
    Asking { topic: Topic::Speech, phrases: "说了句|说了|怎么说|回答|评价", words: "骂|嘱咐|答应", cues: &[] },
    Asking { topic: Topic::Beginning, phrases: "第一次|初次|初见|出场|是谁", words: "见面|相识", cues: &[] },
];

/// Words that prose uses for one another. A question that has one also looks for the others.
pub(super) const SYNONYMS: &[&str] = &[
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
    "结婚|成亲|完婚|娶|婚",
    "岳父|丈人|岳丈|泰山",
    "儿媳|媳妇|媳",
    "干爹|义父",
    "姐姐|之姐|姊",
    "妹妹|之妹|一妹|妹子",
    "小孩|孩子|孩儿",
    "皇帝|皇上|天子|圣上|万岁",
    "大臣|群臣|百官",
    "和尚|僧",
    "道士|道人",
    "强盗|响马|贼|盗",
    "仆人|家人|小厮|家丁",
    "丫鬟|丫头|侍女|婢",
    "肚子|腹",
    "脖子|颈|项",
    "脑袋|头|首级",
    "衣服|衣|袍|衫",
    "房间|客房|卧室|屋",
    "本子|笔记|册",
    "生病|得病|染病|病|疾|症",
    "喝醉|醉",
    "喝酒|饮酒|吃酒",
    "睡觉|睡|寝",
    "做梦|梦见|梦",
    "逃走|逃跑|逃|走脱",
    "偷走|偷|盗|窃",
    "抢劫|打劫|劫|抢",
    "抓住|擒|捉|拿住",
    "打败|败|破",
    "投奔|投|归",
    "投降|降",
    "斩首|斩",
    "自杀|自尽|自刎|自缢",
    "临终|临死|遗言|病危",
    "出生|降生|生下|产",
    "结拜|结义|结为",
    "送给|赠|赐|送",
    "报答|报|谢",
    "抵押|质|当",
    "赔偿|补偿|赔",
    "信物|定礼|聘礼|为定",
    "威胁|逼|胁",
    "欺骗|骗|诈|哄",
    "招供|供|招",
    "改名|改做|更名|改",
    "生气|怒",
    "害怕|惧|怕|惊",
    "高兴|喜",
];

/// What opens or marks a question, besides a question mark.
pub(super) const OPENERS: &str = "who|whom|whose|what|which|when|where|why|how|does|did|describe";
pub(super) const MARKERS: &str =
    "什么|哪里|哪儿|哪个|哪些|怎么|怎样|如何|为何|是否|多少|多大|几岁|谁";

/// What a question has only for the sake of its grammar, besides the stop words.
pub(super) const FILLERS: &str = "exactly|really|actually|finally|eventually|instead|while|like|\
    in the end|at the end|at the start|\
    怎么写|什么时候|什么地方|为什么|怎么样|是不是|告诉我|什么|哪里|哪儿|哪个|哪些|怎么|怎样|如何|为何|是否|请问|\
    多少|最后|后来|原来|以后|到底|究竟|分别|办法|时候|样子|特点|他们|她们|那些|那个|那只|那块|那次|\
    当初|当年|之后|之前|以前|平时|这么|那么|一下|特别|才|刚|都|就|还|又|也|个|当上|叫|\
    的|了|是|在|和|跟|与|被|把|对|吗|呢|谁|有|时|他|她|它|着|过|说|用|给";
