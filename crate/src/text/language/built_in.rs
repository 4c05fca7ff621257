//! The function words of the built-in languages.

use std::sync::LazyLock;

use super::particles::{ParticleTable, WordLists};

/// NLTK's stopwords for a language, as `build.rs` wrote them.
macro_rules! nltk {
    ($code:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $code))
    };
}

/// The `nltk` rules drop these in addition to NLTK's English list.
const WEB_STOPWORDS: &str = "br amazon com http www href gp";

/// The function words of the language with this index in `Language`.
pub(super) fn get_particles(index: usize) -> &'static ParticleTable {
    static TABLES: LazyLock<[ParticleTable; 9]> = LazyLock::new(|| {
        [ENGLISH, GERMAN, FRENCH, SPANISH, PORTUGUESE, ITALIAN, RUSSIAN, CHINESE, JAPANESE]
            .each_ref()
            .map(WordLists::to_table)
    });
    &TABLES[index]
}

/// The stopwords of the `nltk` rules.
pub fn nltk_stopwords() -> impl Iterator<Item = &'static str> {
    [ENGLISH.published_stopwords, WEB_STOPWORDS].into_iter().flat_map(str::split_whitespace)
}

const ENGLISH: WordLists = WordLists {
    published_stopwords: nltk!("en"),
    more_stopwords: "would could might must may shall also really actually even ever quite rather pretty \
        somewhat much many lot lots bit still yet already almost maybe perhaps probably definitely \
        absolutely totally completely extremely simply basically literally honestly especially \
        usually us something anything everything someone anyone everyone thing things else etc \
        get gets got gotten getting going gonna go goes went say says said think thought know knew \
        seem seems seemed one ones another either every since upon onto within around via per oh \
        im ive id youre theyre thats that's there's here's what's who's let's would've could've \
        u ur w",
    content_words: "again won don ma haven",
    qualifiers: "about above after against around before below between by down during few for from \
        in into more most of off on one onto other out over own same such through under until up \
        with within",
    coordinators: "and or then than",
    negators: "not no never neither nor without hardly barely cannot can't won't don't doesn't \
        didn't isn't aren't wasn't weren't hasn't haven't hadn't wouldn't couldn't shouldn't \
        mustn't needn't ain't cant wont dont doesnt didnt isnt arent wasnt werent hasnt havent \
        wouldnt couldnt shouldnt",
    excess: "too overly",
    clause_boundaries: "but however although though because whereas unless if when while which",
    limiters: "only just",
    ..WordLists::EMPTY
};

const GERMAN: WordLists = WordLists {
    published_stopwords: nltk!("de"),
    more_stopwords: "mal schon ganz eigentlich wirklich einfach immer ja gar eher recht ziemlich echt halt \
        eben mehr gibt finde beim wurde wurden hätte wäre dabei daher deshalb sogar bisher seit",
    qualifiers: "an auf aus bei für in im mit nach über unter vom von vor zum zur andere anderen",
    coordinators: "und oder dann",
    negators: "kein keine keinem keinen keiner keines ohne weder kaum",
    bidirectional_negators: "nicht nie niemals",
    clause_boundaries: "aber jedoch sondern obwohl weil wenn dass daß denn",
    limiters: "nur",
    ..WordLists::EMPTY
};

const FRENCH: WordLists = WordLists {
    published_stopwords: nltk!("fr"),
    more_stopwords: "c' d' j' l' m' s' t' qu' jusqu' lorsqu' puisqu' a ça cela cet cette très tout tous \
        toute toutes plus aussi vraiment assez être avoir fait faire faut peut comme donc alors \
        où là ici chez elles leurs dont encore déjà après avant depuis entre vers",
    qualifiers: "après avant avec chez dans par pour sur",
    coordinators: "et ou",
    negators: "ne n' sans aucun aucune ni non",
    bidirectional_negators: "pas jamais rien guère",
    excess: "trop",
    clause_boundaries: "mais car cependant pourtant si quand parce",
    limiters: "seulement",
    ..WordLists::EMPTY
};

const SPANISH: WordLists = WordLists {
    published_stopwords: nltk!("es"),
    more_stopwords: "ser hace hacer así tan aquí vez cada bastante realmente además aún toda todas pues",
    content_words: "poco",
    qualifiers: "con desde en entre hasta otra otro para por sobre",
    coordinators: "y o",
    negators: "no nunca jamás sin ni ningún ninguna ninguno tampoco",
    excess: "demasiado demasiada demasiados demasiadas",
    clause_boundaries: "pero aunque sino porque si cuando",
    limiters: "solo sólo solamente",
    ..WordLists::EMPTY
};

const PORTUGUESE: WordLists = WordLists {
    published_stopwords: nltk!("pt"),
    more_stopwords: "ter faz fazer pra pro tão aqui ainda bastante realmente todo toda todos todas tudo \
        cada muita muitos muitas vai",
    qualifiers: "até com em entre para por",
    coordinators: "e ou",
    negators: "não nao nunca jamais sem nem nenhum nenhuma",
    excess: "demasiado demasiada",
    clause_boundaries: "mas porém embora porque pois quando",
    limiters: "só apenas somente",
    ..WordLists::EMPTY
};

const ITALIAN: WordLists = WordLists {
    published_stopwords: nltk!("it"),
    more_stopwords: "l' d' c' un' all' dall' dell' nell' sull' quest' quell' molto molta molti molte \
        davvero veramente proprio abbastanza essere avere fare fatto stato stata poi già ancora \
        così qui ogni tutta tutte quindi",
    qualifiers: "con da in per su tra",
    coordinators: "e o",
    negators: "non mai senza né nessun nessuno nessuna neanche",
    excess: "troppo troppa troppi troppe",
    clause_boundaries: "ma però perché se quando mentre",
    limiters: "solo soltanto",
    ..WordLists::EMPTY
};

const RUSSIAN: WordLists = WordLists {
    published_stopwords: nltk!("ru"),
    more_stopwords: "очень это всё ещё её просто вообще вполне весьма довольно пока свой свои своих моем \
        моём моего этих эта который которая которые которое всем весь вся",
    content_words: "хорошо лучше",
    qualifiers: "в для до за из на от по под после при про с",
    coordinators: "и или",
    negators: "не ни без никогда нельзя",
    bidirectional_negators: "нет",
    excess: "слишком чересчур",
    clause_boundaries: "но а однако хотя если когда потому что чтобы",
    limiters: "только",
    ..WordLists::EMPTY
};

const CHINESE: WordLists = WordLists {
    more_stopwords: "的 了 是 我 你 他 她 它 我们 你们 他们 这 那 这个 那个 这么 那么 这样 这是 在 有 和 与 也 都 就 \
        还 又 才 很 挺 非常 特别 比较 真 真是 真的 有点 啊 吧 呢 吗 呀 啦 哦 嘛 得 地 着 过 个 一个 一 给 \
        把 被 让 跟 对 到 上 来 去 说 要 会 能 就是 还是 也是 都是 还有 什么 怎么 一下 觉得 感觉 已经 而且 \
        的是 我的 也很 都很 一点 一直",
    negators: "不 没 没有 别 未 无 不是 不会 不能 也不 都不 都没 也没 还没 不太 不要",
    excess: "太",
    clause_boundaries: "但 但是 不过 可是 因为 所以 如果 虽然 结果",
    ..WordLists::EMPTY
};

/// Short words in hiragana are stopwords too. These are the longer ones.
const JAPANESE: WordLists = WordLists {
    more_stopwords: "とても ちょっと かなり すごく ありがとう いただき いただい ください くださり ところ について \
        という として でしょう 思い 思う 思 事 方 為 時 私 的 頂き 頂 致 思います 思いました 大変 本当に 少し 非常 少々",
    trailing_negators: "ない なく なか なかっ なかった ません せん ず 無い 無く 無 ありません",
    clause_boundaries: "けど けれど ので しかし ただ",
    ..WordLists::EMPTY
};
