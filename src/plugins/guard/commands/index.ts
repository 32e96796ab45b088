import { explain } from './explain.ts'

export const COMMANDS = [explain]
