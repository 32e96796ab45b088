// Whenever a clone sends or receives, it leaves a rising number in the database and keeps it too.
// A backup from before that moment has a lower one, however much has been written to it since.
import type { Clone } from './clone.ts'

export interface Receipt {
  /** Names the clone. */
  reader: number
  previous: number
  next: number
}

/** `leave` writes the receipt to the database. */
export async function withReceipt<Result>(
  clone: Clone,
  leave: (receipt: Receipt) => Promise<Result>,
): Promise<Result> {
  const { reader, receipt: previous } = clone.link()
  // From the clock, so that a copy of this home on another machine does not use the same numbers.
  const next = Math.max(previous + 1, Date.now())
  const result = await leave({ reader, previous, next })
  clone.note({ receipt: next })
  return result
}
