import { existsSync, readdirSync } from 'node:fs'
import type { Home } from '../system/home.ts'
import { identityOf } from './spec/vocabulary.ts'

export function installedNames(home: Home): string[] {
  const names = existsSync(home.overlays) ? readdirSync(home.overlays) : []
  return names.filter((name) => identityOf(name) === name).sort()
}
