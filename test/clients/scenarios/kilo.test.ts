import { testScenarios } from './table.ts'

testScenarios('kilo')
