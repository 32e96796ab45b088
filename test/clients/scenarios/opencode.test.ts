import { testScenarios } from './table.ts'

testScenarios('opencode')
