# Published models download, run, and put first an answer that shares no word with its question.
need_binary
cd "$SCRATCH"
mkdir en zh
cat >en/book.md <<'BOOK'
# Chapter 1

The ferry left the island at dawn, loaded with wool and salted fish.

# Chapter 2

A fever took the miller in January, and they buried him behind the chapel.

# Chapter 3

Ida saved her wages all summer, and spent every coin of them on a violin.
BOOK
cat >zh/book.md <<'BOOK'
# 第一章

天刚亮，渡船就载着羊毛和咸鱼离开了小岛。

# 第二章

正月里磨坊主染上热病去世，葬在教堂后面。

# 第三章

阿禾攒下整个夏天的工钱，换来一把小提琴。
BOOK

# Fails unless the first hit of a query has the answer, and the models named last took part.
expect_first() {
    "$INKDEX" search "$1" "$2" --limit 1 2>&1 | tee reply
    shift 2
    for expected in "$@"; do grep -qF "$expected" reply; done
}

english=intfloat/e5-small-v2
reranker=cross-encoder/ms-marco-MiniLM-L6-v2
multilingual=sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2

"$INKDEX" model add $english
"$INKDEX" index en | grep "3 vectors by $english"
expect_first en 'Who died of an illness?' 'buried him' $english
expect_first zh '渡船' '小岛' MODEL_LANGUAGE

"$INKDEX" model add $reranker $multilingual
expect_first en 'Which musical instrument was bought?' 'a violin' $english $reranker
expect_first en 'What cargo did the boat carry?' 'salted fish' $english $reranker
expect_first zh '她买什么乐器？' '小提琴' $multilingual
"$INKDEX" model list
