//! The SIMD tokenizer and its caches against reference implementations.

use proptest::prelude::*;

use crate::host::seeded;
use crate::oracles::{prose, tokenises_as_the_obvious_versions};

/// Words, markup and scripts, in runs long enough to cross the tokenizer's blocks.
fn arbitrary_texts() -> impl Strategy<Value = Vec<String>> {
    let piece = prop_oneof![
        4 => "[a-cA-C0-2_]{1,14}",
        4 => "[ .,'’\\-\\n\\x00\\x7f]",
        2 => "[éÉßİǅжЖё好吃のー\u{301}\u{a0}\u{200d}²½😀«…]{1,9}",
        1 => "<br />|<a href=\"|\">|</a>|&amp;|&#39;|&lt;|&gt;|&eacute;|&#x1F600;|&|;|http://|www\\.|/",
        1 => r"\\|\\n|\\u00e9|\\ud83d|\[b\]|\[url=|\[\[ASIN:|\]|\(Trad|Google\)|Read more|Date of ",
        1 => "[^Σ]",
    ];
    prop::collection::vec(prop::collection::vec(piece, 0..60).prop_map(|all| all.concat()), 1..6)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn words_match_the_reference_implementations(texts in arbitrary_texts()) {
        tokenises_as_the_obvious_versions(&texts);
    }
}

#[test]
fn default_rules_split_prose_into_words_and_breaks() {
    for (text, expected) in [
        ("Don’t, DON&#39;T 'quote'", "don't||don't|quote"),
        ("3.5 stars, 100% gluten-free - $5", "3.5|stars||100%|gluten|free||$5"),
        ("caf&eacute; ЁЛКА…Über", "café|ёлка||über"),
        ("very <b>good</b><br />see http://a.b/c?d=e now", "very|good||see||now"),
        ("a &lt;br /&gt; b &amp;quot;c", "a||b||c"),
        ("l'hôtel n’est o'clock", "l'|hôtel|n'|est|o'clock"),
        (
            r"cold\nrude\r\nlate don\'t caf\u00e9 this\that",
            "cold||rude||late|don't|café|this||that",
        ),
        ("[b]fun[/b] game[h1]pros[/h1] [a lot]", "fun|game||pros|||a|lot|"),
        ("İYİ order AB12CD34", "iyi|order|ab12cd34"),
        ("i <3 it, 2<b and c", "i||3|it||2||b|and|c"),
    ] {
        assert_eq!(prose(text).join("|"), expected, "{text}");
    }
}

#[test]
fn site_labels_are_not_words() {
    for text in [
        "(Translated by Google) soft towels (Original)",
        "soft towels (Traduit par Google)",
        "5.0 out of 5 stars\nReviewed in the United Kingdom on 3 March 2021 Verified Purchase soft towels",
        "soft towels Reviewed in Canada on February 12, 2020",
        "✅ Trip Verified | soft towels",
        "soft towels Date of experience: May 2019",
        "[This review was collected as part of a promotion.] soft towels… Read more",
        "soft towels 12 people found this helpful",
        "[[ASIN:B000123ABC soft towels]]",
    ] {
        let words: Vec<_> = prose(text).into_iter().filter(|word| !word.is_empty()).collect();
        assert_eq!(words, ["soft", "towels"], "{text}");
    }
    for text in ["Read more books", "Reviewed in haste on Monday", "I give it 4.0 out of 5 stars"] {
        assert_eq!(prose(text).join(" "), text.to_lowercase());
    }
}
