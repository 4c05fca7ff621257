//! The field names of review files, normalized as in [`FieldName`](super::field_name::FieldName):
//! in lower case, without separators and without [`STOPWORDS`].

/// The names for one role.
pub(super) struct RoleNames {
    /// Whole names, best first. Spaces separate names, and `|` separates tiers.
    pub tiers: &'static str,
    /// Words that suggest the role within a longer name.
    pub keywords: &'static str,
}

pub(super) const RATING: RoleNames = RoleNames {
    tiers: "overall overallrating ratingoverall ratingsoverall overallscore \
        | rating ratings stars star starrating starsrating ratingstars score ratingvalue ratingscore \
        starscore reviewerrating reviewerscore authorrating ratingratingvalue numstars rate grade points \
        note notation bewertung sterne puntuación puntuacion calificación calificacion valoración \
        valoracion estrellas étoiles etoiles nota voto valutazione avaliação beoordeling ocena puan \
        оценка рейтинг 评分 評分 星级 評価 평점 별점 nps npsscore netpromoterscore csat \
        | userrating userscore customerrating sentiment label polarity class classindex target \
        sentimentlabel \
        | votedup recommended recommend recommendation recommendedind dorecommend liked positive \
        empfohlen recommandé verdict feedback review",
    keywords: "rating rate stars score sentiment nps csat satisfaction satisfied recommend",
};
pub(super) const TEXT: RoleNames = RoleNames {
    tiers: "text body content full fulltext textfull bodytext contenttext \
        | review reviews comment comments commenttext commentcontent commentbody verified feedback feedbacktext opinion \
        testimonial texte avis commentaire contenu kommentar inhalt rezension bewertung \
        bewertungstext texto comentario comentário reseña opinión testo recensione commento tekst \
        yorum opinia отзыв текст комментарий 评论 評論 评论内容 内容 评价 レビュー 本文 コメント 리뷰 내용 \
        | message commentmessage sentence tweet phrase remarks document \
        | description snippet excerpt detail details notes",
    keywords: "text comment comments body content feedback review",
};
/// The parts of a review that a site asks for separately.
pub(super) const PROS: RoleNames = RoleNames {
    tiers: "pros pro prostext positive positives positivetext liked likedtext likes advantages \
        vorteile avantages pointspositifs ventajas достоинства плюсы 优点",
    keywords: "",
};
pub(super) const CONS: RoleNames = RoleNames {
    tiers: "cons con contra constext negative negatives negativetext disliked dislikedtext dislikes \
        disadvantages nachteile inconvénients pointsnégatifs contras desventajas недостатки минусы 缺点",
    keywords: "",
};
pub(super) const TITLE: RoleNames = RoleNames {
    tiers: "summary headline commenttitle | title heading header subject titre titel título titulo \
        titolo überschrift заголовок 标题 タイトル 제목",
    keywords: "",
};
pub(super) const TIME: RoleNames = RoleNames {
    tiers: "unixtime timeunix timestamp timestampms timestampcreated submitdatetime unixtimestamp \
        | time date datetime at createdat created createddate datecreated creationdate \
        published publisheddate datepublished datespublisheddate publishedat publishedatdate posted \
        dateposted posteddate postedat submitted submittedat submissiontime submissiondate \
        datum fecha data дата 日期 时间 日付 投稿日 날짜 작성일 | updated updatedat dateadded day \
        lastmodified",
    keywords: "date time timestamp datetime created posted published",
};
/// Ids first: where there is none, the name serves as one.
pub(super) const PRODUCT: RoleNames = RoleNames {
    tiers: "parentasin | productid asin asins productasin businessid itemid appid packagename beerid wineid \
        clothingid listingid hotelid movieid bookid gameid placeid gmapid locationid offeringid \
        restaurantid businessunitid courseid commentpostid sku productsku producthandle handle \
        | product productname producttitle item itemname business businessname app appname hotel \
        hotelname restaurant restaurantname movie movietitle moviename film book booktitle game \
        gamename beername drugname airline airlinename company companyname placename produit \
        produkt artikel producto produto prodotto товар 商品 商品名 | brand firm employer venue course coursename coursetitle \
        listing listingname storename shopname",
    keywords: "",
};
pub(super) const PRODUCT_NAME: RoleNames = RoleNames {
    tiers: "productname producttitle itemname itemtitle businessname appname hotelname \
        restaurantname movietitle moviename booktitle gamename beername placename | product",
    keywords: "",
};
/// The name, id and price of a product in a product file.
pub(super) const CATALOG_NAME: RoleNames = RoleNames { tiers: "name | title", keywords: "" };
pub(super) const CATALOG_ID: RoleNames = RoleNames { tiers: "id", keywords: "" };
pub(super) const PRICE: RoleNames = RoleNames { tiers: "price", keywords: "" };
/// Fields that describe a product as a whole.
pub(super) const PRODUCT_ATTRIBUTE: RoleNames = RoleNames {
    tiers: "price categories category maincategory salesrank imurl averagerating ratingnumber count \
        address brand",
    keywords: "",
};
pub(super) const USER: RoleNames = RoleNames {
    tiers: "userid reviewerid customerid authorid authorsteamid steamid consumerid consumeruserid memberid commentauthor \
        | user username reviewer reviewername author authorname customer customername profilename userprofilename userdisplayname \
        consumername consumerdisplayname displayname nickname usernickname reviewernickname reviewerdisplayname auteur autor utilisateur \
        guestname criticname client cliente kunde benutzer usuario автор пользователь 用户",
    keywords: "",
};
pub(super) const HELPFUL: RoleNames = RoleNames {
    tiers: "helpfulnessnumerator helpfulvotes helpfulvote helpfulcount helpfulyes numhelpful numhelpfulvotes totalposfeedbackcount \
        foundhelpful votesup upvotes thumbsup thumbsupcount positivefeedbackcount \
        totalpositivefeedbackcount votesum usefulcount votesuseful usefulvotes \
        | helpful helpfulness useful hilfreich utile útil | vote votes nvotes likes likecount likescount numberlikes",
    keywords: "helpful",
};
pub(super) const VOTES: RoleNames = RoleNames {
    tiers: "helpfulnessdenominator totalvotes totalvote votestotal votecount helpfultotal \
        totalfeedbackcount",
    keywords: "",
};
/// The version of the reviewed app. A name is more readable than a build number.
pub(super) const VERSION: RoleNames = RoleNames {
    tiers: "appversionname appversion createdversion applicationversion productversion \
        softwareversion gameversion | version versionname versão versión versione версия 版本 \
        バージョン 버전 | appversioncode versioncode firmware firmwareversion",
    keywords: "",
};

pub(super) const STAR_WORDS: &str =
    "star stars sterne étoiles etoiles estrellas estrelas stelle sterren 星级 별점";
pub(super) const CLASS_NAMES: &str = "sentiment label polarity class classindex target sentimentlabel votedup \
    recommended recommend recommendation recommendedind dorecommend liked positive verdict";
pub(super) const STOPWORDS: &str = "review reviews the of and is your my im";
/// A name with one of these describes something other than the review.
pub(super) const EXCLUDED_WORDS: &str = "avg average mean total count num number length len id url link reply response \
    answer developer owner business company product app seller store shop user author reviewer \
    weighted predicted helpful helpfulness birth birthday join joined type language source version address name \
    agent fans friends antwort réponse respuesta resposta risposta balasan odpowiedź yanıt cevap ответ";

/// One of these, as the first or second word, makes a name a question.
pub(super) const QUESTION_WORDS: &str = "what why how please describe tell anything would";
/// A question with one of these asks about the respondent.
pub(super) const PERSONAL_QUESTION_WORDS: &str =
    "name address email phone job occupation old age hear live gender consent contact";
/// A name with one of these may be a further part of the text.
pub(super) const TEXT_PART_WORDS: &str = "comment comments feedback suggestion suggestions improve \
    improvement improvements advice complaint complaints like dislike liked disliked reason why";
/// A name with one of these is a copy of the text, or is written by someone else.
pub(super) const DERIVED_TEXT_WORDS: &str = "clean cleaned processed preprocessed normalized lemma \
    lemmatized stemmed tokens tokenized translated translation english en original raw html short \
    excerpt snippet preview manager staff admin internal moderator host";
/// A name with one of these holds prose that is no review, in a file without ratings.
pub(super) const DESCRIPTION_WORDS: &str =
    "description abstract bio biography about synopsis overview plot categories tags";
/// A name with one of these holds small numbers that are no ratings.
pub(super) const QUANTITY_WORDS: &str = "quantity qty amount priority severity level rank index page \
    step floor quarter week weeks days hours years nights guests rooms items visits n no nr cluster";
/// A name with one of these is a category of the review or of its author, and no product.
pub(super) const ATTRIBUTE_WORDS: &str = "user author reviewer customer agent type kind class group \
    category categories department division segment status state language lang locale country region \
    city location nationality origin origine destination route gender sex age source channel platform \
    device os browser version marketplace currency color colour size style variation variant tag tags \
    topic aspect reason emotion sentiment label split month day weekday period season plan tier role \
    job position review order session thread survey reply response file url link land stadt pays ville país pais ciudad";
