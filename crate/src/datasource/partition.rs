//! The unit of all work: a run of whole records from one file.

use std::sync::{Arc, LazyLock, OnceLock};

use super::{FileSchema, InputFile, PartitionRange};
use crate::common::memory_pool::MemoryPool;
use crate::format::LayoutStatistics;
use crate::review::Scale;
use crate::table::Table;
use crate::text::Language;

/// The field that names each record's file, in a dataset of several.
const FILE_FIELD: &str = "source_file";

/// Records that the coordinator has split off. The first pool thread to need them parses them.
#[derive(Clone)]
pub struct Partition {
    /// The schema of the file at the time when the dataset served the partition.
    pub schema: Arc<FileSchema>,
    /// The size of the records' text.
    pub byte_count: usize,
    table: Arc<LazyTable>,
    summary: Arc<OnceLock<ParseSummary>>,
}

type LazyTable = LazyLock<Arc<Table>, Box<dyn FnOnce() -> Arc<Table> + Send>>;

/// The output of the splitter.
pub(super) struct RawPartition {
    pub file: Arc<InputFile>,
    pub schema: Arc<FileSchema>,
    pub language: Option<Language>,
    pub range: PartitionRange,
    pub text: Vec<u8>,
}

/// What parsing a partition showed. It outlives the table, and is computed only the first time.
pub(super) struct ParseSummary {
    pub record_count: usize,
    pub statistics: LayoutStatistics,
}

impl Partition {
    pub(super) fn new(
        raw: RawPartition,
        summary: Arc<OnceLock<ParseSummary>>,
        memory_pool: &MemoryPool,
    ) -> Self {
        let RawPartition { file, schema, range, text, .. } = raw;
        let (byte_count, reservation) = (text.len(), memory_pool.reserve(text.capacity()));
        let (own_schema, own_summary) = (schema.clone(), summary.clone());
        let parse = move || {
            reservation.shrink(text.capacity());
            let mut constants = file.fields.clone();
            constants.extend(file.has_siblings.then(|| (FILE_FIELD.into(), file.name.clone())));
            let (table, mut statistics) =
                schema.layout.parse_records(text, &range.edges, &constants);
            let table = table.finish(reservation);
            // Nearly every query reads the ratings, and their bytes are still in the CPU cache.
            if let Some(rating) = &schema.reviews.fields.rating {
                table.numeric_column(rating);
            }
            summary.get_or_init(|| {
                statistics.add_cells(&table, &schema.layout, file.has_siblings);
                ParseSummary { record_count: table.len(), statistics }
            });
            Arc::new(table)
        };
        Self {
            schema: own_schema,
            byte_count,
            table: LazyTable::new(Box::new(parse)).into(),
            summary: own_summary,
        }
    }

    /// The same records under a `schema` with the same layout.
    pub(super) fn with_schema(&self, schema: Arc<FileSchema>) -> Self {
        Self { schema, ..self.clone() }
    }

    /// The same records, with their scores converted to `scale`.
    pub fn with_common_scale(&self, scale: Scale) -> Self {
        let mut partition = self.clone();
        Arc::make_mut(&mut Arc::make_mut(&mut partition.schema).reviews).set_common_scale(scale);
        partition
    }

    pub fn table(&self) -> &Arc<Table> {
        &self.table
    }

    /// The evidence about the file's layout in these records, for [`DatasetSchema::with_refined_layouts`](super::DatasetSchema::with_refined_layouts).
    pub fn layout_statistics(&self) -> &LayoutStatistics {
        self.table();
        &self.summary.get().expect("parsing sets the summary").statistics
    }
}
