import { testScenarios } from './table.ts'

testScenarios('gemini-cli')
