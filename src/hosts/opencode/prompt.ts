import { fields, text } from '../../core/json.ts'

/** What was typed. OpenCode marks the text that it or a plugin adds as synthetic. */
export function typedText(parts: readonly unknown[]): string {
  const typed = parts.map(fields).filter((part) => part.type === 'text' && !part.synthetic)
  return typed.flatMap((part) => text(part.text) ?? []).join('\n')
}

/** `opencode run` quotes an argument that holds a space, and adds piped input on a new line. */
export function withoutRunQuotes(prompt: string): string {
  if (!prompt.startsWith('"')) return prompt
  const end = prompt.slice(1).search(/(?<!\\)"/) + 1
  const [argument, piped] = [prompt.slice(1, end), prompt.slice(end + 1)]
  const isWrapped = argument.includes(' ') && (piped === '' || piped.startsWith('\n'))
  return isWrapped ? argument.replaceAll('\\"', '"') + piped : prompt
}
