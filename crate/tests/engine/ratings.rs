//! Inference of the rating scale.

use serde_json::{Value as Json, json};
use starfold::review::Role;

use crate::host::{Host, Setup};
use crate::roles::{assert_role_values, create_file, open_with_options, read_role_after};

#[test]
fn ratings_are_scored_on_every_scale() {
    let cases = [
        ("rating", json!([1, 2.5, 3, 3.5]), json!([1, 2.5, 3, 3.5]), json!([-1, -1, 0, 1])),
        ("rating", json!([1, 1, 2]), json!([1, 1, 2]), json!([-1, -1, -1])),
        ("rating", json!([0, 4, 5, 6, 7]), json!([0, 4, 5, 6, 7]), json!([-1, -1, 0, 0, 1])),
        ("rating", json!([0, 1]), json!([0, 1]), json!([-1, 1])),
        ("label", json!([-1, 0, 1]), json!([-1, 0, 1]), json!([-1, 0, 1])),
        ("rating", json!([20, 30, 40, 50]), json!([20, 30, 40, 50]), json!([-1, 0, 1, 1])),
        ("rating", json!([40, 50, 90]), json!([40, 50, 90]), json!([-1, 0, 1])),
        ("Rating (1-10)", json!([4, 5]), json!([4, 5]), json!([-1, 0])),
        ("Score out of 10", json!([4, 5]), json!([4, 5]), json!([-1, 0])),
        ("Note /20", json!([8, 10]), json!([8, 10]), json!([-1, 0])),
        ("Empfohlen", json!(["WAHR", "FALSCH"]), json!([1, 0]), json!([1, -1])),
        ("label", json!([1, 2]), json!([1, 2]), json!([-1, 1])),
        ("voted_up", json!([true, false]), json!([1, 0]), json!([1, -1])),
        (
            "sentiment",
            json!(["Positive", "neutral", "NEGATIVE"]),
            json!([1, 0, -1]),
            json!([1, 0, -1]),
        ),
        ("rating", json!(["Recommended", "Not Recommended"]), json!([1, 0]), json!([1, -1])),
        (
            "rating",
            json!(["4/5", "2,0 von 5 Sternen", "4.0 out of 5 stars", "6/10"]),
            json!([4, 2, 4, 3]),
            json!([1, -1, 1, 0]),
        ),
        ("rating", json!(["4/10", "5/10"]), json!([4, 5]), json!([-1, 0])),
        (
            "rating",
            json!(["★★★★☆", "FIVE", "1 star", "３", "#DIV/0!"]),
            json!([4, 5, 1, 3, null]),
            json!([1, 1, -1, 0, null]),
        ),
    ];
    for (name, stored, scores, sentiments) in cases {
        let host = Host::from_file(create_file(name, &stored));
        // A score that is written in several ways is displayed as a number.
        let displayed = if stored[0] == "4/5" { scores.clone() } else { stored };
        assert_role_values(&host, Role::Rating, displayed);
        assert_role_values(&host, Role::Score, scores);
        assert_role_values(&host, Role::Sentiment, sentiments);
    }
}

#[test]
fn a_few_different_high_ratings_show_ten_points() {
    let infer_max = |low, high: &str| {
        let file = format!("rating,text\n{}{high}", "4,Poor stay\n".repeat(low));
        Host::from_file(file).get_source_report()["scale"]["max"].clone()
    };
    assert_eq!(infer_max(200, "7,Fine\n9,Good\n"), 10.0);
    assert_eq!(infer_max(200, "9,None\n9,None\n"), 5.0);
    assert_eq!(infer_max(2000, "7,Typo\n9,Typo\n"), 5.0);
}

#[test]
fn a_file_with_few_values_follows_files_with_the_same_fields() {
    let files = [
        ("february", &b"rating,date,text\n4,01/02/2024,Poor stay\n"[..]),
        ("january", b"rating,date,text\n9,31/01/2024,Good stay\n8,31/01/2024,Fine stay\n"),
    ];
    let host = Host::new(&files, json!({}), Setup::default());
    assert_role_values(&host, Role::Score, json!([4, 9, 8]));
    assert_role_values(&host, Role::Sentiment, json!([-1, 1, 1]));
    assert_eq!(read_role_after(&host, vec![], Role::Time)[0], 1_706_745_600_000.0);
    assert_eq!(host.get_source_report()["problems"], json!([]));
}

#[test]
fn scales_and_thresholds_can_be_set() {
    let file = create_file("rating", &json!([2, 3, 4, 5]));
    let with_scale = |scale| open_with_options(&file, json!({ "scale": scale }));
    assert_role_values(&with_scale(json!({ "max": 10 })), Role::Sentiment, json!([-1, -1, -1, 0]));
    assert_role_values(
        &with_scale(json!({ "negativeUpTo": 3 })),
        Role::Sentiment,
        json!([-1, -1, 1, 1]),
    );
    assert_role_values(
        &with_scale(json!({ "positiveFrom": 5, "negativeUpTo": 2 })),
        Role::Sentiment,
        json!([-1, 0, 0, 1]),
    );
}

#[test]
fn the_schema_of_a_sorted_file_is_refined_by_its_last_records() {
    let row = |rating, date| format!("{rating},{date},{}\n", "word ".repeat(40)).repeat(1000);
    let file =
        format!("rating,date,text\n{}{}", row(4, "01/02/2024"), row(9, "13/02/2024").repeat(2));
    for budget in [0, 1 << 30] {
        let setup = Setup { budget, ..Setup::default() };
        let host = Host::new(&[("file", file.as_bytes())], json!({ "blocksize": 20_000 }), setup);
        let negative = json!({ "call": [{ "name": "lt", "options": [] }, [{ "role": "sentiment" }, { "literal": "0" }]] });
        assert_eq!(
            host.run_query_after(json!([{ "filter": negative }]), json!({ "count": null })),
            Ok(json!(1000))
        );
        let report = host.get_source_report();
        assert_eq!((&report["scale"]["max"], &report["problems"]), (&json!(10.0), &json!([])));
        assert_eq!(read_role_after(&host, vec![], Role::Sentiment)[0], -1.0);
        assert_eq!(read_role_after(&host, vec![], Role::Time)[0], 1_706_745_600_000.0);
    }
}

#[test]
fn files_of_different_scales_are_converted_to_the_first() {
    let files =
        [("stars", &b"stars,text\n1,a\n5,b\n"[..]), ("tens", b"rating,body\n0,c\n5,d\n10,e\n")];
    let host = Host::new(&files, json!({}), Setup::default());
    assert_role_values(&host, Role::Rating, json!([1, 5, 1, 3, 5]));
    assert_role_values(&host, Role::Score, json!([1, 5, 1, 3, 5]));
    assert_role_values(&host, Role::Sentiment, json!([-1, 1, -1, 0, 1]));
    assert_role_values(&host, Role::Text, json!(["a", "b", "c", "d", "e"]));
    assert_eq!(host.get_source_report()["problems"][0]["code"], "mixed-scales");
}

#[test]
fn a_zero_among_stars_is_no_rating() {
    let many = |counts: &[(f64, usize)]| -> Json {
        counts.iter().flat_map(|&(rating, count)| vec![rating; count]).collect()
    };
    let cases = [
        ("rating", json!([0, 3, 5]), [1.0, 5.0]),
        ("rating", json!([0, 0.5, 5]), [0.5, 5.0]),
        ("rating", many(&[(0.0, 300), (4.0, 5), (5.0, 5)]), [1.0, 5.0]),
        ("rating", many(&[(0.0, 300), (1.0, 2), (8.0, 90)]), [1.0, 10.0]),
        ("rating", many(&[(0.0, 300), (1.0, 60), (8.0, 90)]), [0.0, 10.0]),
        ("rating", many(&[(0.0, 30), (2.0, 30), (4.0, 30)]), [0.0, 4.0]),
        ("rating", many(&[0.0, 1.0, 2.0, 3.0, 4.0].map(|rating| (rating, 10))), [0.0, 4.0]),
        ("rating", many(&[0.0, 1.0, 2.0, 3.0, 4.0].map(|rating| (rating, 9))), [1.0, 5.0]),
        ("rating", many(&[(0.0, 300), (4.0, 20)]), [1.0, 5.0]),
        ("rating", many(&[(0.0, 30), (1.0, 30), (2.0, 30)]), [0.0, 5.0]),
        ("Rating (0-5)", many(&[(0.0, 30), (4.0, 60)]), [0.0, 5.0]),
        ("rating", json!([0, 0.3, 4.7]), [0.0, 5.0]),
        ("rating", json!(["0/5", "5/5"]), [0.0, 5.0]),
        ("Rating (0-5)", json!([0, 3, 5]), [0.0, 5.0]),
        ("Rating (1-10)", json!([0, 3, 5]), [0.0, 10.0]),
    ];
    for (name, stored, [min, max]) in cases {
        let report = Host::from_file(create_file(name, &stored)).get_source_report();
        assert_eq!([&report["scale"]["min"], &report["scale"]["max"]], [min, max], "{stored}");
        assert_eq!(report["problems"][0]["code"] == "unrated", min > 0.0, "{stored}");
    }
    let file = create_file("rating", &json!([0, 2, 5]));
    assert_role_values(&Host::from_file(&file), Role::Sentiment, json!([null, -1, 1]));
    let page = json!({ "selection": {}, "limit": 1 });
    let query = json!({ "analysis": { "reviews": [{}, page] } });
    let first = Host::from_file(&file).run_query(query).unwrap()["reviews"]["reviews"][0].take();
    assert_eq!([&first["rating"], &first["sentiment"]], [&json!(0.0), &Json::Null]);
    let overridden = open_with_options(&file, json!({ "scale": { "min": 0 } }));
    assert_role_values(&overridden, Role::Score, json!([0, 2, 5]));
}

#[test]
fn a_thin_tail_above_five_shows_ten_points_or_is_reported() {
    let report = |low: &str, high: &str| {
        Host::from_file(format!("rating,text\n{}{}", low.repeat(15_000), high.repeat(5)))
            .get_source_report()
    };
    let tail = "6,Fair enough\n7,Fine stay\n9,Good stay\n";
    assert_eq!(report("2,Poor stay and cold food\n", tail)["scale"]["max"], 10.0);
    let stars = report("5,Good stay and warm food\n", tail);
    assert_eq!(stars["scale"]["max"], 5.0);
    assert_eq!(stars["problems"][0]["code"], "ambiguous-scale");
}
