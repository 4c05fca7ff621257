/** `list` with `item` added, or removed if it is present. */
export function toggleItem<T>(list: readonly T[] | undefined, item: T): T[] {
  return list?.includes(item) ? list.filter((other) => other !== item) : [...(list ?? []), item];
}
