//! Everything that is inferred about a dataset, as an immutable and serializable value.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::ReadOptions;
use super::inference::VOCABULARY;
use crate::common::error::Result;
use crate::format::{self, Layout, LayoutStatistics};
use crate::review::inference::check_missing_fields;
use crate::review::{ContentKind, ReviewSchema, Role, Scale};
use crate::text::Language;

/// How the files of a dataset are read. It starts empty, gains a file whenever one is first read,
/// and is replaced by [`refine`](crate::query::refine) once all of them have been scanned.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DatasetSchema {
    /// In ascending order of ordinals. A file that could not be read has no entry.
    pub files: Vec<Arc<FileSchema>>,
    /// The main language of the first file's first records.
    pub language: Option<Language>,
    /// The most review-like content of any file.
    content: ContentKind,
    /// Whether complete reviews came early enough for files without any to be excluded.
    excludes_other_files: bool,
    /// Whether the schema agrees with the statistics of all records, and so is final.
    pub is_verified: bool,
}

/// How one file is read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileSchema {
    /// The file's index among the dataset's inputs.
    pub ordinal: usize,
    /// A WHATWG label; `None` while the file has had only ASCII.
    pub encoding: Option<String>,
    pub layout: Arc<Layout>,
    /// The lines before the first record.
    pub preamble_line_count: u64,
    pub reviews: Arc<ReviewSchema>,
    /// Whether the file contributes no records, because other files hold the reviews.
    pub is_excluded: bool,
}

impl FileSchema {
    /// The options that reproduce this schema.
    pub fn to_options(&self) -> ReadOptions {
        ReadOptions {
            dialect: self.layout.to_dialect(),
            roles: self.reviews.to_options(),
            encoding: Some(self.encoding.clone().unwrap_or_else(|| "utf-8".into())),
            ..ReadOptions::default()
        }
    }
}

impl DatasetSchema {
    pub fn get_file(&self, ordinal: usize) -> Option<&Arc<FileSchema>> {
        let index = self.files.binary_search_by_key(&ordinal, |file| file.ordinal).ok()?;
        Some(&self.files[index])
    }

    /// The scale of the `score` role; `None` if no file has ratings.
    pub fn find_common_scale(&self) -> Option<Scale> {
        Scale::find_common(self.files.iter().filter_map(|file| file.reviews.scale()))
    }

    /// Fails if the options assign a role to a field that no file has or may still gain.
    pub fn check_missing_fields(&self) -> Result<()> {
        check_missing_fields(&self.files.iter().map(|file| &*file.reviews).collect::<Vec<_>>())
    }

    /// Whether `roles` have the same values under both schemas, which have the same files.
    pub fn is_equivalent(&self, other: &Self, roles: &[Role]) -> bool {
        self.files.iter().zip(&other.files).all(|(file, other)| {
            roles.iter().all(|&role| file.reviews.is_equivalent(&other.reviews, role))
        })
    }

    /// This schema with the layouts that the `statistics` of some files, by ordinal, imply. `None`
    /// if those are the current ones.
    pub fn with_refined_layouts(&self, statistics: &[(usize, &LayoutStatistics)]) -> Option<Self> {
        let find_file =
            |ordinal| self.files.binary_search_by_key(&ordinal, |file| file.ordinal).ok();
        let (indexes, files): (Vec<_>, Vec<_>) = (statistics.iter())
            .filter_map(|&(ordinal, statistics)| {
                find_file(ordinal).map(|index| (index, (&*self.files[index].layout, statistics)))
            })
            .unzip();
        let mut refined = None;
        for (index, layout) in indexes.into_iter().zip(format::refine_layouts(&files, &VOCABULARY))
        {
            if layout != *self.files[index].layout {
                Arc::make_mut(&mut refined.get_or_insert_with(|| self.clone()).files[index])
                    .layout = layout.into();
            }
        }
        refined
    }

    /// This schema with the encoding of `file`, whose first non-ASCII byte came late.
    pub(super) fn with_encoding_of(mut self, file: &FileSchema) -> Self {
        for own in self.files.iter_mut().filter(|own| own.ordinal == file.ordinal) {
            Arc::make_mut(own).encoding.clone_from(&file.encoding);
        }
        self
    }

    /// This schema with one more file, as inferred from its first records.
    pub(super) fn with_file(mut self, mut file: FileSchema, language: Language) -> Self {
        self.language.get_or_insert(language);
        if let Some(scale) = file.reviews.scale() {
            let known = self.files.iter().find_map(|other| other.reviews.scale());
            Arc::make_mut(&mut file.reviews).set_common_scale(known.unwrap_or(scale));
        }
        let previous_content = self.content;
        self.content = self.content.max(file.reviews.content);
        file.is_excluded = self.excludes(file.reviews.content);
        self.files.push(file.into());
        if self.content == previous_content { self } else { self.with_updated_exclusions() }
    }

    /// Whether only a later file can show if those so far hold the dataset's records.
    pub(super) fn is_content_undecided(&self, bytes_read: usize) -> bool {
        /// Enough to read past a sheet of notes, at little cost to a dataset that has no reviews.
        const MAX_LOOKAHEAD_BYTES: usize = 2 << 20;
        self.content == ContentKind::Products
            || self.content < ContentKind::Reviews && bytes_read < MAX_LOOKAHEAD_BYTES
    }

    /// This schema, with the files so far deciding whether files without reviews are excluded.
    pub(super) fn with_content_decided(self) -> Self {
        let excludes_other_files = self.content == ContentKind::Reviews;
        Self { excludes_other_files, ..self }.with_updated_exclusions()
    }

    fn excludes(&self, content: ContentKind) -> bool {
        match content {
            ContentKind::Products => self.content >= ContentKind::PartsOfReviews,
            ContentKind::Other => self.excludes_other_files,
            _ => false,
        }
    }

    fn with_updated_exclusions(mut self) -> Self {
        for index in 0..self.files.len() {
            if self.excludes(self.files[index].reviews.content) {
                Arc::make_mut(&mut self.files[index]).is_excluded = true;
            }
        }
        self
    }
}
