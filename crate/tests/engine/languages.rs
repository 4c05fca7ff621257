//! Language detection, and the function words of the languages that load on demand.

use serde_json::json;
use starfold::text::{Language, Particle};

use crate::phrases::format_ranking;

#[test]
fn main_language_is_detected_from_a_few_sentences() {
    for (expected, text) in [
        ("en", "No problem to do it, and I was happy with the size of it"),
        ("en", "id,sku 1,A-17 2,B-90"),
        ("de", "Der Akku ist nach zwei Tagen leer und das ist mir zu wenig"),
        ("es", "La batería dura muy poco y no es lo que esperaba para el precio de un móvil"),
        (
            "ca",
            "La bateria dura molt poc i no és el que esperava per aquest preu, però va bé amb el cable",
        ),
        ("nl", "De batterij is na een dag leeg en dat vind ik niet goed voor de prijs"),
        ("sv", "Batteriet är slut efter en dag och det tycker jag inte är bra för priset"),
        ("pl", "Bateria jest bardzo słaba i nie da się jej wymienić na nową"),
        ("cs", "Baterie je velmi slabá a už jsem ji musel vyměnit, ale pro mě to není problém"),
        ("tr", "Bu ürün çok kötü ve bir daha almam ama fiyatı için iyi"),
        ("id", "Barang ini sangat bagus dan sudah sampai dengan cepat"),
        ("ru", "Приложение не работает и я не могу в него войти, а поддержка молчит"),
        ("uk", "Додаток не працює і я не можу в нього увійти, але це дуже дивно"),
        ("el", "Η μπαταρία δεν είναι καλή και το καλώδιο χάλασε πολύ γρήγορα"),
        ("ar", "المنتج وصل في الوقت لكن الجودة سيئة جدا و لا أنصح به"),
        ("th", "สินค้าไม่ตรงปกและส่งช้ามากแต่ราคาถูกครับ"),
        ("zh", "味道一般，送餐太慢了，等了两个小时"),
        ("ja", "部屋はとても広くて、朝食もおいしかったです"),
    ] {
        assert_eq!(Language::detect(text.as_bytes()).code(), expected, "{text}");
    }
}

#[test]
fn every_additional_language_has_its_variant_stopwords_and_a_negator() {
    for row in include_str!("../../src/text/language/additional.tsv").lines().skip(1) {
        let cells: Vec<_> = row.split('\t').collect();
        let language: Language = serde_json::from_value(json!(cells[0])).unwrap();
        assert_eq!(language.code(), cells[0]);
        language.load_particles().unwrap();
        let mut negators = cells[2..5].iter().flat_map(|list| list.split_whitespace()).peekable();
        assert!(negators.peek().is_some(), "{}", cells[0]);
        for word in negators {
            let particle = language.get_particle(word);
            assert!(particle.is_some_and(|particle| !particle.is_stopword()), "{word}");
        }
    }
    // These come from the published lists alone.
    assert_eq!(Language::Pl.get_particle("właśnie"), Some(Particle::Stopword));
    assert_eq!(Language::Nl.get_particle("geweest"), Some(Particle::Stopword));
}

#[test]
fn additional_language_has_stopwords_and_negation_beside_english_reviews() {
    let texts = [
        "To jest bardzo dobry telefon, ale nie polecam",
        "Nie polecam, bo się psuje i to na stałe",
        "It is not worth it and they were so rude",
    ];
    let expected = [
        "nie polecam: 2",
        "dobry: 1",
        "psuje: 1",
        "rude: 1",
        "stałe: 1",
        "telefon: 1",
        "not worth: 1",
    ];
    assert_eq!(
        format_ranking(
            &[texts[0], texts[1], texts[2], "a to się do co z tym na po za"],
            json!({ "words": [1, 1] })
        ),
        expected
    );
    let turkish = json!({ "text": { "language": "tr" } });
    assert_eq!(format_ranking(&["Bu hiç güzel değil"], turkish), ["güzel değil: 1"]);
}
