export type { Retention, Source } from './batch.ts'
export { type EventRecord, recordEntries, recordEvent } from './record.ts'
export { type SessionScope, sessionsService } from './service.ts'
