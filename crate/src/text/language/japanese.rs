//! Recognizes the inflectional endings that a segmenter splits off Japanese words.

use super::Language;
use super::particles::Particle;

/// Whether the segment `next` inflects `word`, and is neither a particle nor a negator.
pub fn is_japanese_ending(word: &str, next: &str) -> bool {
    let is_particle = || {
        next.starts_with(['が', 'は', 'を', 'に', 'へ', 'と', 'で', 'も', 'の', 'や', 'だ', 'な'])
            || Language::Ja.get_particle(next) != Some(Particle::Stopword)
            || ["から", "まで", "より"].contains(&next)
    };
    let ending_length = || word.chars().rev().take_while(|&kana| is_hiragana(kana)).count();
    next.chars().all(is_hiragana)
        && word.starts_with(is_kanji)
        && ending_length() < 4
        && !is_particle()
}

pub(super) fn is_hiragana(character: char) -> bool {
    matches!(character, 'ぁ'..='ゖ' | 'ー')
}

pub(super) fn is_kanji(character: char) -> bool {
    matches!(character, '\u{4e00}'..='\u{9fff}')
}
