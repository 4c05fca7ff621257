//! Typed phrases, listed phrases and search, as selections use them.

use proptest::prelude::*;
use serde_json::{Value as Json, json};
use starfold::text::{
    Language, PhraseSet, PhraseSpec, SearchBuffers, SearchPattern, to_plain_text,
};

use crate::host::{Host, seeded};
use crate::phrases::{query_phrases, to_json_lines};

/// The number of records that mention `spec`, in a query with `options`.
fn count_mentioning(host: &Host, spec: Json, options: &Json) -> Json {
    let function =
        json!({ "name": "mentions", "options": [json!([spec]).to_string(), options.to_string()] });
    let steps = json!([{ "filter": { "call": [function, [{ "get": ["record", "t"] }]] } }]);
    host.run_query_after(steps, json!({ "count": null })).unwrap()
}

#[test]
fn typed_phrase_means_its_words_under_any_rules_and_stopwords() {
    let host = Host::from_file(to_json_lines(&[
        "Left on time",
        "An ON-TIME flight, and too much legroom",
        "Took a long time",
        "Hold on. Time passed",
        "It doesnt turn on and is out of stock",
        "Turned off; plenty of stock",
        "Small but very well made little glass jars",
        "Late. Flights were late",
    ]));
    for (phrase, expected) in [
        ("on time", 2),
        ("too much", 1),
        ("out of stock", 1),
        ("doesn't turn on", 1),
        ("turns off", 1),
        ("small but very well made little glass jar", 1),
        ("flight", 2),
        ("\"late!\"", 1),
        ("?", 0),
    ] {
        let hidden = json!({ "stopwords": { "add": ["time", "flight", "late"] } });
        for options in [json!({}), json!({ "textRules": "nltk" }), hidden] {
            assert_eq!(count_mentioning(&host, json!(phrase), &options), expected, "{phrase}");
        }
    }
}

#[test]
fn typed_phrase_is_parsed_in_the_language_of_each_review() {
    let english = "It is the one that I had and it was what they said";
    let host = Host::from_file(to_json_lines(&[
        english,
        english,
        "Das ist mir zu sauer und schmeckt nicht",
    ]));
    assert_eq!(count_mentioning(&host, json!("schmeckt nicht"), &json!({})), 1);
}

#[test]
fn spans_of_typed_phrases_include_their_stopwords() {
    let specs = ["on time", "crushed box"].map(|phrase| PhraseSpec::Typed(phrase.into()));
    let text = "Crushed boxes, but <b>on</b> time. Good time.";
    let spans = PhraseSet::new(&specs, None, Language::En).unwrap().find_spans(text);
    let found: Vec<_> = spans.into_iter().map(|(index, span)| (index, &text[span])).collect();
    assert_eq!(found, [(1, "Crushed boxes"), (0, "on</b> time")]);
}

#[test]
fn search_matches_the_text_as_shown() {
    for (pattern, text, expected) in [
        ("café", "Weak CAF&Eacute; today", &["CAF&Eacute;"][..]),
        ("it's", "it&#39;s, it’s, it\\'s", &["it&#39;s", "it’s", "it\\'s"]),
        ("m&m", "M&amp;M and m&amp;amp;m", &["M&amp;M", "m&amp;amp;m"]),
        (
            "very good",
            "very <b>good</b>! very&nbsp; good",
            &["very <b>good</b>", "very&nbsp; good"],
        ),
        ("chocolate", "choco\u{ad}late", &["choco\u{ad}late"]),
        ("br", "one<br />two", &[]),
        ("quot", "&quot;fine&quot;", &[]),
        ("nrude", "cold\\nrude", &[]),
        ("ёлка", "ЁЛКА", &["ЁЛКА"]),
        ("a.b/c", "see http://a.b/c", &["a.b/c"]),
    ] {
        let search = SearchPattern::new(pattern);
        let found: Vec<_> = search.find_spans(text).into_iter().map(|span| &text[span]).collect();
        assert_eq!(found, expected, "{pattern}");
        assert_eq!(search.is_match(text, &mut SearchBuffers::default()), !expected.is_empty());
    }
    assert_eq!(to_plain_text("a<br>b &lt;3 <i>c</i>\\nd"), "a\nb <3 c\nd");
}

/// Reviews of a few words, so that every kind of particle meets every other.
pub fn arbitrary_reviews() -> impl Strategy<Value = Vec<String>> {
    let word = "tastes?|sweet|box(es)?|ab12cd|of|the|it|on|after|and|not|don't|too|only|but|,|\\.";
    let review = prop::collection::vec(word, 0..16).prop_map(|words| words.join(" "));
    prop::collection::vec(review, 1..40)
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn listed_phrase_selects_its_count(reviews in arbitrary_reviews()) {
        let host = Host::from_file(to_json_lines(&reviews));
        for options in [json!({}), json!({ "textRules": "nltk" }), json!({ "stopwords": { "add": ["box"] } })] {
            for row in query_phrases(&host, json!({ "k": 12, "words": [1, 3], "text": options })) {
                let phrase = row["phrase"].as_str().unwrap().into();
                let spec = PhraseSpec::from_ranking(phrase, &serde_json::from_value(options.clone())?);
                prop_assert_eq!(&count_mentioning(&host, json!(spec), &json!({})), &row["reviews"], "{}", row);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn search_has_spans_exactly_when_it_matches(
        pattern in "[abé' &]{1,3}",
        text in "([abABÉ' ’\u{ad}\n]|&amp;|&#97;|&eacute;|<b>|<br>|\\\\n){0,12}",
    ) {
        let search = SearchPattern::new(&pattern);
        let spans = search.find_spans(&text);
        prop_assert_eq!(search.is_match(&text, &mut SearchBuffers::default()), !spans.is_empty());
        prop_assert!(spans.into_iter().all(|span| text.get(span).is_some()));
    }
}
