//! The analyses on generated reviews with planted effects, against counts made in the test.

use proptest::prelude::*;
use serde_json::{Value as Json, json};
use starfold::analysis::ReportRequest;
use starfold::query::Request;

use crate::host::{Host, Setup, seeded};

const NOW: f64 = 1.7e12;
/// 1 January 2021, in seconds.
const START: usize = 1_609_459_200;
const NOUNS: [&str; 7] = ["basket", "cabinet", "drawer", "garden", "kettle", "pantry", "teapot"];

#[derive(Clone)]
struct Review {
    user: usize,
    product: usize,
    /// Tenths, whose sums are rounded in binary.
    rating: f64,
    day: usize,
    text: String,
    votes: [usize; 2],
}

/// "leaking lid" is in half of the negative reviews, and "paper straw" in a third of the last
/// quarter. Product 0 has only negative reviews.
fn generate_reviews(count: usize, seed: usize) -> Vec<Review> {
    let generate = |index: usize| {
        let random = |salt: usize, limit: usize| {
            let bytes = [index, salt, seed].map(usize::to_le_bytes);
            xxhash_rust::xxh3::xxh3_64(bytes.as_flattened()) as usize % limit
        };
        let product = random(0, 8);
        let rating = if product == 0 { 1.1 } else { [1.1, 2.3, 3.0, 4.1, 4.7, 5.0][random(1, 6)] };
        let mut text =
            format!("It has a {}. It fits a {}.", NOUNS[random(2, 7)], NOUNS[random(3, 7)]);
        if rating < 3.0 && random(4, 2) == 0 {
            text += " It has a leaking lid.";
        }
        if 4 * index >= 3 * count && random(5, 3) == 0 {
            text += " It has a paper straw.";
        }
        Review { user: index, product, rating, day: index / 7, text, votes: [random(6, 4), 3] }
    };
    (0..count).map(generate).collect()
}

fn open_reviews(reviews: &[Review], blocksize: usize, threads: usize) -> Host {
    let to_line = |review: &Review| {
        let record = json!({
            "user_id": format!("U{}", review.user),
            "product_id": format!("P{}", review.product),
            "product_title": format!("Product {}", review.product),
            "rating": review.rating,
            "timestamp": START + review.day * 86_400,
            "text": review.text,
            "helpful": review.votes,
        });
        format!("{record}\n")
    };
    let lines: String = reviews.iter().map(to_line).collect();
    let setup = Setup { threads, ..Setup::default() };
    Host::new(&[("reviews.jsonl", lines.as_bytes())], json!({ "blocksize": blocksize }), setup)
}

fn run_analysis(host: &Host, name: &str, parameters: Json) -> Json {
    host.run_query(json!({ "analysis": { name: parameters } })).unwrap()[name].take()
}

fn count_matching(reviews: &[Review], predicate: impl Fn(&Review) -> bool) -> usize {
    reviews.iter().filter(|review| predicate(review)).count()
}

fn assert_mean(actual: &Json, reviews: &[Review], predicate: impl Fn(&Review) -> bool) {
    let ratings: Vec<_> = reviews.iter().filter(|r| predicate(r)).map(|r| r.rating).collect();
    let expected = ratings.iter().sum::<f64>() / ratings.len() as f64;
    assert!((actual.as_f64().unwrap() - expected).abs() < 1e-9, "{actual} is not {expected}");
}

fn is_leaking(review: &Review) -> bool {
    review.text.contains("leaking lid")
}

#[test]
fn complaints_and_compare_find_the_planted_phrase() {
    let reviews = generate_reviews(700, 1);
    let host = open_reviews(&reviews, 20_000, 1);
    let result = run_analysis(&host, "complaints", json!([{}, {}, { "now": NOW }]));
    let [topic] = result["complaints"].as_array().unwrap().as_slice() else { panic!("{result}") };
    assert_eq!(topic["selection"], json!({ "phrases": ["leaking lid"] }));
    assert_eq!(topic["reviews"], count_matching(&reviews, is_leaking));
    assert_mean(&topic["meanWith"], &reviews, is_leaking);
    assert_mean(&topic["meanWithout"], &reviews, |review| !is_leaking(review));
    assert_eq!(topic["products"][0]["name"], "Product 0");
    assert_eq!(topic["quotes"][0]["text"], "It has a leaking lid.");

    let comparison = run_analysis(&host, "compare", json!([{}, {}, [null, null]]));
    assert_eq!(comparison["reviews"]["a"], count_matching(&reviews, |r| r.rating < 3.0));
    assert_eq!(comparison["a"][0]["phrase"], "leaking lid");
    assert_eq!(
        [&comparison["a"][0]["a"], &comparison["a"][0]["b"]],
        [&topic["reviews"], &json!(0)]
    );
}

#[test]
fn trends_and_the_timeline_count_each_period() {
    let reviews = generate_reviews(700, 1);
    let axis = json!({ "now": NOW, "unit": "month" });
    let trends =
        run_analysis(&open_reviews(&reviews, 20_000, 1), "trends", json!([{}, {}, axis, null]));
    let months = [0..31, 31..59, 59..90, 90..120];
    let count_by_month = |text: &str| {
        let count = |days: std::ops::Range<usize>| {
            count_matching(&reviews, |review| {
                days.contains(&review.day) && review.text.contains(text)
            })
        };
        json!(months.clone().map(count))
    };
    let periods = trends["timeline"]["periods"].as_array().unwrap();
    assert_eq!(
        periods.iter().map(|period| period["reviews"].clone()).collect::<Json>(),
        count_by_month("")
    );
    assert_mean(&periods[1]["mean"], &reviews, |review| months[1].contains(&review.day));
    assert_eq!(trends["rising"][0]["phrase"], "paper straw");
    assert_eq!(trends["rising"][0]["since"], "2021-03-17");
    assert_eq!(trends["rising"][0]["series"], count_by_month("paper straw"));
}

#[test]
fn ranking_helpfulness_and_duplicates_count_their_groups() {
    let mut reviews = generate_reviews(700, 1);
    reviews.extend_from_within(..25);
    let host = open_reviews(&reviews, 20_000, 1);
    let worst = run_analysis(&host, "ranking", json!({}))["worst"][0].take();
    assert_eq!([&worst["key"], &worst["significant"]], [&json!("P0"), &json!(true)]);
    assert_eq!(worst["reviews"], count_matching(&reviews, |review| review.product == 0));
    let lowest = run_analysis(&host, "helpfulness", Json::Null)["byRating"][0].take();
    assert_eq!(lowest["helpful"], count_matching(&reviews, |r| r.rating == 1.1 && r.votes[0] == 3));
    assert_eq!(
        run_analysis(&host, "duplicates", Json::Null),
        json!({ "reviews": 725, "duplicates": 25 })
    );
}

#[test]
fn report_options_take_precedence_over_the_recipe() {
    let reviews = generate_reviews(700, 1);
    let recipe = json!({
        "version": 1,
        "read": { "format": "jsonl" },
        "selection": { "from": "2021-02-01", "not": { "products": ["P0"] } },
        "phrasesIn": "title",
        "themes": { "Straws": ["paper straw"] },
    });
    let request = json!({ "recipe": recipe, "now": NOW, "phrasesIn": "text", "themes": { "Leaks": ["leaking lids"] } });
    let report = open_reviews(&reviews, 20_000, 1).run_query(json!({ "report": request })).unwrap();
    let is_selected = |review: &Review| review.day >= 31 && review.product != 0;
    assert_eq!(report["records"], count_matching(&reviews, is_selected));
    let theme = &report["themes"]["themes"][0];
    assert_eq!(theme["name"], "Leaks");
    assert_eq!(theme["reviews"], count_matching(&reviews, |r| is_selected(r) && is_leaking(r)));
}

#[test]
fn invalid_recipes_and_selections_are_rejected() {
    let recipes = [
        (json!({ "version": 2 }), "recipe.version must be 1, not 2"),
        (json!({ "version": 1, "filters": {} }), "unknown field `filters`"),
        (json!({ "version": 1, "selection": { "rating": [1] } }), "unknown field `rating`"),
        (json!({ "version": 1, "selection": { "from": "2023-02-30" } }), "YYYY-MM-DD"),
        (json!({ "version": 1, "steps": [{ "derive": "n" }] }), "a step must be one of"),
    ];
    for (recipe, expected) in recipes {
        let parsed =
            serde_json::from_value::<ReportRequest>(json!({ "recipe": recipe, "now": NOW }));
        let message = parsed.err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let steps = json!([{ "where": [{ "from": "2024-06-02", "to": "2024-06-01" }, {}] }]);
    let request = json!({ "plan": { "then": [{ "dataset": 0 }, steps] }, "queries": [] });
    let message = serde_json::from_value::<Request>(request).err().unwrap().to_string();
    assert!(message.contains("selection.to must be on or after from (2024-06-02)"), "{message}");
}

/// The results of queries that together run every fold of the analyses.
fn run_all_analyses(host: &Host) -> Json {
    let include =
        ["complaints", "compare", "timeline", "trends", "ranking", "helpfulness", "duplicates"];
    let request = json!({
        "now": NOW,
        "include": include,
        "themes": { "Faults": ["leaking lid", "fits a"] },
        "recipe": { "version": 1, "selection": { "duplicates": "remove" } },
    });
    let mut report = host.run_query(json!({ "report": request })).unwrap();
    report["threads"].take();
    // Covariances are merged in floating point, so a tree of merges can change their last bits.
    for correlation in report["helpfulness"]["correlation"].as_object_mut().unwrap().values_mut() {
        *correlation = json!((correlation.as_f64().unwrap() * 1e9).round());
    }
    let selection = json!({ "phrases": ["leaking lid"], "not": { "ratings": [2.3] } });
    let page =
        json!({ "selection": selection, "sort": "helpful", "descending": true, "offset": 5 });
    let page = run_analysis(host, "reviews", json!([{}, page]));
    let profile = run_analysis(host, "profile", json!([{}, selection, { "now": NOW }]));
    json!([report, page, profile])
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn results_are_equal_on_any_thread_count_and_with_serialized_partials(
        count in 300..500_usize,
        seed in 0..1000_usize,
        blocksize in 10_000..25_000_usize,
    ) {
        let mut reviews = generate_reviews(count, seed);
        reviews.extend_from_within(..20);
        let expected = run_all_analyses(&open_reviews(&reviews, blocksize, 1));
        prop_assert_eq!(&expected[0]["complaints"]["complaints"][0]["name"], "leaking lid");
        for threads in [2, 16] {
            prop_assert_eq!(&run_all_analyses(&open_reviews(&reviews, blocksize, threads)), &expected);
        }
        let serialized = open_reviews(&reviews, blocksize, 2).with_serialized_folds();
        prop_assert_eq!(run_all_analyses(&serialized), expected);
    }
}
