//! Static word vectors: the normalized sum of the vectors of a word's tokens.

use std::sync::Arc;

use foldhash::HashMap;
use wide::bytemuck::cast;
use wide::{f32x8, i16x8, i32x4, i32x8};

pub const DIMENSIONS: usize = 256;
/// The length of a [`Vector`]. Integer components make a cosine the same on every platform.
const UNIT_LENGTH: f32 = 8192.0;
/// No token is longer, so no longer prefix of a word is looked up.
const MAX_TOKEN_BYTES: usize = 40;

/// The components of a vector of any length.
type Components = [f32x8; DIMENSIONS / 8];

/// A unit vector in fixed point, or zero for a word without known tokens.
#[derive(Clone)]
pub struct Vector(Arc<[i16x8; DIMENSIONS / 8]>);

impl Vector {
    #[inline(never)]
    fn normalize(components: &Components) -> Self {
        let scale = UNIT_LENGTH / compute_norm(components).max(f32::EPSILON);
        let mut fixed = [i16x8::ZERO; _];
        for (fixed, &lanes) in fixed.iter_mut().zip(components) {
            *fixed = i16x8::from_i32x8_saturate((lanes * scale).trunc_int());
        }
        Self(Arc::new(fixed))
    }

    /// The direction of the sum of `vectors`.
    pub fn average<'a>(vectors: impl Iterator<Item = &'a Self>) -> Self {
        let mut sum: Components = [f32x8::ZERO; _];
        for vector in vectors {
            for (sum, &lanes) in sum.iter_mut().zip(&*vector.0) {
                *sum += i32x8::from_i16x8(lanes).round_float();
            }
        }
        Self::normalize(&sum)
    }

    #[inline(never)]
    pub fn cosine(&self, other: &Self) -> f32 {
        let mut sum = i32x4::ZERO;
        // Unrolled, since a build for size unrolls no loop.
        for (a, b) in self.0.as_chunks::<4>().0.iter().zip(other.0.as_chunks::<4>().0) {
            sum += a[0].dot(b[0]) + a[1].dot(b[1]) + a[2].dot(b[2]) + a[3].dot(b[3]);
        }
        sum.reduce_add() as f32 / (UNIT_LENGTH * UNIT_LENGTH)
    }
}

fn compute_norm(components: &Components) -> f32 {
    let squares = components.iter().fold(f32x8::ZERO, |sum, &lanes| sum + lanes * lanes);
    // The order of `reduce_add` depends on the platform.
    squares.to_array().iter().sum::<f32>().sqrt()
}

/// A linear function of a word's vector.
pub struct Regression {
    direction: Vector,
    slope: f32,
    intercept: f32,
}

impl Regression {
    /// `parameters` are a coefficient for each dimension, then the intercept.
    pub fn new(parameters: &[f32]) -> Option<Self> {
        let (coefficients, &[intercept]) = parameters.split_first_chunk::<DIMENSIONS>()? else {
            return None;
        };
        let coefficients = cast(*coefficients);
        Some(Self {
            direction: Vector::normalize(&coefficients),
            slope: compute_norm(&coefficients),
            intercept,
        })
    }

    pub fn predict(&self, vector: &Vector) -> f32 {
        self.slope * self.direction.cosine(vector) + self.intercept
    }
}

/// The token vectors. A component is `row_scale * column_scale * (code - 7.5)`.
pub struct Embeddings {
    /// The row of each token. A leading space marks the start of a word.
    rows: HashMap<&'static str, usize>,
    column_scales: Components,
    row_scales: Vec<f32>,
    /// Of each 64 dimensions, nibble `n` of the little-endian `u32` at index `i` is dimension `8n + i`.
    codes: &'static [[u8; DIMENSIONS / 2]],
}

impl Embeddings {
    /// `tokens` has one token a line. Returns `None` if the lengths do not agree.
    pub fn new(
        tokens: &'static str,
        column_scales: Vec<f32>,
        row_scales: Vec<f32>,
        codes: &'static [u8],
    ) -> Option<Self> {
        let codes = codes.as_chunks().0;
        let column_scales = cast(<[f32; DIMENSIONS]>::try_from(column_scales).ok()?);
        let is_consistent = row_scales.len() == codes.len();
        let rows = tokens.split('\n').zip(0..codes.len()).collect();
        is_consistent.then_some(Self { rows, column_scales, row_scales, codes })
    }

    /// The vector of the space-separated words of `text`, each split greedily into tokens.
    pub fn embed(&self, text: &str) -> Vector {
        let mut sum = [f32x8::ZERO; _];
        for word in text.split(' ') {
            let marked = [" ", word].concat();
            let mut rest = word;
            // The marked token wins unless an unmarked one covers more of the word.
            let unmarked_length = self.find_prefix(word).map_or(0, |(length, _)| length);
            let mut next = match self.find_prefix(&marked) {
                Some((length, row)) if length > unmarked_length => Some((length - 1, row)),
                _ => self.find_prefix(word),
            };
            while let Some((length, row)) = next {
                self.add_row(row, &mut sum);
                rest = &rest[length..];
                next = self.find_prefix(rest);
            }
        }
        sum.iter_mut().zip(&self.column_scales).for_each(|(sum, scale)| *sum *= *scale);
        Vector::normalize(&sum)
    }

    /// Whether `word` is one token. The vector of any other word only reflects its spelling.
    pub fn is_token(&self, word: &str) -> bool {
        self.rows.contains_key(&*[" ", word].concat())
            || !word.is_ascii() && self.rows.contains_key(word)
    }

    /// The length in bytes and the row of the longest token that `text` starts with.
    fn find_prefix(&self, text: &str) -> Option<(usize, usize)> {
        let mut lengths = (1..=text.len().min(MAX_TOKEN_BYTES)).rev();
        lengths.find_map(|length| Some((length, *self.rows.get(text.get(..length)?)?)))
    }

    #[inline(never)]
    fn add_row(&self, row: usize, sum: &mut Components) {
        let scale = self.row_scales[row];
        for (sums, bytes) in
            sum.as_chunks_mut::<8>().0.iter_mut().zip(self.codes[row].as_chunks::<32>().0)
        {
            let mut codes: i32x8 = cast(*bytes);
            for sum in sums {
                *sum += ((codes & i32x8::splat(15)).round_float() - 7.5) * scale;
                codes >>= 4;
            }
        }
    }
}
