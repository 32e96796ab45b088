import type { GuardContext } from '../rule.ts'

/** Remembers each answer for one tool call, whose commands and rules ask the same questions. */
export function perCall<Value, Key = void>(
  compute: (context: GuardContext, key: Key) => Value,
): (context: GuardContext, key: Key) => Value {
  const calls = new WeakMap<GuardContext, Map<Key, Value>>()
  return (context, key) => {
    const answers = calls.get(context) ?? new Map<Key, Value>()
    if (!answers.has(key)) {
      calls.set(context, answers)
      answers.set(key, compute(context, key))
    }
    return answers.get(key) as Value
  }
}
