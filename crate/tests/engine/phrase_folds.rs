//! The folds behind phrases: serialized and merged in a tree, they equal one plain pass.

use proptest::prelude::*;
use serde_json::{Value as Json, json};
use starfold::expr::Expr;
use starfold::ngram::{self, Concordance, Corpus};
use starfold::text::TextOptions;

use crate::host::{Host, Setup, seeded};
use crate::phrase_selection::arbitrary_reviews;
use crate::phrases::{query_phrases, to_json_lines};

/// The file in one partition, and in many whose partials are serialized.
fn open_plain_and_serialized(file: &str, blocksize: usize) -> [Host; 2] {
    let setup = Setup { threads: 2, ..Setup::default() };
    let split = Host::new(&[("file", file.as_bytes())], json!({ "blocksize": blocksize }), setup);
    [Host::from_file(file), split.with_serialized_folds()]
}

#[test]
fn phrase_that_leads_in_no_partition_is_ranked() {
    // Each block of ten reviews has its own leader, and one mention of the overall winner.
    let texts: Vec<_> = (0..300)
        .map(|row| if row % 10 == 0 { "stale bread".into() } else { format!("lot x{}", row / 10) })
        .collect();
    let [_, serialized] = open_plain_and_serialized(&to_json_lines(&texts), 600);
    let top = query_phrases(&serialized, json!({ "k": 1, "text": { "textRules": "nltk" } }));
    assert_eq!(top, [json!({ "phrase": "stale bread", "reviews": 30 })]);
}

#[test]
fn phrase_below_the_highest_counters_is_ranked() {
    // 400 phrases have more mentions than the winner, all in one review each.
    let mut texts: Vec<_> = (0..400).map(|row| format!("lot x{row}. ").repeat(5)).collect();
    texts.extend(std::iter::repeat_n("stale bread".to_owned(), 3));
    let [_, serialized] = open_plain_and_serialized(&to_json_lines(&texts), 8000);
    let top = query_phrases(&serialized, json!({ "k": 1 }));
    assert_eq!(top, [json!({ "phrase": "stale bread", "reviews": 3 })]);
}

#[test]
fn significant_phrases_and_report_rankings_survive_serialization() {
    let create_row = |row: usize| {
        let texts = [
            "Rusty hinge screws fell out",
            "Smooth finish",
            "Not sturdy, rusty hinge screws",
            "Fast delivery, smooth finish",
        ];
        format!("{},{}\n", [1, 5, 2, 4][row % 4], texts[row % 4])
    };
    let file = ["rating,text\n".into()]
        .into_iter()
        .chain((0..120).map(|row| create_row(row).replace(", ", ". ")))
        .collect::<String>();
    let reading = json!({ "roles": ["text"], "options": {} });
    let [plain, serialized] = open_plain_and_serialized(&file, 1000).map(|host| {
        let query = |analysis| host.run_query(json!({ "analysis": analysis })).unwrap();
        let complaints = query(json!({ "complaints": [reading, { "k": 5 }, { "now": 0 }] }));
        [
            complaints["complaints"].clone(),
            host.run_query(json!({ "report": { "phrases": 5, "now": 0 } })).unwrap()["phrases"]
                .clone(),
        ]
    });
    assert_eq!(plain[0]["praise"][0]["name"], "smooth finish");
    assert_eq!(plain[1]["positive"][0], json!({ "phrase": "smooth finish", "reviews": 60 }));
    assert_eq!(serialized, plain);
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn serialized_folds_give_the_rankings_of_one_pass(
        reviews in arbitrary_reviews(),
        max_length in 2..=4_usize,
        by in "reviews|mentions|collocation",
        blocksize in 300..900_usize,
    ) {
        let [plain, serialized] = open_plain_and_serialized(&to_json_lines(&reviews), blocksize).map(|host| {
            let rows = query_phrases(&host, json!({ "k": 8, "words": [2, max_length], "by": by }));
            let extended = host.scan(async |scan| {
                let corpus = Corpus::new(&scan, vec![Expr::field("t")], &TextOptions::default()).await?;
                let seeds = ["sweet", "not box", "taste"].map(|seed| corpus.parse_phrase(seed).unwrap());
                let concordance = Concordance::new(&scan, &corpus, seeds.into());
                let phrases = ngram::extend_phrases(&scan, &concordance).await?;
                concordance.create_matcher(phrases).find_surface_forms(&scan).await
            });
            (rows, extended.unwrap())
        });
        prop_assert_eq!(serialized, plain);
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    /// A ranking by reviews takes `reviews` from the shuffle, and one by mentions from the clauses.
    #[test]
    fn clause_filter_misses_no_mention(reviews in arbitrary_reviews(), length in 1..=3_usize, language in "en|de") {
        let reviews: Vec<_> = reviews.iter().map(|review| review.replace("don't", "nicht")).collect();
        let host = Host::from_file(to_json_lines(&reviews));
        let rank = |by: &str, k: usize| {
            query_phrases(&host, json!({ "k": k, "words": [length, length], "by": by, "text": { "language": language } }))
        };
        let by_reviews = rank("reviews", 1000);
        for row in rank("mentions", 3) {
            prop_assert!(row["mentions"].as_u64() > Some(0));
            // A fragment can be removed from one ranking alone.
            let same = by_reviews.iter().find(|other: &&Json| other["phrase"] == row["phrase"]);
            prop_assert!(same.is_none_or(|same| same["reviews"] == row["reviews"]), "{}", row);
        }
    }
}
