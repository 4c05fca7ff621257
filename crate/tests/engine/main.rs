//! The engine through its public interface, as one binary so that it links once.

mod analyses;
mod byte_ranges;
mod diagnostics;
mod fold_round_trip;
mod folds;
mod formats;
mod host;
mod languages;
mod late_fields;
mod oracles;
mod phrase_folds;
mod phrase_selection;
mod phrases;
mod ratings;
mod readers;
mod roles;
mod scan;
mod schema;
mod statistics;
mod tokens;
