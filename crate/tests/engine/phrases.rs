//! Phrase rankings: the default rules case by case, and the shuffle against a plain count.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::{Value as Json, json};
use starfold::expr::Expr;
use starfold::ngram::{self, Corpus};
use starfold::text::TextOptions;

use crate::host::{Host, Setup, seeded};
use crate::oracles::counts_as_a_map_does;

pub fn to_json_lines(texts: &[impl AsRef<str>]) -> String {
    texts.iter().map(|text| format!("{}\n", json!({ "t": text.as_ref() }))).collect()
}

pub fn query_phrases(host: &Host, overrides: Json) -> Vec<Json> {
    let texts = json!([{ "get": ["record", "t"] }]);
    let mut query =
        json!({ "texts": texts, "k": 50, "words": [2, 2], "by": "reviews", "text": {} });
    query.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
    host.run_query(json!({ "phrases": query })).unwrap().as_array().unwrap().clone()
}

/// A ranking as `phrase: reviews` entries.
pub fn format_ranking(texts: &[&str], overrides: Json) -> Vec<String> {
    let rows = query_phrases(&Host::from_file(to_json_lines(texts)), overrides);
    rows.iter()
        .map(|row| format!("{}: {}", row["phrase"].as_str().unwrap(), row["reviews"]))
        .collect()
}

#[test]
fn default_rules_handle_stopwords_negation_inflection_and_punctuation() {
    let cases: &[(&[&str], &[&str])] = &[
        (&["What a waste of money", "a waste of money", "waste my money"], &["waste of money: 3"]),
        (
            &["I would not recommend it", "don't recommend", "wouldn’t recommend", "Not recommend"],
            &["not recommend: 4"],
        ),
        (&["not worth the money"], &["not worth the money: 1"]),
        (&["too sweet", "it is TOO sweet", "not too sweet"], &["too sweet: 2", "not too sweet: 1"]),
        (&["tastes like", "tasted like", "taste like", "tastes like"], &["tastes like: 4"]),
        (&["Great taste. Price is high"], &["great taste: 1", "price is high: 1"]),
        (&["good<br />shipping &quot;fast&quot; <a href=\"http://a.b/c\">link</a>"], &[]),
        (&["great taste but high price"], &["great taste: 1", "high price: 1"]),
        (
            &["no after taste", "doesn't taste", "not on time", "no time", "not in good condition"],
            &[
                "no after taste: 1",
                "doesn't taste: 1",
                "not on time: 1",
                "no time: 1",
                "not in good condition: 1",
            ],
        ),
        (
            &["like it or not and cheap shipping", "tasty too for small dogs"],
            &["cheap shipping: 1", "small dogs: 1"],
        ),
        (&["not only delicious food"], &["delicious food: 1"]),
        (&["coffee that I had in the morning"], &[]),
        (&["great taste, great taste"], &["great taste: 1"]),
        (
            &["Der Kaffee ist gut und er schmeckt nicht.", "Das schmeckt mir nicht"],
            &["kaffee ist gut: 1", "gut und er schmeckt nicht: 1", "schmeckt nicht: 2"],
        ),
        (
            &["Je ne recommande pas", "Il n'est pas propre, et je ne recommande pas"],
            &["ne recommande pas: 2", "n'est pas propre: 1"],
        ),
        (
            &["Приложение не работает", "не работают", "Не работает!"],
            &["не работает: 3", "приложение не работает: 1"],
        ),
    ];
    for (texts, expected) in cases {
        let found: BTreeSet<_> = format_ranking(texts, json!({})).into_iter().collect();
        assert_eq!(found, expected.iter().map(|entry| entry.to_string()).collect(), "{texts:?}");
    }
}

#[test]
fn language_is_detected_for_each_review() {
    let texts = ["The war was long and the film is too", "Das ist ein Kaffee und der war lecker"];
    let words = |text: Json| format_ranking(&texts, json!({ "words": [1, 1], "text": text }));
    assert_eq!(words(json!({})), ["film: 1", "kaffee: 1", "lecker: 1", "long: 1", "war: 1"]);
    assert_eq!(words(json!({ "language": "en" }))[0], "war: 2");
}

#[test]
fn stopwords_can_be_added_removed_and_replaced() {
    let ranking = |stopwords: Json, rules: &str| {
        let text = json!({ "stopwords": stopwords, "textRules": rules });
        format_ranking(&["the dogs bark"], json!({ "words": [1, 1], "text": text })).join(", ")
    };
    assert_eq!(ranking(json!({ "add": ["Dog"] }), "default"), "bark: 1");
    assert_eq!(ranking(json!({ "add": ["Dog", "BARK"] }), "nltk"), "dogs: 1");
    for rules in ["default", "nltk"] {
        assert_eq!(ranking(json!({ "remove": ["the"] }), rules), "bark: 1, dogs: 1, the: 1");
        assert_eq!(ranking(json!({ "replace": ["bark"] }), rules), "dogs: 1, the: 1");
    }
}

#[test]
fn fragments_are_replaced_by_their_longer_phrase() {
    let texts = ["French vanilla coffee", "french vanilla coffee", "coffee", "coffee, coffee"];
    assert_eq!(
        format_ranking(&texts, json!({ "words": [1, 4] })),
        ["coffee: 4", "french vanilla coffee: 2"]
    );

    let extended = Host::from_file(to_json_lines(&texts)).scan(async |scan| {
        let corpus = Corpus::new(&scan, vec![Expr::field("t")], &TextOptions::default()).await?;
        let seeds = ["french", "coffee", "vanilla"].map(|seed| corpus.parse_phrase(seed).unwrap());
        let concordance = ngram::Concordance::new(&scan, &corpus, seeds.into());
        concordance
            .create_matcher(ngram::extend_phrases(&scan, &concordance).await?)
            .find_surface_forms(&scan)
            .await
    });
    assert_eq!(extended.unwrap(), ["french vanilla coffee", "coffee"]);
}

#[test]
fn phrase_ending_in_an_elided_word_matches_its_review() {
    let text = "Nous sommes allés à l’hôtel de la gare jusqu'à l'aube";
    let options = json!({ "stopwords": { "replace": ["a"] } });
    let listed =
        query_phrases(&Host::from_file(to_json_lines(&[text])), json!({ "text": options }));
    assert!(listed.iter().any(|row| row["phrase"] == "à l'"));
    let checked = Host::from_file(to_json_lines(&[text])).scan(async move |scan| {
        let options = serde_json::from_value(options).unwrap();
        let corpus = Corpus::new(&scan, vec![Expr::field("t")], &options).await?;
        for row in listed {
            let phrase = corpus.parse_phrase(row["phrase"].as_str().unwrap()).unwrap();
            assert!(!corpus.find_spans(text, &[phrase]).is_empty(), "{row}");
        }
        Ok(())
    });
    checked.unwrap();
    let dropped = json!({ "words": [1, 1], "text": { "stopwords": { "replace": ["l'"] } } });
    assert_eq!(format_ranking(&["l'hôtel"], dropped), ["hôtel: 1"]);
}

#[test]
fn spans_cover_the_stored_text_of_each_mention() {
    let text = "Caf&eacute;: it&#39;s NOT worth the money.<br />Worth the money? Not worth money";
    let found = Host::from_file(to_json_lines(&[text])).scan(async move |scan| {
        let corpus = Corpus::new(&scan, Vec::new(), &TextOptions::default()).await?;
        let phrases =
            ["not worth the money", "cafés"].map(|phrase| corpus.parse_phrase(phrase).unwrap());
        Ok(corpus
            .find_spans(text, &phrases)
            .into_iter()
            .map(|span| &text[span])
            .collect::<Vec<_>>())
    });
    assert_eq!(found.unwrap(), ["Caf&eacute;", "NOT worth the money", "Not worth money"]);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn counts_are_exact_for_any_thread_count_and_partition_size(
        texts in prop::collection::vec("(x[a-c]{1,2} ){0,30}", 1..120),
        length in 1..=4_usize,
        by in "reviews|mentions",
        threads in 1..3_usize,
        blocksize in 1..3000_usize,
    ) {
        let setup = Setup { threads, ..Setup::default() };
        counts_as_a_map_does(&texts, length, &by, blocksize, setup);
    }
}

/// Enough distinct words for two-unit ids, and enough distinct phrases to exceed the minimum capacity.
#[test]
fn counts_stay_exact_past_the_budget() {
    let mut state = 1_u64;
    let mut word = || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let number = (state >> 33) % if state >> 63 == 0 { 12 } else { 400_000 };
        // Words with digits are interned apart from those of letters.
        let to_letter =
            |digit: u8| char::from(digit + if number.is_multiple_of(4) { 0 } else { b'a' - b'0' });
        format!("x{} ", number.to_string().bytes().map(to_letter).collect::<String>())
    };
    let texts: Vec<String> = (0..4000).map(|_| (0..50).map(|_| word()).collect()).collect();
    for length in 1..=3 {
        let setup = Setup { threads: 2, budget: 0, ..Setup::default() };
        counts_as_a_map_does(&texts, length, "reviews", 100_000, setup);
    }
}

#[test]
fn a_common_phrase_that_the_sample_misses_is_counted() {
    let text = |row: usize| match row % 2 {
        0 => (0..40).map(|at| format!("x{} ", (row * at) % 31)).collect(),
        _ => format!("odd rows y{}", row % 7),
    };
    let texts: Vec<String> = (0..3000).map(text).collect();
    counts_as_a_map_does(&texts, 2, "reviews", 1 << 20, Setup::default());
}

#[test]
fn past_the_budget_only_an_unpredicted_winner_takes_a_second_read() {
    let top = |late: &str| {
        let texts = [vec!["taste like"; 300], vec![late; 400]].concat();
        let setup = Setup { threads: 2, budget: 6000, ..Setup::default() };
        let host = Host::new(
            &[("file", to_json_lines(&texts).as_bytes())],
            json!({ "blocksize": 100 }),
            setup,
        );
        (query_phrases(&host, json!({ "k": 1 })).remove(0), host.read_count.get())
    };
    assert_eq!(top("tastes like"), (json!({ "phrase": "tastes like", "reviews": 700 }), 1));
    assert_eq!(top("boxes crushed"), (json!({ "phrase": "boxes crushed", "reviews": 400 }), 2));
}
