//! The functions on the words of a text.

use foldhash::{HashSet, HashSetExt};
use serde::Deserialize;
use serde::de::value::{Error as ValueError, StrDeserializer};

use super::search::{build_mentions, build_search};
use super::{Definition, Function, VARIADIC};
use crate::common::error::{Code, Result};
use crate::expr::{Evaluator, Expr};
use crate::table::StringLists;
use crate::text::{ListedPhrase, PhraseSpec, Stopwords, TextRules, WordSplitter};
use crate::value::Value;

pub(super) const FUNCTIONS: &[Definition] = &[
    Definition::with_options("mentions", 0..=VARIADIC, |_, options| {
        let specs = options.get(0).items().map(parse_phrase_spec).collect::<Result<_>>()?;
        Ok(build_mentions(specs, parse_variant(options.get(1).get("language"))?))
    }),
    Definition::with_options("search", 1..=VARIADIC, |_, options| {
        Ok(build_search(&options.text(0)))
    }),
    Definition::new("words", 1..=1, |evaluator, arguments| {
        let (texts, mut splitter) = (evaluator.texts(&arguments[0]), WordSplitter::default());
        let mut lists = StringLists::with_capacity_for(&texts);
        for text in texts {
            lists.push_list(text, |lists, text| {
                splitter.for_each_word(&text, TextRules::Nltk, |_, word| lists.push(word));
            });
        }
        lists.into()
    }),
    Definition::with_options("withoutStopwords", 1..=1, |name, options| {
        let stopwords = parse_stopwords(&options.get(0)).resolve_for_nltk();
        Ok(Function::new(name, move |evaluator, arguments| {
            let mut lists = evaluate_word_lists(evaluator, &arguments[0]);
            lists.retain(&|word| !stopwords.contains(word));
            lists.into()
        }))
    }),
    Definition::with_options("ngrams", 1..=1, |name, options| {
        let length = options.get(0).as_number().filter(|&n| n >= 1.0 && n.fract() == 0.0);
        let length = length
            .ok_or_else(|| Code::InvalidArgument.with_message("n must be a positive integer"))?;
        let distinct = options.get(1) == Value::Bool(true);
        Ok(Function::new(name, move |evaluator, arguments| {
            let words = evaluate_word_lists(evaluator, &arguments[0]);
            build_ngrams(&words, length as usize, distinct).into()
        }))
    }),
];

fn evaluate_word_lists(evaluator: &Evaluator, expr: &Expr) -> StringLists {
    StringLists::from_column(
        evaluator.checked_column(expr, "lists of words", |value| matches!(value, Value::List(_))),
    )
}

fn build_ngrams(words: &StringLists, length: usize, distinct: bool) -> StringLists {
    let (mut ngrams, mut starts) = (StringLists::with_capacity(words.text_bytes()), Vec::new());
    for row in 0..words.len() {
        ngrams.push_list(words.get(row), |ngrams, words| {
            write_words(words, ngrams, &mut starts);
            let spans = starts.iter().zip(starts.iter().skip(length));
            let mut spans: Vec<_> = spans.map(|(&start, &next)| start..next - 1).collect();
            if distinct {
                let mut seen = HashSet::with_capacity(spans.len());
                spans.retain(|gram| seen.insert(ngrams.slice(gram.clone())));
            }
            spans.into_iter().for_each(|gram| ngrams.push_span(gram));
        });
    }
    ngrams
}

/// Writes `words`, each with a space after it, so that every n-gram is a span of the output.
/// Sets `starts` to the offset of each word, and of the end.
#[inline(never)]
fn write_words<'a>(
    words: impl Iterator<Item = &'a str>,
    lists: &mut StringLists,
    starts: &mut Vec<usize>,
) {
    starts.clear();
    for word in words {
        starts.push(lists.write(word));
        lists.write(" ");
    }
    starts.push(lists.text_bytes());
}

fn parse_phrase_spec(spec: Value) -> Result<PhraseSpec> {
    let Some(phrase) = spec.get("phrase") else {
        return Ok(PhraseSpec::Typed(spec.to_text().unwrap_or_default().into()));
    };
    Ok(PhraseSpec::Listed(ListedPhrase {
        phrase: phrase.to_text().unwrap_or_default().into(),
        text_rules: parse_variant(spec.get("textRules"))?,
        language: parse_variant(spec.get("language"))?,
        stopwords: spec.get("stopwords").as_ref().map(parse_stopwords),
    }))
}

fn parse_variant<T: for<'a> Deserialize<'a>>(name: Option<Value>) -> Result<Option<T>> {
    let variant = name
        .as_ref()
        .and_then(Value::as_str)
        .map(StrDeserializer::<ValueError>::new)
        .map(T::deserialize);
    variant.transpose().map_err(|error| Code::InvalidArgument.with_message(error.to_string()))
}

fn parse_stopwords(lists: &Value) -> Stopwords {
    let list = |name| lists.get(name).filter(|list| !list.is_null()).as_ref().map(parse_strings);
    Stopwords { add: list("add"), remove: list("remove"), replace: list("replace") }
}

fn parse_strings(list: &Value) -> Vec<String> {
    list.items().filter_map(|item| item.to_text().map(Into::into)).collect()
}
