//! What the rules know of Chinese: surnames, grammar and forms of address, but nobody's name.

use std::sync::LazyLock;

use foldhash::HashSet;
use inkdex_text::{fold, fold_char};

pub const SURNAME: u16 = 1;
/// A surname that is far more often an ordinary word.
pub const DOUBTFUL_SURNAME: u16 = 1 << 1;
/// Grammar, and verbs too common to be part of a name.
pub const NEVER_IN_NAME: u16 = 1 << 2;
/// Counts against a name without ruling it out.
pub const SELDOM_IN_NAME: u16 = 1 << 3;
pub const SPEAKS: u16 = 1 << 4;
/// Opens what a person does.
pub const FOLLOWS_PERSON: u16 = 1 << 5;
/// Takes a person as its object.
pub const LEADS_PERSON: u16 = 1 << 6;
pub const LEADS_PLACE: u16 = 1 << 7;
/// A determiner, measure word or pronoun: what comes next is a common noun or an adverb.
pub const LEADS_COMMON: u16 = 1 << 8;
pub const ENDS_NAME: u16 = 1 << 9;
pub const ENDS_THING: u16 = 1 << 10;
pub const STARTS_NICKNAME: u16 = 1 << 11;

const CLASSES: [(u16, &str); 12] = [
    (
        SURNAME,
        "王李张刘陈杨黄赵吴周徐孙马朱胡郭林罗郑梁谢宋唐许韩冯邓曹彭肖田董袁潘蒋蔡杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范廖贾夏\
         韦傅邹孟熊秦邱江尹薛阎闫段雷侯龙史陶黎贺顾毛郝龚邵钱严覃武戴孔汤康施洪樊葛邢齐乔伍庞颜倪庄聂章鲁岳翟殷詹申耿关兰\
         焦俞柳甘祝包宁符舒阮柯纪梅童凌毕裴霍涂苗谷曲翁冉骆蓝尤游辛靳柴蒙鲍华喻祁蒲滕屈饶牟艾穆卓古吉缪简项芦褚娄窦戚岑景\
         费卜冷晏卫米柏宗瞿桂佟臧闵苟邬卞姬仇栾隋刁沙巫寇桑郎甄仲虞敖巩佘苑邝匡鞠荆冀胥鄢谌奚粟冼蔺仝郜阚屠朴禹漆卿狄晁芮\
         扈阙邸雍辜裘亓邰赫杭逯嵇湛茹萧楚燕慕洛荀糜审沮逢蒯郤郦濮庾桓褚贲滑蓟郗鄂晋钮花云白金石牛凤温展秋墨凌季易夜苍轩\
         典韶贝祖彭滕邴麦",
    ),
    (
        DOUBTFUL_SURNAME,
        "何高于曾余任方万莫向常文安尚左单成管路全时连应车都来过水东南法步满司公元明和龙风古诸",
    ),
    (
        NEVER_IN_NAME,
        "的了着是也就都又便却这那他她它我你您咱俺们个么吗呢吧啊呀哩罢把被给在与及而且但因所为以其此很说曰问笑听看叫吾汝尔\
         乃遂皆亦即既则虽矣焉哉乎耶谁啥怎甚没些每各该已还再只到去从对让跟或并倘岂俱什哪忙众",
    ),
    (
        SELDOM_IN_NAME,
        "不一二两几十百千万之有无可要能会想知见道来出入上下里外前后中间内边面头时日今昨次当正将自相同和于若如何然过得起回\
         进走打吃坐站拿做请令命使领引带望等看闻言话答喝骂哭叹喜怒惊急快慢好多少大人家此心身手眼口声事处候最更太真别未非\
         莫休必须先原本果竟忽且早刚连随接转低点摇冷轻微暗细方至向往由比像似待欲肯敢应用放开住才死杀战兵军",
    ),
    (SPEAKS, "道曰说问答喊叫骂云"),
    (
        FOLLOWS_PERSON,
        "道曰说问答笑听见便忙也又却就只正已的等在和与把将因才还都不一大看想点摇叹走来去回叫喝怒哭闻乃遂亦即引领从接拿站坐\
         低抬转心微冷轻没是有对向到自连急忽皱望伸带同",
    ),
    (LEADS_PERSON, "见向与对问叫命令遣同和给被跟谓请着找替让唤拉告诉教使召随比等怕送劝推陪扶"),
    (LEADS_PLACE, "到在至往回入取守出去进离奔赴屯投据攻于"),
    (LEADS_COMMON, "个些众位名一两几这各每他她我你们其此之的不也又便就都只还很太"),
    (ENDS_NAME, "儿姐哥爷娘妹兄嫂婶叔伯公母氏翁婆妈姨奶姑生郎妃侯帝君僧老"),
    (
        ENDS_THING,
        "州城府国山河湖海岛村镇县郡寨营关门院园楼殿宫寺庙阁堂房屋厅街路桥军兵宗派帮族家色气光声力剑刀",
    ),
    (STARTS_NICKNAME, "阿小老"),
];

const DOUBLE_SURNAMES: &str = "诸葛 司马 夏侯 欧阳 上官 东方 独孤 慕容 皇甫 公孙 令狐 宇文 长孙 尉迟 司徒 司空 \
    西门 南宫 端木 轩辕 呼延 太史 淳于 纳兰 百里 赫连 澹台 钟离 闻人 申屠 完颜 耶律 拓跋 毌丘 濮阳";

/// Roles and forms of address. With a surname in front they name somebody; alone they do not.
const ROLES: &str = "夫人 太太 老爷 姑娘 奶奶 老太太 太爷 老太爷 小姐 少爷 公子 先生 老师 师父 师傅 师兄 师姐 师弟 \
    师妹 师叔 师尊 长老 掌门 宗主 门主 帮主 教主 族长 家主 城主 前辈 晚辈 道友 大哥 大姐 大嫂 大叔 大爷 大娘 大妈 大伯 \
    大婶 大夫 大王 大师 大汉 哥哥 姐姐 妹妹 弟弟 兄弟 兄长 姊妹 姐妹 父亲 母亲 父母 爸爸 妈妈 爹爹 爷爷 姥姥 婆婆 公公 \
    叔叔 伯伯 婶婶 婶子 婶娘 嫂子 嫂嫂 舅舅 舅母 姑妈 姑姑 姑母 姨妈 姨娘 阿姨 嬷嬷 儿子 女儿 孩儿 孩子 孙子 媳妇 丈夫 \
    妻子 娘子 娘娘 相公 官人 郎君 丫头 丫鬟 丫环 小厮 婆子 小子 小人 小的 小弟 小妹 小儿 小生 小二 小丫头 小孩 老婆 老人 \
    老头 老者 老汉 老儿 老夫 老身 老娘 老子 老兄 老弟 老板 老大 老妇 老僧 老道 老爹 老母 老师父 老先生 老头子 老婆子 老人家 \
    老祖宗 少年 少女 青年 男人 女人 男子 女子 妇人 女孩 男孩 汉子 和尚 道士 道人 道长 尼姑 书生 秀才 员外 管家 掌柜 店家 \
    主人 主公 主子 仆人 家人 下人 奴才 将军 丞相 都督 军师 太守 太尉 太师 太傅 太监 尚书 元帅 先锋 知县 知府 伙计 姊姊 伯母 少奶奶 钦差 师爷 教士 制台 抚台 藩台 圣僧 群臣 主上 老尼 差官 县令 县官 国舅 安人 宗师 小童 大人 \
    皇帝 皇上 皇后 皇叔 太后 太子 天子 陛下 殿下 圣上 万岁 王爷 王妃 王子 公主 郡主 国王 贵妃 使者 军士 士兵 百姓 左右 \
    医生 护士 警察 警官 队长 局长 经理 教授 同学 同志 朋友 司机 船长 院长 校长 主任 二爷 三爷 四爷 二哥 三哥 二姐 三姐 \
    二叔 三叔 二奶奶 大奶奶 大老爷 二老爷 大太太 姨太太 哥儿 姐儿 宝贝 \
    来人 差人 诸将 诸侯 诸位 诸公 诸葛 文武 先主 后主 君子 先帝 国公 千岁 太君 院君 夫君 贤弟 仁兄 恩公 明公";

/// Words that stand where a name would, most of them with a surname for a first character.
const COMMON_WORDS: &str = "于是 何况 何必 何不 何如 何故 何以 何处 何人 何事 何等 何曾 何苦 何妨 何用 何尝 何为 高兴 高声 \
    方才 方可 方知 方法 方向 方便 曾经 任何 任凭 万一 万事 万望 莫非 莫不 莫若 莫如 向来 常常 常言 安排 安能 安得 安心 安静 \
    尚未 左边 单单 成了 路上 全身 全部 时常 时间 连忙 连连 连声 连夜 应该 应当 东西 明日 明天 明白 明儿 明年 明明 今儿 昨儿 \
    前儿 这儿 那儿 一会儿 周围 周身 许多 许久 马上 马军 黄昏 黄金 白天 白日 白白 白色 金银 金光 石头 江湖 江南 江东 江山 \
    江边 江水 武功 武士 武艺 齐声 齐齐 严肃 毕竟 简直 简单 陆续 纪念 包括 包袱 温柔 温和 冷笑 冷冷 冷静 古人 古怪 关于 关系 \
    关上 张开 张口 谢谢 顾不得 段时间 程度 叶子 林子 林中 雷声 童子 苏醒 宁可 宁愿 易于 花园 花儿 云云 夜里 夜间 夜色 秋天 \
    夏天 舒服 尤其 钱财 罗汉 游戏 章程 施礼 施主 董事 余下 其余 文章 文书 公然 公案 元来 元宵 和他 满脸 满心 满面 风声 水军 \
    心中 心里 心下 自己 自然 如今 如此 如何 如果 原来 果然 忽然 突然 当下 当时 当日 此时 今日 次日 一时 一面 一边 一日 一齐 \
    后来 然后 随后 随即 接着 只见 不过 不如 不知 不想 不料 不觉 可是 可以 可惜 难道 知道 正是 低声 大声 轻声 沉声 厉声 小心 \
    大喜 大怒 大惊 大叫 点头 摇头 回头 抬头 半晌 良久 少顷 须臾 诗云 诗曰 后人 话说 却说 且说 再说 俗语 下回 未知 看官 告诉 \
    吩咐 分付 答应 回答 解释 开口 继续 喃喃 淡淡 缓缓 悄悄 慢慢 哈哈 呵呵 嘿嘿 阿弥陀佛 老实 老是 小声 小时 似乎 仿佛 终于 \
    现在 声音 目光 脸色 天下 朝廷 菩萨 对方 众人 大家 别人 旁人 有人 二人 两人 三人 四人 细作 探马 人报";

static CLASS_OF: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut classes = vec![0; 1 << 16];
    for (class, members) in CLASSES {
        members.chars().for_each(|member| classes[member as usize] |= class);
    }
    // A traditional character is whatever its simplified form is.
    for traditional in '\u{4E00}'..='\u{9FFF}' {
        if let Some(simplified) = fold_char(traditional) {
            classes[traditional as usize] |= classes.get(simplified as usize).copied().unwrap_or(0);
        }
    }
    classes
});

/// The classes of each character of the Basic Multilingual Plane.
pub fn classes() -> &'static [u16] {
    &CLASS_OF
}

pub fn is_double_surname(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| DOUBLE_SURNAMES.split(' ').collect());
    WORDS.contains(fold(word).as_str())
}

pub fn is_role(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| ROLES.split(' ').collect());
    WORDS.contains(fold(word).as_str())
}

pub fn is_common(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| COMMON_WORDS.split(' ').collect());
    WORDS.contains(fold(word).as_str())
}
