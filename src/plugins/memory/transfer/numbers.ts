// JSON can hold numbers that JavaScript would round, such as 64-bit ids. Belay keeps such a number
// as text in a wrapper, and takes the wrapper off when it prints.

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g
const WRAPPED = /\{\s*"belay:number":\s*"(-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)"\s*\}/g

/** Takes valid JSON. */
export function wrapInexactNumbers(json: string): string {
  return json.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') || isExact(token) ? token : `{"belay:number":"${token}"}`,
  )
}

export function unwrapNumbers(json: string): string {
  return json.replace(WRAPPED, '$1')
}

function isExact(written: string): boolean {
  return significantDigits(written) === significantDigits(String(Number(written)))
}

function significantDigits(number: string): string {
  const digits = number.replace(/e.*|[-.]/gi, '')
  return digits.match(/[1-9](?:\d*[1-9])?/)?.[0] ?? ''
}
