/** Strings, quoted names and comments, which are text whatever they say. */
const SQL_TEXT =
  /'(?:[^'\\]|\\[^']|\\'(?=\w)|\\)*(?:'|$)|"[^"]*(?:"|$)|`[^`]*(?:`|$)|\$(\w*)\$[\s\S]*?(?:\$\1\$|$)|(?:--(?!\w+(?:=|$))|^[ \t]*#)[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g
const SCRIPT_TEXT =
  /'(?:[^'\\]|\\.)*(?:'|$)|"(?:[^"\\]|\\.)*(?:"|$)|\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g
const EVERY_ROW = /^(?!.*\b(?:where|limit|top|join)\b)|\bwhere (?:1 ?= ?1|true|1)$/

const SQL_LOSSES: readonly (readonly [loss: string, statement: RegExp, also?: RegExp])[] = [
  ['drop a database and all that is in it', /^drop (?:database|schema|keyspace|owned|dataset)\b/],
  ['drop a database and all that is in it', /^drop user .* cascade$/],
  ['drop a table and its rows', /^drop (?:table|measurement)\b/],
  ['drop a column or a partition and its data', /^alter table .*\bdrop (?:column|partition)\b/],
  ['empty a table', /^truncate [^(]/],
  ['delete every row of a table', /^delete (?:from )?\S/, EVERY_ROW],
  ['overwrite every row of a table', /^update \S+ (?:(?:as )?\w+ )?set /, EVERY_ROW],
  ['delete every node of a graph', /^match ?\(\w+\) detach delete \w+$/],
]

const SCRIPT_LOSSES: readonly (readonly [loss: string, call: RegExp])[] = [
  ['drop a database and all that is in it', /\bdrop_?database\s*\(|\bdropDatabase['"]?\s*:/i],
  ['drop a collection or a table', /\.(?:drop\s*\(\s*\)|drop_?(?:collection|all|table)\b)/i],
  ['delete every document', /\.(?:delete_?many|remove)\s*\(\s*(?:\{\s*\}\s*)?[,)]/i],
  [
    'delete every row',
    /\b[A-Z]\w*(?:\.all)?\.(?:delete|destroy)_all\b|\bRepo\.delete_all\([\w.]+\)/,
  ],
  ['delete every row', /\.objects\.all\(\)\.delete\(|::truncate\(|->truncate\(|\bSchema::drop/],
  ['delete every key', /\.flush_?(?:all|db)\b/i],
]

export function lossBySql(sql: string): string | undefined {
  const statements = sql
    .replace(SQL_TEXT, (text) => (/^[-/#\s]/.test(text) ? ' ' : ' _ '))
    .toLowerCase()
    // A client's own commands, such as `\c app`, `.mode csv` and `GO`, end at the line's end.
    .replace(/^[ \t]*(?:[\\.#].*|go[ \t\r]*)$/gm, ';')
    .split(';')
    .map((statement) =>
      statement
        .replace(/\s+/g, ' ')
        .replace(/ ?\. ?/g, '.')
        .trim(),
    )
  for (const statement of permanentStatements(statements)) {
    const found = SQL_LOSSES.find(
      ([, start, also]) => start.test(statement) && (also?.test(statement) ?? true),
    )
    if (found) return found[0]
  }
  return undefined
}

/** For JavaScript, Python, Ruby, PHP or Elixir that is given to a database's or a framework's shell. */
export function lossByScript(script: string): string | undefined {
  const code = script.replace(SCRIPT_TEXT, '""')
  return SCRIPT_LOSSES.find(([, call]) => call.test(code))?.[0]
}

/** Leaves out what is rolled back, and what is done to a table that the same text has made. */
function permanentStatements(statements: readonly string[]): string[] {
  const kept: string[] = []
  const made = new Set<string>()
  let begunAt: number | undefined
  for (const statement of statements) {
    const created = statement.match(/^create (?:temp\w* )?table (?!if |_ )([\w.]+)/)?.[1]
    const target = statement.match(
      /^(?:drop table|truncate|delete from)(?: table| if exists)? ([\w.]+)$/,
    )?.[1]
    if (created) made.add(created)
    if (/^(?:begin|start transaction)\b/.test(statement)) begunAt = kept.length
    if (statement === 'rollback') kept.length = begunAt ?? kept.length
    if (/^(?:commit|end|rollback$)/.test(statement)) begunAt = undefined
    if (!target || !made.has(target)) {
      kept.push(statement.replace(/^explain (?:analyze|\(analyze[^)]*\)) /, ''))
    }
  }
  return kept
}
