import { explain } from './explain.ts'
import { pass } from './pass.ts'

export const COMMANDS = [explain, pass]
