import { testScenarios } from './table.ts'

testScenarios('codex')
