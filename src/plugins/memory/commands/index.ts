import { lesson } from './lesson.ts'
import { memory } from './memory.ts'
import { sync } from './sync.ts'

export const COMMANDS = [memory, lesson, sync]
