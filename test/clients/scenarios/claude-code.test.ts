import { testScenarios } from './table.ts'

testScenarios('claude-code')
