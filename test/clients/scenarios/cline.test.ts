import { testScenarios } from './table.ts'

testScenarios('cline')
