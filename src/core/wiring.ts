import type { Json } from './json.ts'

/** Appends an item to the array at `path` of a JSON file, creating what is missing on the way. */
export interface AppendItem {
  kind: 'json-item'
  file: string
  path: string[]
  value: Json
}

/** Sets the property at `path` of a JSON file. With `ifAbsent`, a value already there is kept. */
export interface SetProperty {
  kind: 'json-property'
  file: string
  path: string[]
  value: Json
  ifAbsent?: boolean
}

/** Adds the table at `path` to a TOML file. */
export interface AddTable {
  kind: 'toml-table'
  file: string
  path: string[]
  value: Record<string, string | number | string[]>
}

/** Where a table is, in a TOML file. */
export type TablePlace = Pick<AddTable, 'file' | 'path'>

/** Writes a file that is Belay's alone. */
export interface OwnFile {
  kind: 'file'
  file: string
  content: string
}

/** One entry that Belay adds to a host's settings. Hosts describe them; `wiring/` writes them. */
export type Wire = AppendItem | SetProperty | AddTable | OwnFile

/** Every launcher's file name starts with this, so an item that mentions it is one of Belay's. */
export const LAUNCHER_MARK = 'belay-launch'
