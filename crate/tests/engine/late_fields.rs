//! Fields that a file's first records lack.

use serde_json::{Value as Json, json};

use crate::host::Host;
use crate::roles::open_with_options;

/// 300 KB of summaries alone, and then a record with `late_fields`.
fn open_with_late_fields(late_fields: &str, mut options: Json) -> Host {
    let early = format!("{{\"summary\":\"{}\",\"stars\":4}}\n", "word ".repeat(60)).repeat(1000);
    options["blocksize"] = 50_000.into();
    open_with_options(
        &format!("{early}{{\"summary\":\"Hot\",\"stars\":4,{late_fields}}}\n"),
        options,
    )
}

fn count_with_role(host: &Host, role: &str) -> starfold::common::error::Result<Json> {
    let has_role = json!({ "call": [{ "name": "isNotNull", "options": [] }, [{ "role": role }]] });
    host.run_query_after(json!([{ "filter": has_role }]), json!({ "count": null }))
}

#[test]
fn a_late_field_gets_its_role() {
    let late_fields = r#""text":"Good tea","date":"13/02/2024","helpful":[1,2]"#;
    for role in ["text", "time", "votes"] {
        assert_eq!(
            count_with_role(&open_with_late_fields(late_fields, json!({})), role),
            Ok(json!(1)),
            "{role}"
        );
    }
    let report =
        open_with_late_fields(late_fields, json!({ "fields": { "time": "" } })).get_source_report();
    let fields = json!({ "rating": "stars", "text": "text", "title": "summary", "helpful": "helpful", "votes": "helpful" });
    assert_eq!(report["fields"], fields);
    assert_eq!(
        open_with_late_fields(late_fields, json!({})).get_source_report()["files"][0]["options"]["dayFirst"],
        true
    );
}

#[test]
fn a_late_field_can_be_given_a_role() {
    let given = |field| {
        open_with_late_fields(r#""taste":{"of":9}"#, json!({ "fields": { "rating": field } }))
    };
    assert_eq!(count_with_role(&given("taste.of"), "rating"), Ok(json!(1)));
    assert_eq!(given("taste.of").get_source_report()["scale"]["max"], 10.0);
    let misspelled = given("star");
    for _ in 0..2 {
        let error = misspelled.run_query(json!({ "count": null })).unwrap_err();
        assert_eq!(error.message, r#"No file has the field "star". Did you mean "stars"?"#);
    }
}

/// 9,000 records with the `early` fields, and then 3,000 with the `late` ones.
fn open_two_layouts(early: &str, late: &str) -> Host {
    let file = format!("{{{early}}}\n").repeat(9000) + &format!("{{{late}}}\n").repeat(3000);
    open_with_options(&file, json!({ "blocksize": 50_000 }))
}

#[test]
fn late_cons_join_early_pros() {
    let cons = r#""rating":1,"cons":"awful battery life here""#;
    for (early, text) in [
        (r#""rating":5,"pros":"a bright screen and a very good keyboard""#, "pros + cons"),
        (r#""rating":5,"pros":"light""#, "pros + cons"),
        (r#""rating":5,"pros":["light"],"summary":"Fine""#, "pros + cons"),
        (r#""rating":5,"text":"Fine","pros":"very light""#, "text + pros + cons"),
    ] {
        let host = open_two_layouts(early, cons);
        assert_eq!(count_with_role(&host, "text"), Ok(json!(12_000)), "{early}");
        assert_eq!(host.get_source_report()["fields"]["text"], text);
        assert_eq!(host.get_source_report()["problems"], json!([]));
    }
}

#[test]
fn a_late_alias_is_read_unless_it_conflicts() {
    let open = |late| open_two_layouts(r#""rating":5,"text":"Good""#, late);
    for late in [r#""stars":1,"body":"Bad""#, r#""rating":null,"stars":1,"verified":true"#] {
        assert_eq!(count_with_role(&open(late), "score"), Ok(json!(12_000)));
        assert_eq!(open(late).get_source_report()["problems"], json!([]));
    }
    let problems = open(r#""stars":9,"body":"Bad""#).get_source_report()["problems"].take();
    let first = ["code", "line", "excerpt"].map(|key| &problems[0][key]);
    assert_eq!(json!(first), json!(["other-field", 9001, "stars"]));
    let counts =
        problems.as_array().unwrap().iter().map(|problem| problem["count"].as_u64().unwrap());
    assert_eq!(counts.sum::<u64>(), 3000);
}
