//! What the rules know of Chinese: surnames, grammar and forms of address, but nobody's name.

use super::lexicon::Set;

pub const SURNAME: Set = 1;
/// A surname that is far more often an ordinary word.
pub const DOUBTFUL_SURNAME: Set = 1 << 1;
/// Grammar, and verbs too common to be part of a name.
pub const NEVER_IN_NAME: Set = 1 << 2;
/// Counts against a name without ruling it out.
pub const SELDOM_IN_NAME: Set = 1 << 3;
/// Parents like it for a child's name.
pub const OFTEN_IN_NAME: Set = 1 << 4;
/// Spells the sounds of foreign names.
pub const FOREIGN: Set = 1 << 5;
/// Found almost only in women's names.
pub const FEMININE: Set = 1 << 6;
/// Stands between a name and its title, as in 王二叔.
pub const RANK: Set = 1 << 7;
pub const SAYS: Set = 1 << 8;
/// Ends like a verb of speech, and is none.
pub const SAYS_NOTHING: Set = 1 << 9;
/// Only a person does it.
pub const ACTS: Set = 1 << 10;
/// Stands between a subject and its verb.
pub const ADVERB: Set = 1 << 11;
/// Stands before the subject of a clause.
pub const CONNECTIVE: Set = 1 << 12;
/// What follows is a clause that somebody sees or hears.
pub const PERCEIVES: Set = 1 << 13;
/// Puts its clause in another time.
pub const RECALLS: Set = 1 << 14;
/// Takes a person as its object.
pub const TAKES_PERSON: Set = 1 << 15;
/// Takes the one who is spoken to.
pub const TAKES_LISTENER: Set = 1 << 16;
pub const TAKES_PLACE: Set = 1 << 17;
/// A numeral, measure word or adverb: what comes next is no name.
pub const TAKES_WORD: Set = 1 << 18;
/// Follows a name that is called out with no comma.
pub const FOLLOWS_CALL: Set = 1 << 19;
pub const AND: Set = 1 << 20;
/// A part of a person, or of a person's bearing.
pub const BODY: Set = 1 << 21;
/// Follows a name, and may stand for it.
pub const TITLE: Set = 1 << 22;
/// A title that says nothing of the bearer's own name, or belongs to an elder of the family.
pub const HOUSEHOLD: Set = 1 << 23;
/// A common noun for a person.
pub const PERSON: Set = 1 << 24;
pub const KIN: Set = 1 << 25;
pub const MALE: Set = 1 << 26;
pub const FEMALE: Set = 1 << 27;
/// A trade or an office.
pub const OFFICE: Set = 1 << 28;
pub const ENDS_PLACE: Set = 1 << 29;
pub const ENDS_ORGANIZATION: Set = 1 << 30;
pub const ENDS_ITEM: Set = 1 << 31;
/// Opens a paragraph that moves to another time or place.
pub const OPENS_SCENE: Set = 1 << 32;
/// Gives a person's name.
pub const NAMES: Set = 1 << 33;
/// Gives a person's further name.
pub const RENAMES: Set = 1 << 34;
/// Stands before a noun for one particular person.
pub const POINTS: Set = 1 << 35;
/// Stands where a name would, and the dictionary lacks it or takes it for one.
pub const PLAIN_WORD: Set = 1 << 36;
/// What a speaker calls themself just before their own name.
pub const SELF: Set = 1 << 37;
/// A title that follows the name of a realm or a fief, rather than a surname.
pub const NOBLE: Set = 1 << 38;
/// Ends the names of goods and ideas, and seldom a person's.
pub const ENDS_WARE: Set = 1 << 39;
/// A verb of speech that the listener may follow.
pub const SAYS_TO: Set = 1 << 40;

/// Any surname.
pub const FAMILY: Set = SURNAME | DOUBTFUL_SURNAME;
/// Any noun for a person.
pub const SOMEBODY: Set = TITLE | PERSON | KIN;

/// Lists of single characters.
pub const CHARACTERS: [(Set, &str); 11] = [
    (
        SURNAME,
        "王李张刘陈杨黄赵吴周徐孙马朱胡郭林罗郑梁谢宋唐许韩冯邓曹彭肖田董袁潘蒋蔡杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范廖贾夏\
         韦傅邹孟熊秦邱江尹薛阎闫段雷侯龙史陶黎贺顾毛郝龚邵钱严覃武戴孔汤康施洪樊葛邢齐乔伍庞颜倪庄聂章鲁岳翟殷詹申耿关兰\
         焦俞柳甘祝包宁符舒阮柯纪梅童凌毕裴霍涂苗谷曲翁冉骆蓝尤游辛靳柴蒙鲍华喻祁蒲滕屈饶牟艾穆卓古吉缪简项芦褚娄窦戚岑景\
         费卜冷晏卫米柏宗瞿桂佟臧闵苟邬卞姬仇栾隋刁沙巫寇桑郎甄仲虞敖巩佘苑邝匡鞠荆冀胥鄢谌奚粟冼蔺仝郜阚屠朴禹漆狄晁芮\
         扈阙邸雍辜裘亓邰赫杭逯嵇湛茹萧楚燕慕洛荀糜蒯郤郦濮庾桓贲蓟郗鄂晋钮花云白金石牛温展秋墨季易韶贝祖邴麦高曾余任方\
         莫池厉盛席权乐秋尉宓储戎应丘班伊商嬴鹿蔚沐郁解査查胥牧卿冉宫柏褚于何安文万常",
    ),
    (
        DOUBTFUL_SURNAME,
        "容闻左向尚单成管路全时连车都水东南法步满司公元明和风诸夜苍典凤审沮逢滑迟国言战君甫海山相叔",
    ),
    (
        NEVER_IN_NAME,
        "的了着是也就都又便却这那他她它我你您咱俺们个么吗呢吧啊呀哩罢把被给在与及而且但因所为以其此很说曰问笑听看叫吾汝\
         乃遂皆亦即既则虽矣焉哉乎谁啥怎甚没些每各该已还再只到去从对让跟或并倘岂俱什哪忙众嗯哦哎唉喂嘛啦咦呵哼",
    ),
    (
        SELDOM_IN_NAME,
        "不一两几十百千之有无可要能会想知见道来出入上下里外前后中间内边面头时日今昨次当正将自相同和于如何然过得起回\
         进走打吃坐站拿做请令命使领引带望等闻言话答喝骂哭叹喜怒惊急快慢好多大人家此心身手眼口声事处候最更太未非地\
         休必须先原本果竟忽早刚连随接转低点摇轻微暗细至向往由比像似待欲肯敢应用放开住才死杀战兵军愣皱抬盯伸睁拉推\
         脸找写倒跑送叩拜奏谢告传差唤分二三四五六七八九部",
    ),
    (
        OFTEN_IN_NAME,
        "伟芳娜敏静丽强磊洋勇艳杰娟涛明超秀霞平刚桂英华玉萍红玲芬燕彬鹏辉浩宇轩涵欣怡婷雪琳晨阳曦瑶璇萱琪瑾瑜璃珊珍珠琴\
         琼瑞璋璧琦琛珩玄德仁义礼智信忠孝文武斌俊峰峻岩松柏枫桐楠梅兰竹菊莲荷蓉薇芸芷若茜莹蕾菲萌云雨霜露霖虹风凡尘辰逸\
         飞翔龙凤麟鸿雁鹤虎彪豪雄毅恒昊昭晖晓春秋冬夏清澈渊源泽润泓江海河川山林远志宏弘建国邦安宁康泰福禄寿祥庆荣贵富宝\
         金银钰铭锋钧子伯仲叔季元公卿彦哲贤良俭淑惠慧婉娴妍姝娇媛嫣娥婵素紫青碧翠丹彤月星诗书墨羽灵梦思念悦乐嘉佳美香馨",
    ),
    (
        FOREIGN,
        "阿埃艾爱安昂奥澳巴芭拜班邦保鲍贝本比彼毕宾波伯勃博布查茨达戴黛丹道德登邓迪狄蒂帝丁东杜敦顿多朵厄恩尔耳法凡范菲\
         斐费芬丰冯佛夫弗福芙盖甘冈戈哥格葛根贡古瓜圭哈海罕汉豪赫黑亨洪胡华怀霍基吉加迦嘉贾简杰捷金津卡喀凯坎康考柯科可\
         克肯库夸奎昆拉喇莱赖兰朗劳勒雷蕾黎里理丽利莉力立连莲廉列林琳灵留流龙隆卢鲁露路伦仑罗萝洛珞略马玛迈麦曼芒梅美门\
         蒙孟米密蜜敏明摩莫墨默姆穆慕拿纳娜奈南内尼妮涅宁纽努诺欧帕派潘庞培佩彭蓬皮珀普奇齐琪恰乔切钦琴琼丘裘冉让热仁荣\
         茹瑞芮若撒萨塞赛桑瑟森沙莎珊尚舍申圣施什史士舒丝司斯松苏索塔泰坦汤唐特滕提缇汀廷通图托陀瓦万旺威薇韦维卫温文翁\
         沃乌伍武西希锡悉夏香肖谢歇辛欣休修逊雅亚娅扬耶叶伊依易因茵英尤犹约泽扎詹珍芝治兹卓佐祖茜婕缪柏谬",
    ),
    (
        FEMININE,
        "娜丽艳娟霞萍玲芬婷瑶萱珊琴莲薇芷茜莹蕾淑婉娴妍姝娇媛嫣娥婵钗黛菱鹃莺莉妮娅莎妃姬娘妹姐姑",
    ),
    (NOBLE, "王侯帝主"),
    (
        ENDS_WARE,
        "车船杯碗盘瓶壶箱袋帕衣鞋鸡鱼肉饭菜汤酒茶糕饼药纸器机币券卡力术法阵赛局厂店社科处室部星",
    ),
    (RANK, "大二三四五六七八九老小少"),
    (
        ENDS_PLACE,
        "州城府国山河湖海岛村镇县郡寨关院园楼殿宫寺庙阁堂街路桥谷峰岭洞江庄市省港湾巷坊馆观庵崖原域界洲陵渡坡冈岗亭轩斋\
         塔林口津京都泊溪池台",
    ),
];

/// Lists of words, divided by spaces. None is longer than four characters.
pub const WORDS: &[(Set, &str)] = &[
    (
        SURNAME,
        "诸葛 司马 夏侯 欧阳 上官 东方 独孤 慕容 皇甫 公孙 令狐 宇文 长孙 尉迟 司徒 司空 西门 南宫 端木 轩辕 呼延 太史 淳于 \
         纳兰 百里 赫连 澹台 钟离 闻人 申屠 完颜 耶律 拓跋 毌丘 濮阳 东郭 公羊 公冶 万俟 宗政 北冥 北堂 南荣 第五 鲜于 贺兰",
    ),
    (
        SAYS,
        "道 曰 说 问 答 喊 叫 骂 云 嚷 吼 喝 言 说道 问道 答道 笑道 叫道 喝道 骂道 喊道 叹道 回道 说话 开口 回答 答应 解释 \
         补充 提醒 追问 反问 询问 嘀咕 嘟囔 咕哝 喃喃 低语 自语 吩咐 分付 嘱咐 叮嘱 感叹 惊呼 大呼 插嘴 插话 打断 回应 \
         应声 命令 催促 抱怨 安慰 纠正 重复 承认 提议 介绍 宣布 呵斥 冷哼 告诉 招呼",
    ),
    (
        SAYS_NOTHING,
        "知道 味道 街道 难道 通道 大道 小道 一道 两道 几道 道道 这道 那道 过道 走道 轨道 频道 渠道 隧道 跑道 赛道 天道 之道 \
         地道 霸道 公道 厚道 门道 交道 报道 楼道 官道 山道 正道 魔道 剑道 武道 修道 老道 贫道 栈道 小说 听说 传说 据说 虽说 \
         再说 却说 且说 话说 别说 不说 没说 来说 学问 疑问 顾问 访问 不问 没问 不答 白云 乌云 风云 青云 彩云 浮云 语言 谎言 \
         预言 无言 不言 闻言 之言 而言 其言 此言 谣言 遗言 吃喝 名叫",
    ),
    (
        ACTS,
        "笑 听 见 看 想 叹 哭 怒 望 闻 愣 怔 瞪 盯 瞥 瞧 坐 站 跪 走 拿 拉 抱 握 咬 皱 摇 抬 伸 吓 觉 领 引 率 拜 谢 点头 点了 \
         点点 低头 低下 回头 回过 转身 转头 转过 起身 沉默 知道 明白 深吸 大喜 大惊 大怒 大笑 冷笑 苦笑 微笑 接过 感到 \
         感觉 意识 发现 决定 忍不住 犹豫 松了 闭上 睁开 停下 打开 放下 推开 记得 以为 认为 出马 上前 连忙 急忙 赶紧 \
         赶忙 不禁 不敢 一愣 一怔 一惊 一听 一笑 挑眉 挠 摆手 挥 靠在 蹲 躺 顿了 带着 心中 心里 心想 暗",
    ),
    (
        ADVERB,
        "便 忙 也 又 却 就 只 正 已 因 才 还 都 乃 遂 亦 即 方 先 再 则 竟 忽 急 大 一 不 没 没有 微微 淡淡 轻轻 缓缓 冷冷 \
         连忙 急忙 忽然 突然 终于 继续 低声 轻声 沉声 大声 小声 高声 厉声 冷声 柔声 立刻 顿时 已经 笑着 笑 冷笑 苦笑 陪笑 \
         含笑 叹 怒 喜 惊 哭 奏 禀 告 谏 劝 回 应 接着 点头 摇头 皱眉 听了 闻言 进 暗",
    ),
    (
        CONNECTIVE,
        "那 这 但 而 可 且 今 时 因 却 便 若 连 于是 但是 可是 然而 不过 只是 而且 所以 因为 如果 虽然 然后 随后 随即 接着 \
         这时 此时 此刻 那时 当时 当下 当日 当晚 次日 是日 是夜 一日 这日 这天 今天 今日 如今 现在 后来 最后 一时 少时 \
         忽然 突然 果然 原来 谁知 不料 不想 却说 且说 话说 再说 单说 只有 彼时 于是乎 倒是 还是 这里 这边 那边 一旁 旁边 早有 幸亏 好在 其实 结果 \
         慌得 吓得 唬得 喜得 急得 气得 这时候",
    ),
    (
        PERCEIVES,
        "见 只见 但见 忽见 又见 又听 却见 因见 看见 看到 望见 只听 忽听 听见 听得 只听得 听到 发现 忽报 人报 闻",
    ),
    (
        RECALLS,
        "曾 曾经 当年 当初 昔 昔日 从前 以前 生前 那年 早年 原是 本是 说过 据说 听说 如果 若 要是",
    ),
    (
        TAKES_PERSON,
        "见 向 对 问 叫 命 令 遣 给 被 跟 谓 请 找 替 让 唤 拉 教 使 召 随 等 送 劝 陪 扶 救 杀 拜 差 派 告诉 看着 望着 盯着 \
         看向 望向 对着 朝着 冲着 跟着 拉着 带着 见了 看了 瞪了 瞥了 吩咐 分付 认识 喜欢 谢谢 打量",
    ),
    (
        TAKES_LISTENER,
        "对 向 跟 朝 冲 谓 问 与 和 同 告 告诉 对着 朝着 冲着 向着 看着 望着 盯着 看向 望向 吩咐 分付 嘱咐",
    ),
    (
        TAKES_PLACE,
        "到 在 至 往 回 入 取 守 出 去 进 离 奔 赴 屯 投 据 攻 于 从 来到 到了 进了 出了 离开 前往 位于 住在 整个",
    ),
    (
        TAKES_WORD,
        "个 些 位 名 一 两 几 各 每 其 此 之 不 也 又 就 都 还 很 太 更 最 没 已 再 能 会 要 种 件 条 张 块 片 只 颗 本 座 群 股 \
         所 无 有些 十分 非常 他 她 我 你 他们 我们 他的 她的 我的 你的",
    ),
    (
        FOLLOWS_CALL,
        "你 您 汝 休 请 何 莫 勿 且 救 快 别 不必 不可 不要 放心 息怒 在上 有何 为何 如何 之言 所言 此言 差矣 少",
    ),
    (SAYS_TO, "问 回答 告诉 嘱咐 叮嘱 吩咐 安慰 提醒 催促 打断 纠正 劝慰"),
    (AND, "和 与 同 跟 及 并 以及"),
    (
        BODY,
        "脸 手 眼 嘴 眉 头 心 身 声音 语气 目光 视线 眼神 表情 神色 神情 面色 笑容 呼吸 脚步 肩 指 瞳孔 双眼 双手 双眸 双目 \
         眸 唇 喉 额 背 话 脑 耳 动作 嗓 右手 左手",
    ),
    (
        TITLE | MALE,
        "公 兄 哥 叔 伯 爷 郎 翁 弟 侯 帝 王 僧 先生 老爷 少爷 公子 相公 官人 大官人 员外 太爷 哥哥 哥儿 兄弟 弟弟 贤弟 \
         叔叔 伯伯 爷爷 公公 师兄 师弟 师叔 师伯 学长 王爷 王子 太子 世子 皇叔 皇帝 国王 大王 国舅 驸马 和尚 道人 道士 行者 \
         头陀 禅师 真君 老头 老汉 老儿 秀才 衙内 壮士 好汉 使君 生 \
         国公 相爷 老爹 老丈 老哥 老兄 老弟 贤侄 恩公 令公 仙翁 星君 天君 道君 大圣 大帝 魔王",
    ),
    (
        TITLE | FEMALE,
        "姐 妹 娘 妃 小姐 姑娘 姐姐 姐儿 妹妹 妹子 丫头 师姐 师妹 学姐 学妹 女士 仙子 仙姑 圣女 公主 郡主 贵妃 妃子 女侠 娘子 贤妹",
    ),
    (
        TITLE | FEMALE | HOUSEHOLD,
        "母 氏 婆 妈 婶 嫂 姨 后 夫人 太太 奶奶 姥姥 婆婆 婆子 妈妈 嬷嬷 姨妈 姨娘 阿姨 姑妈 姑姑 婶子 嫂子 嫂嫂 大娘 大妈 \
         娘娘 太后 皇后 王妃 太君 老娘 安人 院君 家的",
    ),
    (TITLE | MALE | HOUSEHOLD, "父 爸 太公 老爷子"),
    (
        TITLE,
        "某 总 老 主 君 卿 贼 大人 前辈 道友 同学 同志 师傅 师父 老祖 真人 道长 大师 法师 大侠 少侠 殿下 阁下 尊者 天尊 天王 菩萨 \
         长官 上人 居士 大仙",
    ),
    (
        TITLE | OFFICE,
        "老师 教授 博士 医生 大夫 护士 律师 警官 队长 局长 处长 科长 厂长 所长 部长 县长 市长 村长 校长 院长 社长 会长 组长 \
         班长 排长 连长 营长 团长 师长 船长 店长 首长 政委 司令 参谋 书记 主任 经理 总监 老板 秘书 助理 导演 教练 管家 管事 \
         掌柜 班主 长老 掌门 宗主 门主 帮主 教主 族长 家主 城主 庄主 寨主 堂主 执事 将军 丞相 都督 军师 太守 太尉 太师 太傅 \
         尚书 侍郎 御史 学士 元帅 先锋 总兵 提督 统制 都头 提辖 教头 押司 知县 知府 县令 刺史 校尉 护卫 捕头 师爷 总管 \
         公爵 侯爵 伯爵 子爵 男爵 骑士 神父 主教 上校 中校 少校 上尉 中尉 少尉 导师 干事 支书 太保 少保 中书 通判 \
         巡抚 总督 总制 都尉 中堂 翰林 编修 守备 参将 千户 知州 县尉 主簿 进士 举人 监生 贡生",
    ),
    (
        KIN | MALE,
        "父亲 爸爸 爹爹 爹 父 爸 老爸 儿子 长子 次子 幼子 独子 丈夫 老公 夫君 哥哥 弟弟 兄长 兄弟 大哥 二哥 堂兄 堂弟 堂哥 表哥 \
         表兄 表弟 堂兄弟 祖父 爷爷 外公 外祖父 孙子 外孙 叔叔 叔父 伯父 舅舅 姑父 姨父 侄子 侄儿 外甥 女婿 岳父 丈人 姐夫 \
         妹夫 继父 养父 义父 养子 义子 义兄 义弟 师兄 师弟 师叔 未婚夫 前夫 男友 男朋友 兄 弟 侄 婿 妻舅 \
         母舅 娘舅 妹丈 姐丈 内弟 胞弟 家兄 舍弟 家父 先父 干爹 犬子 令郎 表叔 表侄 堂侄 表兄弟 表弟兄",
    ),
    (
        KIN | FEMALE,
        "母亲 妈妈 娘亲 母 妈 老妈 女儿 长女 独女 闺女 妻子 妻 妾 老婆 媳妇 儿媳 儿媳妇 姐姐 妹妹 姐妹 堂姐 堂妹 表姐 表妹 祖母 \
         奶奶 外婆 外祖母 孙女 孙女儿 外孙女 外孙女儿 姑姑 姑妈 姑母 姨妈 姨母 舅母 舅妈 婶婶 婶子 伯母 侄女 侄女儿 外甥女 \
         嫂子 嫂嫂 婆婆 岳母 继母 养母 养女 义女 师姐 师妹 师娘 未婚妻 前妻 女友 女朋友 浑家 小姑子 乳母 奶娘 妹 姊 \
         小女 令爱 胞妹 家妹 舍妹 家母 寡母 干娘 丈母 拙荆",
    ),
    (KIN, "师父 师傅 师尊 徒弟 弟子 徒儿 门生 恩师 同窗 室友 好友 闺蜜 搭档 上司 邻居 父母"),
    (
        PERSON | MALE,
        "男人 男子 男孩 男生 少年 汉子 大汉 老者 老翁 老僧 老道 书生 小伙 小伙子 小子 小厮 后生 樵夫 渔夫 太监 天子 皇上 中年男人",
    ),
    (
        PERSON | FEMALE,
        "女人 女子 女孩 女生 少女 妇人 妇女 老妇 老妪 老太太 丫鬟 丫环 侍女 宫女 女仆 尼姑 女孩子 小姑娘 小丫头",
    ),
    (
        PERSON,
        "众人 大家 有人 那人 此人 其人 来人 一人 二人 两人 三人 四人 几人 别人 旁人 对方 他们 她们 众将 众官 诸将 群臣 左右 \
         家人 下人 仆人 主人 老人 青年 孩子 小孩 童子 使者 军士 士兵 士卒 小校 探子 探马 细作 喽啰 衙役 差人 公人 百姓 伙计 \
         店家 小二 店小二 酒保 庄客 门子 客人 同事 朋友 学生 路人 妖精 妖怪 小妖 陛下 主公 圣上 万岁 年轻人 中年人 陌生人 \
         黑衣人 所有人 后人 身影 人影 家伙 大将 女性 男性 个人",
    ),
    (
        PERSON | OFFICE,
        "警察 司机 记者 保安 侍卫 守卫 服务员 店员 职员 科员 工人 农民 商人 演员 作家 程序员 工程师 会计 厨师 勤务兵 警卫员 \
         管理员 临时工 教师 研究员 设计师 保镖 保姆 助手 学徒 猎户",
    ),
    (ENDS_PLACE, "大陆 山脉 森林 平原 广场 大厦 小区 山庄 客栈 酒楼 酒店 医院 胡同 王国 帝国 秘境"),
    (
        ENDS_ORGANIZATION,
        "宗 派 帮 教 盟 族 门 会 军 家 集团 公司 学院 大学 中学 书院 联盟 协会 公会 商会 教会 家族 镖局 银行 圣地 王朝 科技",
    ),
    (ENDS_ITEM, "剑 刀 枪 棒 戟 斧 锤 鞭 弓 珠 镜 鼎 印 丹 诀 经 图 幡 扇 符 令 甲 琴 环 号"),
    (
        OPENS_SCENE,
        "却说 且说 话说 再说 单说 话分两头 次日 翌日 次早 第二天 第二日 第三天 隔天 当晚 当夜 是夜 那天晚上 当天晚上 几天后 \
         三天后 三日后 数日后 半个月后 一个月后 一周后 与此同时 另一边 同一时间 一日",
    ),
    (
        NAMES,
        "名 讳 名叫 名唤 名为 名曰 叫做 叫作 唤做 唤作 名字叫 单名 双名 取名 起名 我叫 他叫 她叫 学名 名字是",
    ),
    (
        RENAMES,
        "字 表字 小字 号 别号 道号 法号 自号 绰号 外号 诨名 浑名 混名 诨号 人称 号称 号为 号曰 又名 一名 又称 小名 乳名 \
         法名 化名 本名 原名 真名 艺名 笔名 网名 代号 改名 更名 赐名 改字 后改 尊称 都叫他 都叫她 都称他 都称她 称他为 称她为 \
         都唤他 皆称为 人呼为 呼为 人送外号",
    ),
    (POINTS, "那 这 那个 这个 那位 这位 那名 一个 一位 一名 有个 有 两个 几个 众 老 小"),
    (
        PLAIN_WORD,
        "明白 冷笑 安静 张开 齐声 高声 低声 沉声 厉声 冷声 连声 白发 金光 余光 寻思 言讫 言罢 说罢 少顷 须臾 良久 看官 下回 \
         何不 何故 何人 何处 安能 安得 莫非 莫若 明儿 今儿 昨儿 前儿 会儿 点儿 阿弥陀佛 哈哈 嘿嘿 下意识 不由得 不一时 \
         一时间 半晌 小心 小声 小人 小弟 小可 小生 老实 老夫 老子 老娘 老身 老天 东西 左右 常言 古人 诗云 单于 高兴 古老 文武",
    ),
    (
        SELF,
        "我 俺 吾 某 咱 臣 微臣 小臣 罪臣 末将 小将 下官 卑职 在下 小可 小生 晚生 学生 小人 小的 小弟 老夫 老汉 贫道 贫僧 本帅",
    ),
];
