const WIDTH = 24
const CLEAR_LINE = '\r\x1b[K'

export type ShowProgress = (label: string, share?: number) => void

/** Runs `work` with a progress bar on stderr, unless that is no terminal. */
export async function withProgress<Result>(
  work: (show: ShowProgress) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return await work(() => undefined)
  let shown = ''
  try {
    return await work((label, share) => {
      const line = share === undefined ? `${label}…` : `${label} ${bar(Math.min(1, share))}`
      if (line !== shown) process.stderr.write(CLEAR_LINE + line)
      shown = line
    })
  } finally {
    process.stderr.write(CLEAR_LINE)
  }
}

function bar(share: number): string {
  const filled = '█'.repeat(Math.round(share * WIDTH))
  return `${filled.padEnd(WIDTH, '░')} ${Math.floor(share * 100)}%`
}
