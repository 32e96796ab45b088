import type { HostPackaging } from '../../core/host-packaging.ts'
import { packagingFor } from '../opencode/packaging.ts'

/** Kilo reads a skill from outside the project only if the user's own settings name it. */
export const packaging: HostPackaging = { ...packagingFor('kilo'), lacksSkills: true }
