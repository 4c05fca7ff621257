//! The words of each language that carry no information alone, in reviews of any domain.

use crate::text::Language;

/// One language's words, separated by spaces. One form stands for all that share its stem.
pub(super) struct WordLists {
    /// Words about the rating itself.
    pub ratings: &'static str,
    /// Evaluations with no subject.
    pub verdicts: &'static str,
    /// Generic narrative words.
    pub vague: &'static str,
    /// A phrase that ends in one is incomplete.
    pub dangling: &'static str,
}

/// The lists for reviews that are mainly in `language`. English occurs in any file, and words
/// in other scripts are unambiguous.
pub(super) fn get_word_lists(language: Language) -> impl Iterator<Item = &'static WordLists> {
    let own = match language {
        Language::De => Some(&GERMAN),
        Language::Fr => Some(&FRENCH),
        Language::Es => Some(&SPANISH),
        Language::Pt => Some(&PORTUGUESE),
        Language::It => Some(&ITALIAN),
        _ => None,
    };
    [&ENGLISH, &RUSSIAN, &CHINESE, &JAPANESE].into_iter().chain(own)
}

const ENGLISH: WordLists = WordLists {
    ratings: "star rating review give gave given deserve zero two three four five ten \
        0 1 2 3 4 5 6 7 8 9 10",
    verdicts: "good great best better excellent amazing awesome wonderful fantastic fabulous perfect \
        superb terrific brilliant outstanding greatest delightful nice super love like enjoy happy \
        glad pleased satisfied impressed favorite favourite thank fine ok okay decent meh bad worst \
        worse terrible horrible awful poor disappointed unfortunately sadly sorry sucks crap \
        garbage trash hate dislike recommend highly avoid beware",
    vague: "product item stuff buy bought purchase order try want hope excited expect suppose tell \
        told ask make made take took come came see saw find found need use sure care believe wish \
        reason back money paid pay time day week month year ago first last next kind plenty way \
        far well again anywhere instead whole half part little experience overall \
        always entire point middle yes guess obviously throughout january february april june july \
        august september october november december",
    dangling: "like waste easy stop threw",
};

const GERMAN: WordLists = WordLists {
    ratings: "stern punkt bewertung geben gebe abzug zwei drei vier fünf",
    verdicts: "gut besser beste toll super prima klasse spitze perfekt top hervorragend \
        ausgezeichnet zufrieden begeistert liebe gefällt danke schlecht schrecklich furchtbar \
        enttäuscht enttäuschung leider schade empfehlen empfehlung empfehlenswert",
    vague: "produkt artikel kaufen gekauft bestellt bestellen gesagt geld zeit tag woche monat jahr",
    dangling: "",
};

const FRENCH: WordLists = WordLists {
    ratings: "étoile note avis mets donne zéro deux trois quatre cinq",
    verdicts: "bon bonne bien meilleur excellent parfait super génial top magnifique satisfait \
        ravi adore aime merci mauvais nul nulle pire horrible déçu déception dommage \
        malheureusement recommande déconseille éviter fuir",
    vague: "produit article acheté achat commande dit fois jour semaine mois an expérience",
    dangling: "",
};

const SPANISH: WordLists = WordLists {
    ratings: "estrella puntuación valoración doy cero dos tres cuatro cinco",
    verdicts: "bueno buen bien mejor excelente perfecto genial estupendo encanta gusta contento \
        satisfecho gracias malo mal peor pésimo horrible terrible fatal decepción decepcionado \
        recomiendo recomendable",
    vague: "producto artículo compra pedido dijo vez día semana mes año experiencia",
    dangling: "",
};

const PORTUGUESE: WordLists = WordLists {
    ratings: "estrela nota avaliação dou zero duas três quatro cinco",
    verdicts: "bom boa bem melhor ótimo excelente perfeito maravilhoso adorei amei gostei satisfeito \
        obrigado ruim mau pior péssimo horrível decepção decepcionado infelizmente recomendo",
    vague: "produto artigo compra comprei pedido disse vez dia semana mês ano experiência",
    dangling: "",
};

const ITALIAN: WordLists = WordLists {
    ratings: "stella voto recensione zero due tre quattro cinque",
    verdicts: "buono buon bene migliore ottimo eccellente perfetto fantastico adoro piace \
        soddisfatto grazie cattivo male peggiore pessimo orribile deluso delusione purtroppo \
        peccato consiglio consigliato sconsiglio",
    vague: "prodotto articolo acquisto comprato ordine detto volta giorno settimana mese anno \
        esperienza",
    dangling: "",
};

const RUSSIAN: WordLists = WordLists {
    ratings: "звезда звезд балл оценка отзыв ставлю поставлю пятерка единица две три четыре пять",
    verdicts: "хорошо хороший лучший лучше отлично отличный прекрасно замечательно супер класс \
        классно классный круто крутой норм нормально ок огонь нравится понравилось устраивает \
        доволен довольна спасибо молодцы рекомендую советую плохо плохой хуже ужас ужасно \
        отвратительно отстой разочарован",
    vague: "товар продукт купил заказ пишет сказали ваш какой могу можно невозможно нужно надо \
        делать сделать почему зачем стало теперь постоянно время день неделя месяц год",
    dangling: "",
};

const CHINESE: WordLists = WordLists {
    ratings: "星 两 三 五星 一星 好评 差评 评价 满分",
    verdicts: "好 很好 挺好 不错 棒 赞 超级 满意 喜欢 谢谢 感谢 推荐 差 很差 垃圾 失望 无语 一般",
    vague: "东西 根本 自己 知道 结果 竟然 居然 以后 下次 这次 再也 订单",
    dangling: "",
};

const JAPANESE: WordLists = WordLists {
    ratings: "星 評価",
    verdicts: "良 良い 良く いい 最高 満足 大満足 素晴らしい おすすめ 悪 悪い 最悪 残念 不満 普通 イマイチ",
    vague: "商品 購入 利用 思 言 気 点 所 後 今回 少し もう少し",
    dangling: "",
};
