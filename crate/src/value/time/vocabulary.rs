//! The words in dates and times: months, halves of the day and time zones. All are in lower case.

use std::sync::LazyLock;

use foldhash::HashMap;

/// One entry for each month. `docs/roles.md` lists the languages.
const MONTH_NAMES: [&str; 12] = [
    "january janvier januar jänner enero gennaio janeiro januari января январь ocak stycznia \
     styczeń leden ledna tammikuuta január ianuarie січня січень ιανουαρίου يناير",
    "february février fevrier februar febrero febbraio fevereiro februari февраля февраль şubat \
     subat lutego luty únor února helmikuuta február februarie лютого лютий φεβρουαρίου فبراير",
    "march mars märz mrz marzo março maart mrt марта mart marca marzec březen března marts \
     maaliskuuta maret március martie березня березень μαρτίου مارس",
    "april avril abril aprile апреля апрель nisan kwietnia kwiecień duben dubna huhtikuuta \
     április aprilie квітня квітень απριλίου أبريل",
    "may mai mayo maggio maio mei мая май mayıs mayis maja květen května toukokuuta május \
     травня травень μαΐου مايو",
    "june juin juni junio giugno junho июня июнь haziran czerwca czerwiec červen června čvn \
     kesäkuuta június iunie червня червень ιουνίου يونيو",
    "july juillet juli julio luglio julho июля июль temmuz lipca lipiec červenec července čvc \
     heinäkuuta július iulie липня липень ιουλίου يوليو",
    "august août aout agosto augustus августа ağustos agustos sierpnia sierpień srpen srpna \
     augusti elokuuta agustus augusztus серпня серпень αυγούστου أغسطس",
    "september septembre septiembre settembre setembro сентября сентябрь eylül eylul września \
     wrzesień září syyskuuta szeptember septembrie вересня вересень σεπτεμβρίου سبتمبر",
    "october octobre oktober octubre ottobre outubro октября октябрь ekim października říjen \
     října lokakuuta október octombrie жовтня жовтень οκτωβρίου أكتوبر",
    "november novembre noviembre novembro ноября ноябрь kasım kasim listopada listopadu \
     marraskuuta noiembrie листопада νοεμβρίου نوفمبر",
    "december décembre decembre dezember diciembre dicembre dezembro декабря декабрь aralık \
     aralik grudnia grudzień prosinec prosince desember joulukuuta decembrie грудня грудень \
     δεκεμβρίου ديسمبر",
];

/// The shortest prefix that abbreviates a month name, in characters.
const MIN_PREFIX_LENGTH: usize = 3;

/// The month, from 1, by name or prefix. A prefix of several names means the earliest month.
static MONTHS: LazyLock<HashMap<&str, u32>> = LazyLock::new(|| {
    let mut months = HashMap::default();
    for (month, names) in (1..).zip(MONTH_NAMES) {
        for name in names.split(' ') {
            let ends = name.char_indices().map(|(offset, _)| offset).skip(MIN_PREFIX_LENGTH);
            for end in ends.chain([name.len()]) {
                months.entry(&name[..end]).or_insert(month);
            }
        }
    }
    months
});

pub(super) fn find_month(word: &str) -> Option<u32> {
    MONTHS.get(word).copied()
}

/// Markers that precede the hour, and so may end a longer word such as `日下午`.
const LEADING_MERIDIEMS: [(u8, &str); 3] =
    [(0, "上午 凌晨 早上 午前 오전"), (6, "中午"), (12, "下午 晚上 傍晚 午後 오후")];

/// The hour that starts the half of the day that `word` marks. Alphabetic markers are also ordinary
/// words, such as the German "am", so they count only if `follows_date` is set.
pub(super) fn parse_meridiem(word: &str, follows_date: bool) -> Option<u8> {
    match word {
        "am" | "a" | "öö" | "vorm" | "sa" | "π" | "πμ" | "ص" if follows_date => Some(0),
        "pm" | "p" | "ös" | "nachm" | "ch" | "μ" | "μμ" | "م" | "abends" | "tarde" | "soir"
        | "вечера" | "sore"
            if follows_date =>
        {
            Some(12)
        }
        _ if word.is_ascii() => None,
        _ => LEADING_MERIDIEMS.iter().find_map(|(hour, markers)| {
            markers.split(' ').any(|marker| word.ends_with(marker)).then_some(*hour)
        }),
    }
}

/// The UTC offset, in hours, of the time zone abbreviated as `word`.
pub(super) fn find_utc_offset(word: &str) -> Option<i8> {
    Some(match word {
        "pst" => -8,
        "mst" | "pdt" => -7,
        "cst" | "mdt" => -6,
        "est" | "cdt" => -5,
        "edt" => -4,
        "bst" | "cet" => 1,
        "cest" => 2,
        "jst" => 9,
        _ => return None,
    })
}
