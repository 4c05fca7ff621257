export * from "./analysis/index.ts";
export type { PhraseOptions } from "./analysis/phrases.ts";
export { type AnalyzeOptions, analyze } from "./analyze.ts";
export type { Bag } from "./bag/bag.ts";
export { type Computed, compute } from "./bag/compute.ts";
export { fromSequence, type Inputs, type OpenOptions, open, readText } from "./bag/open.ts";
export type { SequenceOptions } from "./bag/sequence.ts";
export type { Column, Dtype } from "./dataframe/column.ts";
export type { DataFrame } from "./dataframe/dataframe.ts";
export type { NumericArray } from "./dataframe/to-array.ts";
export type { FrameOptions } from "./dataframe/to-dataframe.ts";
export { type ErrorCode, StarfoldError } from "./error.ts";
export type { Computation } from "./execution/computation.ts";
export type { ComputeOptions } from "./execution/source.ts";
export { type Choice, col, it, list, lit, object, role, when } from "./expr/builders.ts";
export type { Expr, Maybe, TimeUnit } from "./expr/expr.ts";
export type { Operand } from "./expr/operand.ts";
export {
  count,
  countDistinct,
  first,
  max,
  mean,
  median,
  min,
  quantile,
  type Reducer,
  type Spread,
  std,
  sum,
  variance,
} from "./expr/reducers.ts";
export type {
  PhraseRow,
  Problem,
  ReadOptions,
  Role,
  Schema,
  Stray,
  Summary,
  TypeCounts,
} from "./generated/types.ts";
export type { Row, Value } from "./json.ts";
export type { Fold } from "./operators/custom-fold.ts";
export type { JoinOptions } from "./operators/join.ts";
export type { SortOptions } from "./operators/sort.ts";
export type { FlattenOptions } from "./operators/steps.ts";
export type { ArrowOptions, CsvOptions } from "./output/index.ts";
export {
  type EngineOptions,
  type Input,
  type MemoryUse,
  memoryUse,
  type Progress,
  preload,
  type Threads,
  type ThreadsReason,
} from "./runtime/index.ts";
