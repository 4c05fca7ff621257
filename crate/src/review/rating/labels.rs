//! Ratings that are words: polarities such as `positive`, and Likert levels such as `very satisfied`.

use std::sync::LazyLock;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Label {
    Worst,
    Negative,
    Neutral,
    Positive,
    /// The best level, unless the scale also has "excellent".
    VeryGood,
    Best,
}

/// Comma-separated, as [`normalize_label`] returns them.
const LABEL_TEXTS: [(Label, &str); 6] = [
    (
        Label::Worst,
        "terrible,awful,horrible,very poor,very bad,strongly disagree,hate it,hated it,😡,😠,\
         sehr schlecht,très mauvais,muy malo,pésimo,péssimo,pessimo,ужасно,很差",
    ),
    (
        Label::Negative,
        "neg,not recommended,bad,poor,below average,dislike,disliked,rotten,down,thumbs down,👎,🙁,😞,\
         detractor,dissatisfied,unsatisfied,unhappy,unlikely,disagree,unfavorable,unfavourable,\
         olumsuz,unzufrieden,insatisfait,insatisfecho,insatisfeito,insoddisfatto,schlecht,mauvais,\
         médiocre,malo,ruim,scarso,buruk,tidak puas,tiêu cực,плохо,سلبي,差评,负面,消极,不满意,不推荐,\
         ネガティブ,不満,부정",
    ),
    (
        Label::Neutral,
        "neu,mixed,average,fair,ok,okay,neither,undecided,passive,😐,nötr,notr,moyen,regular,mittel,\
         trung lập,trung tính,محايد,中评,中性,中立,一般,ニュートラル,普通,중립",
    ),
    (
        Label::Positive,
        "pos,recommended,good,above average,like,liked,fresh,up,thumbs up,👍,🙂,😊,promoter,satisfied,\
         happy,likely,agree,favorable,favourable,olumlu,zufrieden,satisfait,satisfecho,satisfeito,\
         soddisfatto,gut,bon,bueno,bom,buono,baik,puas,tích cực,хорошо,إيجابي,好评,正面,积极,满意,推荐,\
         ポジティブ,満足,긍정",
    ),
    (
        Label::VeryGood,
        "very good,great,sehr gut,très bon,très bien,muy bueno,muito bom,molto buono",
    ),
    (
        Label::Best,
        "excellent,outstanding,amazing,awesome,fantastic,superb,exceptional,love it,loved it,😍,\
         ausgezeichnet,excelente,eccellente,отлично",
    ),
];

/// Most languages borrow these words, and only inflect them differently.
const LABEL_STEMS: [(Label, &str); 3] = [
    (
        Label::Negative,
        "negativ negatif négati negatief negatiiv negatyw negatív негатив отрицательн",
    ),
    (Label::Neutral, "neutr netral нейтральн"),
    (
        Label::Positive,
        "positiv positif positief positiiv poziti pozitív pozytyw позитив положительн",
    ),
];

/// Spreadsheets translate their booleans.
const BOOLEAN_TEXTS: [(Label, &str); 2] = [
    (Label::Negative, "false,no,n,falsch,faux,falso,nein,non,não,nee"),
    (Label::Positive, "true,yes,y,wahr,vrai,verdadero,vero,ja,oui,sí,sim"),
];

/// Prefixes that move a level to the end of the scale, and those that leave it unchanged.
const INTENSIFIERS: &str = "very ,extremely ,strongly ,highly ,completely ,totally ,sehr ,très ,muy ,muito ,molto ,sangat ,非常";
const QUALIFIERS: &str = "somewhat ,slightly ,fairly ,quite ,mostly ,eher ,plutôt ,algo ";

static LABELS: LazyLock<HashMap<&str, Label>> = LazyLock::new(|| {
    let entries = |(label, texts): (Label, &'static str)| texts.split(',').map(move |t| (t, label));
    LABEL_TEXTS.into_iter().chain(BOOLEAN_TEXTS).flat_map(entries).collect()
});

impl Label {
    /// Parses `text`, which [`normalize_label`] has returned.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let after = |prefixes: &str| {
            prefixes.split(',').find_map(|prefix| Self::parse_level(text.strip_prefix(prefix)?))
        };
        let intensify = |label| match label {
            Self::Negative => Self::Worst,
            Self::Positive => Self::Best,
            other => other,
        };
        let is_negated = || after("not ,not very ,not so ") == Some(Self::Positive);
        let is_neither = || text.starts_with("neither ") && text.contains(" nor ");
        Self::parse_level(text)
            .or_else(|| after(INTENSIFIERS).map(intensify))
            .or_else(|| after(QUALIFIERS))
            .or_else(|| after("not at all ").map(|_| Self::Worst))
            .or_else(|| is_negated().then_some(Self::Negative))
            .or_else(|| is_neither().then_some(Self::Neutral))
    }

    /// Parses a label that has no modifier.
    fn parse_level(text: &str) -> Option<Self> {
        // `Positives` names a column, and `positivity` a measure.
        let is_inflection = |suffix: &str| {
            suffix.chars().count() <= 4
                && suffix.chars().all(char::is_alphabetic)
                && !suffix.ends_with("es")
                && !suffix.ends_with("ity")
        };
        let has_stem = |stems: &str| {
            stems.split(' ').any(|stem| text.strip_prefix(stem).is_some_and(is_inflection))
        };
        let by_stem = || Some(LABEL_STEMS.iter().find(|(_, stems)| has_stem(stems))?.0);
        LABELS.get(text).copied().or_else(by_stem)
    }
}

/// `text` in lower case, trimmed, and with spaces for underscores.
pub fn normalize_label(text: &str) -> String {
    text.trim().to_lowercase().replace('_', " ")
}

pub fn is_boolean_label(text: &str) -> bool {
    let text = normalize_label(text);
    BOOLEAN_TEXTS.iter().any(|(_, texts)| texts.split(',').any(|boolean| boolean == text))
}

/// Whether `text` is a rating label, such as `positive` or `Not Recommended`.
pub fn is_rating_label(text: &str) -> bool {
    text.len() <= super::parse::MAX_RATING_BYTES && Label::parse(&normalize_label(text)).is_some()
}
