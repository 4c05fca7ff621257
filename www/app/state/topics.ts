// Topic queries. Definitions are fitted once on all reviews, so a topic means the same under every filter.
import { StarfoldError, type TopicDefinitions, type Topics } from "starfold";
import { type QueryState, useQuery, useSelectionQuery } from "./query.ts";
import { isEmptySelection } from "./selection.ts";
import { type Session, useSession } from "./session.ts";

/** The length of each list of topics. */
export const TOPIC_COUNT = 10;

/** The key and the factory of the query for the topics of all reviews. */
function describeUnfilteredQuery({ recipe, stages, unfiltered }: Session) {
  const { definitions, language } = recipe.value;
  const options = definitions ? { definitions } : { language };
  return {
    key: ["topics", stages.value.beforeSelection, options],
    create: () => unfiltered.value.topics({ ...options, k: TOPIC_COUNT }),
  };
}

/** The `k` largest topics of the selected reviews. It stays pending if there is no text. */
export function useTopics(k = TOPIC_COUNT): QueryState<Topics> {
  const session = useSession();
  const hasText = !!session.dataset.source.fields.text;
  const isUnfiltered = isEmptySelection(session.filters.value) && k === TOPIC_COUNT;
  const saved = session.recipe.value.definitions;
  const { key, create } = describeUnfilteredQuery(session);
  const unfiltered = useQuery(key, create, { isEnabled: hasText && (isUnfiltered || !saved) });
  const definitions = saved ?? (unfiltered.isPending ? undefined : unfiltered.result?.definitions);
  const filtered = useSelectionQuery(
    ["topics", definitions, k],
    (bag) => bag.topics({ definitions, k }),
    { isEnabled: hasText && !isUnfiltered && !!definitions },
  );
  if (isUnfiltered || unfiltered.failure) return unfiltered;
  return {
    ...filtered,
    result: filtered.failure ? undefined : (filtered.result ?? unfiltered.result),
  };
}

/** The definitions that the topics on screen are counted by, or none if no model can be loaded. */
export async function getDefinitions(session: Session): Promise<TopicDefinitions | undefined> {
  const { recipe, dataset, queryCache, id } = session;
  if (recipe.value.definitions || !dataset.source.fields.text) return recipe.value.definitions;
  const { key, create } = describeUnfilteredQuery(session);
  const cacheKey = JSON.stringify([id, key]);
  const outcome = queryCache.get<Topics>(cacheKey) ?? (await queryCache.run(cacheKey, create));
  if (outcome.error !== undefined && !isModelUnavailable(outcome.error)) throw outcome.error;
  return outcome.result?.definitions;
}

/** Whether `error` says that the reviews' language has no topic model here. */
export const isModelUnavailable = (error: unknown) =>
  error instanceof StarfoldError && error.code === "load-failed";
