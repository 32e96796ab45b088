import { testScenarios } from './table.ts'

testScenarios('qwen')
