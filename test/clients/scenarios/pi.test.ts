import { testScenarios } from './table.ts'

testScenarios('pi')
