import type { Command } from '../../../core/command.ts'
import type { Loss } from '../loss.ts'
import type { Rule } from '../rule.ts'
import { reachesOnlyDisposable } from './database-names.ts'
import { describeCommand, isListed, isOption, type Phrases, phraseRule } from './phrases.ts'
import { lossByScript, lossBySql } from './statements.ts'

const ALWAYS = ['!--version']

const SQL_CLIENTS: Phrases = {
  artisan: ['db'],
  aws: ['athena start-query-execution', 'rds-data|redshift-data execute-statement'],
  bq: ['query !--dry_run'],
  clickhouse: ['client'],
  'clickhouse-client': ALWAYS,
  cockroach: ['sql'],
  console: ['dbal:run-sql|doctrine:query:sql'],
  cqlsh: ALWAYS,
  'cypher-shell': ALWAYS,
  dolt: ['sql'],
  drush: ['sql:query|sqlq|sql-query'],
  duckdb: ['*.* !:memory:'],
  fly: ['postgres|pg connect'],
  gcloud: ['spanner databases execute-sql', 'sql connect'],
  heroku: ['pg:psql|psql'],
  influx: ALWAYS,
  litecli: ALWAYS,
  'manage.py': ['dbshell'],
  mariadb: ALWAYS,
  mycli: ALWAYS,
  mysql: ALWAYS,
  mysqlsh: ALWAYS,
  pgcli: ALWAYS,
  prisma: ['db execute'],
  pscale: ['shell'],
  psql: ALWAYS,
  rails: ['db|dbconsole'],
  snow: ['sql'],
  snowsql: ALWAYS,
  sqlcmd: ALWAYS,
  'sqlite-utils': ['!:memory: !memory'],
  sqlite3: ['* !:memory: !/tmp/* !-readonly'],
  sqlplus: ALWAYS,
  supabase: ['db query'],
  trino: ALWAYS,
  turso: ['db shell'],
  usql: ALWAYS,
  wp: ['db query'],
  wrangler: ['d1 execute'],
}

const SCRIPT_CLIENTS: Phrases = {
  artisan: ['tinker'],
  flask: ['shell'],
  'manage.py': ['shell|shell_plus'],
  mix: ['run|eval'],
  mongo: ALWAYS,
  mongosh: ALWAYS,
  rails: ['runner|r|console|c !--sandbox'],
}

const KEY_STORE_CLIENTS = ['redis-cli', 'valkey-cli', 'keydb-cli', 'iredis']

const DROPS: Phrases = {
  dropdb: ['*'],
  etcdctl: ['del --prefix|--from-key'],
  influx: ['bucket delete'],
  'kafka-topics': ['--delete'],
  'kafka-topics.sh': ['--delete'],
  mongorestore: ['--drop !--dryRun'],
  mysqladmin: ['drop'],
  pg_dropcluster: ['*'],
  pg_restore: ['--clean|-c --dbname|-d'],
  rabbitmqctl: ['reset|force_reset|purge_queue|delete_vhost'],
  'sqlite-utils': ['drop-table'],
}

const SCRIPT_NAMES = [
  'db:reset*|db:drop*|db:wipe*|db:nuke*|db:fresh*|db:destroy*|db:truncate*|db:purge*|db:flush*',
  'db-reset|db-drop|db-wipe|db-nuke|db-fresh|reset-db|drop-db|wipe-db|nuke-db',
  'db_reset|db_drop|reset_db|drop_db|resetdb|dropdb|reset:db|drop:db|reset-database|drop-database',
  'database:reset|database:drop|*migrate:reset|*migrate:fresh|migrate-fresh|prisma:reset|schema:drop',
].join('|')
const NOT_FOR_TESTS = '!*:test|*:test:*'
const TASKS = [`... ${SCRIPT_NAMES} ${NOT_FOR_TESTS} !-n`]

const RESETS: Phrases = {
  // JavaScript
  ace: ['migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate'],
  'drizzle-kit': ['push --force'],
  knex: ['migrate:rollback --all'],
  'mikro-orm': ['schema:drop|schema:fresh --run|-r', 'migration:fresh'],
  prisma: ['migrate reset', 'db push --force-reset|--accept-data-loss'],
  sequelize: ['db:drop|db:migrate:undo:all|db:seed:undo:all'],
  typeorm: ['schema:drop'],
  // Python
  alembic: ['downgrade base !--sql'],
  flask: ['db downgrade base !--sql'],
  'manage.py': ['flush|reset_db|reset_schema', 'migrate * zero !--plan !--fake'],
  // Ruby
  hanami: ['db drop|reset'],
  rails: [
    '... db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:seed:replant !-T !-D',
    '... db:schema:load*|db:structure:load',
    '... db:migrate ... VERSION=0',
  ],
  // PHP
  artisan: ['migrate:fresh|migrate:reset|migrate:refresh|db:wipe'],
  console: [
    'doctrine:database:drop|doctrine:schema:drop|orm:schema-tool:drop|d:d:d|d:s:d --force|-f',
    'doctrine:fixtures:load|d:f:l !--append',
    '*migrate|d:m:m first|0',
  ],
  drush: ['sql:drop|sql-drop|site:install|site-install|si'],
  phinx: ['rollback 0 -t|--target'],
  spark: ['migrate:refresh'],
  wp: ['db reset|drop|clean', 'site empty'],
  yii: ['migrate/fresh', 'migrate/down all'],
  // Java
  flyway: ['... clean'],
  gradle: ['... flywayClean|*:flywayClean|dropAll|*:dropAll|liquibaseDropAll !-m'],
  liquibase: ['dropAll|drop-all'],
  mvn: ['... flyway:clean|liquibase:dropAll'],
  // .NET
  'dotnet-ef': ['database drop', 'database update 0'],
  ef: ['database drop', 'database update 0'],
  // Go
  atlas: ['schema clean', 'clusters|deployments delete'],
  buffalo: ['pop|db drop|reset'],
  dbmate: ['drop'],
  goose: ['... reset', '... down-to 0'],
  migrate: ['drop', 'down $'],
  soda: ['drop|reset'],
  // Rust
  diesel: ['database reset|drop', 'migration revert|redo --all|-a'],
  loco: ['db reset|truncate'],
  'sea-orm-cli': ['migrate fresh|reset|refresh'],
  sqlx: ['database|db drop|reset'],
  // Elixir
  mix: ['ecto.drop|ecto.reset|ash.reset', 'do ... ecto.drop*|ecto.reset*', 'ecto.rollback --all'],
  // A project's own scripts, by their names
  composer: TASKS,
  deno: TASKS,
  just: TASKS,
  make: TASKS,
  mise: TASKS,
  npm: [`... ${SCRIPT_NAMES} ${NOT_FOR_TESTS} !test|pkg|install|i|add|view|info|search`],
  task: TASKS,
  turbo: TASKS,
}

const HOSTED: Phrases = {
  bq: ['rm'],
  cbt: ['deletetable|deleteinstance|deleteallrows'],
  firebase: ['firestore:delete|firestore:databases:delete|database:remove'],
  heroku: ['pg:reset|pg:backups:restore|pg:copy'],
  neon: ['projects|databases|branches delete|reset'],
  neonctl: ['projects|databases|branches delete|reset'],
  pscale: ['database|db|branch delete'],
  supabase: ['db reset', 'projects|branches delete', 'stop --no-backup'],
  turso: ['db|group destroy'],
  wrangler: ['d1 delete'],
}

const TEST_SETTING = /^(?:(?:RAILS|RACK|MIX|APP|NODE|HANAMI)_ENV|--env)=test(?:ing)?$/
const BACK_UP = 'Check which database this reaches and back it up, or let the user run it.'

const reset = phraseRule({
  id: 'database.reset',
  description: "A framework's or a project's command that wipes its database",
  effect: 'wipe the data in the database',
  instead: 'Apply a forward migration, or reset only a test database.',
  examples: {
    stop: `
      bundle exec rake db:drop db:create
      python3.12 src/manage.py migrate shop zero
      uv run alembic downgrade base
      python -m alembic downgrade base
      php bin/console doctrine:database:drop --force
      ./vendor/bin/sail artisan migrate:fresh
      ./mvnw -q flyway:clean
      ./gradlew :app:flywayClean
      liquibase drop-all
      dotnet ef database drop -f
      dotnet ef database update 0
      migrate -path db -database "$URL" down
      goose -dir db postgres "$URL" reset
      cargo sqlx database reset -y
      diesel database reset
      mix ecto.reset
      node ace migration:fresh
      yarn prisma migrate reset
      pnpm --filter api db:reset
      make db-reset`,
    pass: `
      RAILS_ENV=test bin/rails db:reset
      MIX_ENV=test mix ecto.reset
      php artisan migrate:fresh --env=testing
      php artisan help migrate:fresh
      bin/rails db:migrate
      alembic downgrade -1
      migrate -path db down 1
      ./mvnw clean install
      dotnet ef database update
      npm run db:migrate
      npm pkg get db:reset
      npm run test -- -t db:reset
      make -n db-reset
      constructor drop`,
  },
  table: RESETS,
})

const RULES: readonly Rule[] = [
  {
    id: 'database.statement',
    description: 'A statement that drops or empties a table, or changes every row',
    instead: `Narrow it with a condition. ${BACK_UP}`,
    examples: {
      stop: `
        psql -c '/* tidy */ drop table "Users"'
        psql -c "select 'it''s'; delete from public.users"
        psql -c "delete from users -- where id = 1"
        psql -c 'UPDATE users SET admin = true'
        mariadb --execute='TRUNCATE orders' shop
        mysql -e 'DELETE FROM orders WHERE 1=1'
        sqlcmd -S db -Q 'DROP DATABASE Shop'
        cqlsh -e 'DROP KEYSPACE shop'
        clickhouse-client --query 'DROP TABLE events'
        echo 'DROP TABLE users' | docker exec -i db psql
        mongosh --eval 'db.users.deleteMany({})'
        bin/rails runner 'User.delete_all'`,
      pass: `
        psql -c 'DELETE FROM sessions WHERE expires_at < now()'
        psql -c "INSERT INTO log VALUES ('x; DROP TABLE users')"
        psql -c 'select 1 -- ; drop table users'
        psql -c 'BEGIN; DELETE FROM users; ROLLBACK'
        psql -c 'CREATE TEMP TABLE t(a int); DROP TABLE t'
        psql -c 'DROP INDEX users_email'
        psql -c 'UPDATE users SET admin = true WHERE id = 1'
        mongosh --eval 'db.users.deleteMany({ expired: true })'
        mongosh --eval 'db.log.find({ text: "db.dropDatabase()" })'`,
    },
    programs: 'all',
    command: lossByStatement,
    watches: (command) => isListed(SQL_CLIENTS, command) || isListed(SCRIPT_CLIENTS, command),
  },
  {
    id: 'database.flush',
    description: 'Deleting every key of a key-value store',
    instead: 'Delete only the keys that you mean, by name.',
    examples: {
      stop: `
        valkey-cli -n 2 flushdb
        echo FLUSHALL | redis-cli`,
      pass: `
        redis-cli GET flushall`,
    },
    programs: KEY_STORE_CLIENTS,
    command: lossByFlush,
    watches: () => true,
  },
  phraseRule({
    id: 'database.drop',
    description: 'Dropping a database, a topic or a queue',
    effect: 'drop stored data',
    instead: BACK_UP,
    examples: {
      stop: `
        mysqladmin -u root drop shop
        dropdb shop`,
      pass: `
        dropdb --help`,
    },
    table: DROPS,
  }),
  {
    ...reset,
    command(command, context) {
      const loss = reset.command?.(command, context)
      return loss && !isForTests(command) ? loss : undefined
    },
  },
  phraseRule({
    id: 'database.hosted',
    description: 'Deleting or resetting a managed database',
    effect: 'delete or replace the data in a managed database',
    instead: BACK_UP,
    examples: {
      stop: `
        heroku pg:reset DATABASE_URL
        turso db destroy shop`,
      pass: `
        heroku pg:info`,
    },
    table: HOSTED,
  }),
]

export const DATABASE = RULES.map(
  (rule): Rule => ({
    ...rule,
    command(command, context) {
      const loss = rule.command?.(command, context)
      return loss && !reachesOnlyDisposable(command, context) ? loss : undefined
    },
  }),
)

function lossByStatement(command: Command): Loss {
  const isSql = isListed(SQL_CLIENTS, command)
  if (!isSql && !isListed(SCRIPT_CLIENTS, command)) return undefined
  const texts = command.args.map((arg) => arg.replace(/^--[\w-]+=|^-[ceQq](?=\w+\s)/, ''))
  const loss = [...texts, command.input ?? '']
    .filter((text) => !isOption(text) || text.includes('\n'))
    .map(isSql ? lossBySql : lossByScript)
    .find(Boolean)
  return loss && `\`${command.program}\` would ${loss}`
}

function lossByFlush(command: Command): Loss {
  const flush = /^[ \t]*flush(?:all|db)\b/im
  const at = command.args.findIndex((arg) => flush.test(arg))
  const isTopic = /^(?:help|info|docs|get|set|echo|keys|dryrun)$/i.test(command.args[at - 1] ?? '')
  const isFlush = (at >= 0 && !isTopic) || flush.test(command.input ?? '')
  return isFlush ? `${describeCommand(command)} would delete every key` : undefined
}

/** A test database is made to be thrown away. */
function isForTests({ args, env }: Command): boolean {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`)
  const options = args.map((arg, at) => (arg === '--env' ? `--env=${args[at + 1]}` : arg))
  return [...variables, ...options].some((setting) => TEST_SETTING.test(setting))
}
