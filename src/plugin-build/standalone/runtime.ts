// What a built plugin carries of Belay. Its code imports this in place of `belay-hooks`.
export * from '../../index.ts'
export { runHook } from './hook.ts'
export { v } from './valibot.ts'
