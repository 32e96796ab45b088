/** A protobuf message, by field number. Cursor publishes no schema to generate one from. */
export interface Message {
  [field: number]: Value | Value[] | undefined
}

type Value = string | number | Message

const VARINT = 0
const LENGTH_DELIMITED = 2

export function encode(message: Message): Buffer {
  const fields = Object.entries(message).flatMap(([field, values]) =>
    [values ?? []].flat().map((value) => encodeField(Number(field), value)),
  )
  return Buffer.concat(fields)
}

function encodeField(field: number, value: Value): Buffer {
  if (typeof value === 'number') return Buffer.from([...tag(field, VARINT), ...varint(value)])
  const bytes = typeof value === 'string' ? Buffer.from(value) : encode(value)
  const head = Buffer.from([...tag(field, LENGTH_DELIMITED), ...varint(bytes.length)])
  return Buffer.concat([head, bytes])
}

function tag(field: number, wireType: number): number[] {
  return varint(field * 8 + wireType)
}

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))]
}
