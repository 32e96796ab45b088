import * as v from 'valibot'

const LIST = 'must be a list of strings'

type Setting<Value> = v.OptionalSchema<v.GenericSchema<Value>, Value>

/**
 * Schemas for the usual kinds of setting, each with its default and a plain message.
 *
 * @example
 * const settings = { strict: setting.flag(false), retries: setting.number(3, 0, 10) }
 */
export const setting = {
  flag(fallback: boolean): Setting<boolean> {
    return v.optional(v.boolean('must be true or false'), fallback)
  },

  number(fallback: number, least: number, most: number): Setting<number> {
    const range = `must be a number from ${least} to ${most}`
    const number = v.pipe(v.number(range), v.minValue(least, range), v.maxValue(most, range))
    return v.optional(number, fallback)
  },

  /** A list of strings, which is empty by default. */
  list(): Setting<string[]> {
    return v.optional(v.array(v.pipe(v.string(LIST), v.trim(), v.nonEmpty(LIST)), LIST), [])
  },
}
