//! The readers against plain libraries and the obvious versions, on generated files.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value as Json, json};

use crate::host::seeded;
use crate::oracles;

fn any_json() -> impl Strategy<Value = Json> {
    let text = r#"[a-c"'\\/{}\[\],:\n\t\x00é€😀 ]{0,12}"#;
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i32>().prop_map(Json::from),
        (-1e9..1e9).prop_map(Json::from),
        text.prop_map(Json::from),
    ];
    leaf.prop_recursive(3, 16, 4, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Json::from),
            btree_map(text, inner, 0..4).prop_map(|entries| json!(entries)),
        ]
    })
}

/// A file in some format with some of its bytes replaced by ones that matter to a reader.
fn damaged_file() -> impl Strategy<Value = Vec<u8>> {
    let parts = vec![
        ["rating,text\n", "5,\"a, \"\"b\"\"\nc\"\r\n3,plain\n", ""],
        ["rating\ttext\n", "5\tgood\n", ""],
        ["", "{\"rating\":5,\"text\":\"a\\n\",\"tags\":[{\"a\":1}]}\n", ""],
        ["[\n", "  {\n    \"rating\": 5,\n    \"text\": \"a\"\n  },\n", "  {}\n]"],
        ["{\"n\":1,\"reviews\":[", "{\"rating\":5,\"text\":\"a\"},", "{}],\"m\":2}"],
        ["[", "{'rating': 5, 'text': 'a}', 'b': (True, None)},\n", "]"],
        ["", "review/score: 5.0\nreview/text: a: b\nmore\n\n", ""],
        ["", "Plain words, on a line\n", ""],
    ];
    let edits =
        vec((any::<prop::sample::Index>(), select(b"\"',\t\n\r{}[]:\\ \xff".to_vec())), 0..4);
    (select(parts), edits, 0..30_usize).prop_map(|([start, record, end], edits, cut)| {
        let mut file = format!("{start}{}{end}", record.repeat(8)).into_bytes();
        for (place, byte) in edits {
            *place.get_mut(&mut file) = byte;
        }
        file.truncate(file.len() - cut.saturating_sub(15));
        file
    })
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn csv_agrees_with_the_csv_crate(
        rows in vec(prop::array::uniform3("[ab\",;\t\r\n\\\\é😀 ]{0,8}|[ab ]{0,70}"), 0..12),
        delimiter in select(b",;\t|".to_vec()),
        style in 0..4_u8,
        blocksize in 1..60_usize,
    ) {
        oracles::agrees_with_csv_crate(&rows, delimiter, style, blocksize);
    }

    #[test]
    fn json_agrees_with_serde_json(values in vec(any_json(), 1..6), blocksize in 1..120_usize) {
        oracles::agrees_with_serde_json(&values, blocksize);
    }

    #[test]
    fn damaged_json_is_judged_as_serde_json_judges_it(
        value in any_json(),
        place in any::<prop::sample::Index>(),
        character in select(vec!['"', '\\', ',', '0', '-', 'e', '.', ']', '{', '\t', 'u']),
    ) {
        let mut line: Vec<char> = value.to_string().chars().collect();
        *place.get_mut(&mut line) = character;
        oracles::judges_lines_as_serde_json(&String::from_iter(line));
    }

    #[test]
    fn key_value_text_agrees_with_splitting(
        texts in vec(vec("[ab:é ]{1,10}", 0..3), 1..8),
        line_end in select(vec!["\n", "\r\n"]),
        blocksize in 1..120_usize,
    ) {
        oracles::agrees_with_splitting(&texts, line_end, blocksize);
    }

    #[test]
    fn times_agree_with_jiff(seconds: u32, zone_minutes: i16) {
        oracles::agrees_with_jiff(seconds, zone_minutes);
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn partition_size_changes_nothing_even_in_damaged_files(file in damaged_file(), blocksize in 1..80_usize) {
        oracles::partitions_change_nothing(&file, blocksize);
    }

    #[test]
    fn a_table_is_cut_between_rows_wherever_its_quotes_stand(
        rows in r#"[a a"",,\n\\]{0,120}"#,
        space in select(vec!["", " "]),
        backslashes: Option<bool>,
        blocksize in 1..60_usize,
    ) {
        let file = format!("rating,{space}text\n{}{rows}", format!("5,{space}a\n").repeat(60));
        let options = json!({ "delimiter": ",", "quoted": true, "backslashes": backslashes });
        let read = |blocksize| oracles::read(file.as_bytes(), options.clone(), blocksize);
        prop_assert_eq!(read(blocksize), read(1 << 20));
    }
}
