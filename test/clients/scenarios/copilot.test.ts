import { testScenarios } from './table.ts'

testScenarios('copilot')
