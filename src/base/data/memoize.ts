/** Works `derive` out once for each key, for as long as the key lives. */
export function memoize<Key extends object, Value>(
  derive: (key: Key) => Value,
): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, derive(key));
    return known.get(key) as Value;
  };
}

/** Works a value out when it is first wanted. */
export function lazily<Value>(derive: () => Value): () => Value {
  let known: { value: Value } | undefined;
  return () => {
    known ??= { value: derive() };
    return known.value;
  };
}
