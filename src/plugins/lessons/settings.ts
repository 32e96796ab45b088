import { type HookContext, type Parsed, setting } from 'belay-hooks'

export const SETTINGS = { commands: setting.list(), paths: setting.list(), skip: setting.list() }

export type Settings = Parsed<typeof SETTINGS>
export type Context = HookContext<Settings>
