import { join } from 'node:path'
import type { Machine } from '../../core/host.ts'

type User = Pick<Machine, 'home' | 'env'>

export function configDirectory({ home, env }: User): string {
  return env.CLINE_DIR || join(home, '.cline')
}

export function dataDirectory(user: User): string {
  return user.env.CLINE_DATA_DIR || join(configDirectory(user), 'data')
}
