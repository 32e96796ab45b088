// For `node --require`. Kills the process just before its Nth write, where N is KILL_AT_WRITE.
// A write is a change to a file, a COMMIT, or SQL that changes something outside a transaction, so
// counting up from 1 leaves every state that a crash between two writes can leave.
const fs = require('node:fs')
const { isBuiltin, syncBuiltinESMExports } = require('node:module')

let remaining = Number(process.env.KILL_AT_WRITE)

function beforeWrite(description) {
  if (--remaining !== 0) return
  fs.writeSync(2, `Killed at ${description}`)
  process.kill(process.pid, 'SIGKILL')
}

/** With `defineProperty`, since an addon's methods are read-only. */
function intercept(object, method, before) {
  const original = object[method]
  Object.defineProperty(object, method, {
    value(...args) {
      before(...args)
      return original.apply(this, args)
    },
  })
}

function interceptSql(driver) {
  driver.DatabaseSync = class extends driver.DatabaseSync {
    #isInTransaction = false

    exec(sql) {
      this.#beforeStatement(sql)
      return super.exec(sql)
    }

    prepare(sql) {
      const statement = super.prepare(sql)
      for (const method of ['run', 'get', 'all']) {
        intercept(statement, method, () => this.#beforeStatement(sql))
      }
      return statement
    }

    #beforeStatement(sql) {
      const [verb] = sql.toUpperCase().match(/\w+/)
      if (verb === 'BEGIN') this.#isInTransaction = true
      if (verb === 'COMMIT' || verb === 'ROLLBACK') this.#isInTransaction = false
      if (!this.#isInTransaction && verb !== 'SELECT' && verb !== 'PRAGMA') beforeWrite(sql)
    }
  }
}

for (const method of ['writeFileSync', 'renameSync', 'unlinkSync']) {
  intercept(fs, method, (path) => beforeWrite(`${method} ${path}`))
}
if (isBuiltin('node:sqlite')) interceptSql(require('node:sqlite'))
syncBuiltinESMExports()

const { dlopen } = process
process.dlopen = (addon, ...args) => {
  dlopen(addon, ...args)
  if (addon.exports.DatabaseSync) interceptSql(addon.exports)
}
