//! Role inference, and the parsing of times and votes.

use serde_json::{Value as Json, json};
use starfold::analysis::look_up_product_names;
use starfold::common::error::{Code, Result};
use starfold::execution::Fold;
use starfold::expr::Expr;
use starfold::plan::PartitionView;
use starfold::plan::Step;
use starfold::review::Role;
use starfold::value::{Value, time};

use crate::host::{Host, Setup};
use crate::oracles::with_floats;

/// The fields of the roles from rating to votes, with `-` for none.
fn infer_fields(file: &str) -> String {
    let fields = &Host::from_file(file).get_source_report()["fields"];
    let roles = ["rating", "text", "title", "time", "product", "user", "helpful", "votes"];
    roles.map(|role| fields[role].as_str().unwrap_or("-")).join("|")
}

#[derive(serde::Serialize, serde::Deserialize)]
struct RoleValuesFold(Role);

impl Fold for RoleValuesFold {
    type Partial = Vec<Json>;
    type Output = Vec<Json>;

    fn identity(&self) -> Vec<Json> {
        Vec::new()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Vec<Json>> {
        Ok(view.column(&Expr::Role(self.0))?.iter().map(|value| json!(value)).collect())
    }

    fn merge(&self, accumulator: &mut Vec<Json>, other: Vec<Json>) {
        accumulator.extend(other);
    }

    fn finish(&self, values: Vec<Json>) -> Result<Vec<Json>> {
        Ok(values)
    }
}

/// Each review's value for `role`, after `steps`.
pub fn read_role_after(host: &Host, steps: Vec<Step>, role: Role) -> Json {
    // A bare scan does not refine the schema.
    host.get_source_report();
    let values = host.scan(async move |scan| {
        let scan = steps.into_iter().fold(scan, |scan, step| scan.with_step(step));
        scan.fold(RoleValuesFold(role)).await
    });
    json!(values.unwrap())
}

#[track_caller]
pub fn assert_role_values(host: &Host, role: Role, expected: Json) {
    assert_eq!(read_role_after(host, vec![Step::Reviews], role), with_floats(&expected));
}

/// A file with these values in the field `name`.
pub fn create_file(name: &str, values: &Json) -> String {
    let line = |value| format!("{}\n", json!({ name: value, "text": "Some words" }));
    values.as_array().unwrap().iter().map(line).collect()
}

pub fn open_with_options(file: &str, options: Json) -> Host {
    Host::new(&[("file", file.as_bytes())], options, Setup::default())
}

#[test]
fn roles_are_inferred_for_known_layouts() {
    let layouts = [
        (
            r#"{"rating":5.0,"title":"Hot","text":"Good tea","images":[],"asin":"B1","parent_asin":"B0","user_id":"U","timestamp":1588687728923,"helpful_vote":0,"verified_purchase":true}"#,
            "rating|text|title|timestamp|parent_asin|user_id|helpful_vote|-",
        ),
        (
            r#"{"reviewerID":"U","asin":"B","reviewerName":"A B","helpful":[2,3],"reviewText":"Good tea","overall":5.0,"summary":"Hot","unixReviewTime":1392163200,"reviewTime":"02 12, 2014"}"#,
            "overall|reviewText|summary|unixReviewTime|asin|reviewerID|helpful|helpful",
        ),
        (
            "reviewId,userName,content,score,thumbsUpCount,at,replyContent,repliedAt\nx,A B,Good app,5,2,2024-01-31 09:00:00,Thank you so much for writing,2024-02-01 09:00:00\n",
            "score|content|-|at|-|userName|thumbsUpCount|-",
        ),
        (
            r#"{"id":"x","title":"Hot","text":"Good shop","rating":4,"likes":1,"dates":{"experiencedDate":"2024-01-01T00:00:00Z","publishedDate":"2024-01-31T00:00:00Z"},"consumer":{"id":"c","displayName":"A"},"reply":{"message":"Thanks a lot"}}"#,
            "rating|text|title|dates.publishedDate|-|consumer.id|likes|-",
        ),
        (
            r#"{"recommendationid":"1","author":{"steamid":"7","num_reviews":3},"review":"Good game","timestamp_created":1700000000,"voted_up":true,"votes_up":3,"votes_funny":0,"weighted_vote_score":0.5}"#,
            "voted_up|review|-|timestamp_created|-|author.steamid|votes_up|-",
        ),
        (
            "name,reviews.date,reviews.numHelpful,reviews.rating,reviews.text,reviews.title,reviews.username,asins\nTab,2017-01-13T00:00:00Z,0,5,Good one,Hot,ann,B1\n",
            "reviews.rating|reviews.text|reviews.title|reviews.date|asins|reviews.username|reviews.numHelpful|-",
        ),
        (
            "title,body,rating,review_date,reviewer_name,product_handle,reply\nHot,Good tea,5,2024-01-31 09:00:00 UTC,A B,tea,Thanks a lot\n",
            "rating|body|title|review_date|product_handle|reviewer_name|-|-",
        ),
        (
            "comment_post_ID,comment_author,comment_date,comment_content,comment_agent,user_id,rating\n7,A B,2024-01-31,Good tea,Mozilla/5.0 (X11; Linux) Gecko,0,5\n",
            "rating|comment_content|-|comment_date|comment_post_ID|comment_author|-|-",
        ),
        (
            r#"{"id":"1","attributes":{"rating":4,"body":"Good app","reviewerNickname":"ann"}}"#,
            "attributes.rating|attributes.body|-|-|-|attributes.reviewerNickname|-|-",
        ),
        (
            r#"{"rating":"8","review":"Good film","helpful":["900","1,200"]}"#,
            "rating|review|-|-|-|-|helpful|helpful",
        ),
        (
            r#"{"row_idx":0,"row":{"label":1,"text":"Good tea"},"truncated_cells":[]}"#,
            "row.label|row.text|-|-|-|-|-|-",
        ),
        ("Client;Note /5;Avis\nZoé;4;Bon thé\n", "Note /5|Avis|-|-|-|Client|-|-"),
        ("Datum;Sterne;Bewertung\n31.01.2024;5;Guter Tee\n", "Sterne|Bewertung|-|Datum|-|-|-|-"),
        (
            "1,5,Good tea,2024-01-31\n2,1,Bad tea,2024-02-01\n3,4,Fine tea,2024-02-02\n",
            "1|2|-|3|-|-|-|-",
        ),
        ("U1,B1,5.0,1392163200\nU2,B1,3.0,1392163200\n", "2|-|-|3|-|-|-|-"),
        ("5,good\n1,bad\n3,meh\n", "0|1|-|-|-|-|-|-"),
        ("Good tea\nBad tea\n", "-|text|-|-|-|-|-|-"),
    ];
    for (file, expected) in layouts {
        assert_eq!(infer_fields(file), expected);
    }
    let finnish =
        "Arvosana,Arvostelu\n".to_owned() + &"4,Oikein hyvää teetä aamuun ja iltaan\n".repeat(3);
    assert_eq!(infer_fields(&finnish), "Arvosana|Arvostelu|-|-|-|-|-|-");
}

#[test]
fn averages_and_replies_get_no_role() {
    let cases = [
        (
            "business_stars,average_rating,Food Rating,Overall Rating,text\n3.5,4.2,2,5,Good tea\n",
            "Overall Rating|text|-|-|-|-|-|-",
        ),
        (
            "title,rating,review_title,review_rating,text\nTea Room,4,Hot,2,Bad tea\n",
            "review_rating|text|review_title|-|-|-|-|-",
        ),
        ("rating,stars,text\n4.4,2,Bad tea\n", "stars|text|-|-|-|-|-|-"),
        ("business_stars,review_count,text\n3.5,12,Good tea\n", "-|text|-|-|-|-|-|-"),
        ("Review,Opinion\nNot Recommended,Bad game\n", "Review|Opinion|-|-|-|-|-|-"),
        (
            "Stars,Developer Reply Text\n5,Thank you very much for taking the time to write\n",
            "Stars|-|-|-|-|-|-|-",
        ),
        (
            "Rating,Review Text,Reply\n5,,Thank you very much for taking the time to write\n",
            "Rating|Review Text|-|-|-|-|-|-",
        ),
        ("rating,stars,time,text\nPG-13,4,95,Good film\n", "stars|text|-|-|-|-|-|-"),
        (r#"{"name":"Ann Lee","age":4,"scores":[{"score":3,"type":"exam"}]}"#, "-|-|-|-|-|-|-|-"),
    ];
    for (file, expected) in cases {
        assert_eq!(infer_fields(file), expected);
    }
}

#[test]
fn times_are_parsed_in_every_format() {
    // date -ud 2024-01-31 +%s
    const DAY: f64 = 1_706_659_200_000.0;
    let days = [
        "1706659200",
        "1706659200000",
        "1706659200000000",
        "45322",
        "20240131",
        "2024-01-31",
        "2024/1/31",
        "31.01.2024",
        "31/01/24",
        "1/31/2024",
        "01 31, 2024",
        "31-Jan-24",
        "January 31st, 2024",
        "31. Januar 2024",
        "31 de enero de 2024",
        "2024年1月31日",
        "Reviewed in the United States on January 31, 2024",
        "2024-01-31T01:00:00+01:00",
        "1/31/2024 12:00 AM",
        "Jan 30, 2024 7:00 p.m. EST",
    ];
    for text in days {
        assert_eq!(time::parse_text(text, None), Some(DAY), "{text}");
    }
    assert_eq!(time::parse_text("45322.5", None), Some(DAY + 43_200_000.0));
    assert_eq!(time::parse_text("2024-01-31T00:00:01.007Z", None), Some(DAY + 1007.0));
    assert_eq!(time::parse_text("February 2024", None), Some(DAY + 86_400_000.0));
    for text in ["", "5", "2024-02-30", "3 weeks ago", "1.2.3", "01/02/2024", "may be 2", "10:30"] {
        assert_eq!(time::parse_text(text, None), None, "{text}");
    }
}

#[test]
fn an_ambiguous_date_is_missing_until_day_first_is_set() {
    let file = create_file("date", &json!(["01/02/2024", "02/02/2024"]));
    let host = Host::from_file(&file);
    assert_role_values(&host, Role::Time, json!([null, 1_706_832_000_000_u64]));
    assert_eq!(host.get_source_report()["problems"][0]["code"], "ambiguous-date");
    let overridden = open_with_options(&file, json!({ "dayFirst": false }));
    assert_role_values(
        &overridden,
        Role::Time,
        json!([1_704_153_600_000_u64, 1_706_832_000_000_u64]),
    );
}

#[test]
fn votes_are_parsed_in_every_format() {
    let pairs =
        Host::from_file(create_file("helpful", &json!([[4, 5], "3/4", "0/0", "3 of 2 people"])));
    assert_role_values(&pairs, Role::Helpfulness, json!([0.8, 0.75, null, null]));
    assert_role_values(&pairs, Role::IsHelpful, json!([true, false, false, false]));
    let upvotes = Host::from_file(create_file(
        "vote",
        &json!(["1,234", 0, null, "One person found this helpful"]),
    ));
    assert_role_values(&upvotes, Role::Helpful, json!([1234, 0, null, 1]));
    assert_role_values(&upvotes, Role::IsHelpful, json!([true, false, false, true]));
    assert_role_values(
        &Host::from_file("text;helpful\na;1.200\nb;7\n"),
        Role::Helpful,
        json!([1200, 7]),
    );
}

#[test]
fn a_role_can_be_overridden_or_disabled() {
    let file = "rating,taste,text\n5,2,Good tea\n";
    let host = open_with_options(file, json!({ "fields": { "rating": "taste", "text": "" } }));
    assert_eq!(host.get_source_report()["fields"], json!({ "rating": "taste" }));
    let misspelled = json!({ "fields": { "rating": "tasty" } });
    for files in [&[("a", file.as_bytes())][..], &[("a", file.as_bytes()), ("b", file.as_bytes())]]
    {
        let error = Host::new(files, misspelled.clone(), Setup::default()).records().unwrap_err();
        assert_eq!(error.code, Code::UnknownField);
        assert!(error.message.ends_with("Did you mean \"taste\"?"), "{error}");
    }
}

#[test]
fn reviews_in_lists_keep_their_roles_however_they_are_flattened() {
    let review = |rating| json!({ "rating": rating, "text": "Some words" });
    let users = [
        json!({ "user_id": "a", "history": [review(5), review(1)] }),
        json!({ "user_id": "b", "history": [review(4)] }),
    ];
    let host = Host::from_file(format!("{}\n{}\n", users[0], users[1]));
    let report = host.get_source_report();
    assert_eq!(
        (&report["records"], &report["fields"]["rating"]),
        (&json!(2), &json!("history[].rating"))
    );
    assert_role_values(&host, Role::User, json!(["a", "a", "b"]));
    for steps in [
        vec![Step::Reviews, Step::Reviews],
        vec![Step::Explode(starfold::plan::Explode::new("history")), Step::Reviews],
        vec![Step::Map(Expr::field("history")), Step::Flatten, Step::Reviews],
    ] {
        assert_eq!(read_role_after(&host, steps, Role::Score), json!([5.0, 1.0, 4.0]));
    }
}

#[test]
fn a_product_file_supplies_names_and_no_rows() {
    let products = (
        "meta",
        &b"{'asin': 'A', 'title': 'Tea', 'price': 3}\n{'asin': 'B', 'title': 'Rice'}\n"[..],
    );
    let reviews = ("reviews", &b"asin,overall,reviewText\nB,5,Good\nB,4,Fine\nC,1,Bad\n"[..]);
    let names = |host: &Host| {
        host.scan(async |scan| {
            let [b, c] = ["B", "C"].map(Value::from);
            look_up_product_names(&scan, vec![&b, &c, &b]).await
        })
        .unwrap()
    };
    for (files, budget) in
        [([products, reviews], 0), ([products, reviews], 1 << 30), ([reviews, products], 0)]
    {
        let host = Host::new(&files, json!({}), Setup { budget, ..Setup::default() });
        assert_eq!(host.records().unwrap().len(), 3);
        assert_eq!(
            host.get_source_report()["fields"],
            json!({ "rating": "overall", "text": "reviewText", "product": "asin" })
        );
        assert_eq!(names(&host), [Some("Rice".into()), None, Some("Rice".into())]);
    }
    assert_eq!(
        Host::new(&[products, products], json!({}), Setup::default()).records().unwrap().len(),
        4
    );
    let catalogue = ("shop", &b"id,name,price,rating,description\nB,Rice,3,4.2,Long grain\n"[..]);
    let host = Host::new(&[catalogue, reviews], json!({}), Setup::default());
    assert_eq!(host.get_source_report()["records"], 3);
    assert_eq!(names(&host), [Some("Rice".into()), None, Some("Rice".into())]);
    let inline = Host::from_file("product_id,product_title,stars,text\nC,Salt,5,Good\n");
    inline.get_source_report();
    assert_eq!(names(&inline), [None, Some("Salt".into()), None]);
}

#[test]
fn pros_and_cons_are_one_text() {
    let booking = "Negative_Review,Review_Total_Negative_Word_Counts,Positive_Review,Reviewer_Score\n\
        Cold room ,2, Kind staff,7\nNo Negative,0,Big bed,9\n,0,,8\n";
    let texts = json!(["Kind staff\n\nCold room", "Big bed", null]);
    assert_eq!(
        infer_fields(booking),
        "Reviewer_Score|Positive_Review + Negative_Review|-|-|-|-|-|-"
    );
    assert_role_values(&Host::from_file(booking), Role::Text, texts.clone());
    let inferred = Host::from_file(booking).get_source_report()["files"][0]["options"].clone();
    assert_role_values(&open_with_options(booking, inferred), Role::Text, texts);
    let text = |field| open_with_options(booking, json!({ "fields": { "text": field } }));
    assert_role_values(
        &text("Negative_Review"),
        Role::Text,
        json!(["Cold room ", "No Negative", null]),
    );
    let error = text("Positive_Review + Negativ").records().unwrap_err();
    assert_eq!(
        error.message,
        r#"Cannot read file: No file has the field "Negativ". Did you mean "Negative_Review"?"#
    );
    assert_eq!(
        infer_fields("rating,headline,pros,cons\n4,Fine,Good pay,Long days\n"),
        "rating|pros + cons|headline|-|-|-|-|-"
    );
    assert_eq!(
        infer_fields("rating,text,pros,cons\n4,Fine,Good pay,Long days\n"),
        "rating|text + pros + cons|-|-|-|-|-|-"
    );
    assert_eq!(
        infer_fields("rating,text,pros,cons\n4,Fine tea,Price,Smell\n"),
        "rating|text|-|-|-|-|-|-"
    );
    assert_eq!(
        infer_fields("text,positive,negative\nFine tea,0.9,0.1\n").split('|').nth(1),
        Some("text")
    );
    let odd_name =
        open_with_options("rating,a + b\n5,Good\n", json!({ "fields": { "text": "a + b" } }));
    assert_role_values(&odd_name, Role::Text, json!(["Good"]));
    let firm = json!({ "firm": "A", "reviews": [{ "rating": 4, "pros": "Good pay", "cons": "Long days" }] });
    let host = Host::from_file(format!("{firm}\n{firm}\n"));
    for steps in [vec![Step::Reviews], vec![Step::Map(Expr::field("reviews")), Step::Flatten]] {
        assert_eq!(read_role_after(&host, steps, Role::Text)[1], "Good pay\n\nLong days");
    }
}

#[test]
fn lists_of_strings_are_joined() {
    for (fields, text) in [
        (r#""pros":["Light","Cheap"],"cons":["Loud"]"#, "Light\n\nCheap\n\nLoud"),
        (r#""pros":["Light"],"cons":[]"#, "Light"),
        (r#""text":["Good tea","Came late"]"#, "Good tea\n\nCame late"),
        (r#""text":"Good tea","pros":["Price"],"cons":["Smell"]"#, "Good tea"),
    ] {
        let host = Host::from_file(format!("{{\"rating\":4,{fields}}}\n").repeat(2));
        assert_role_values(&host, Role::Text, json!([text, text]));
    }
}
