import { expect, it } from 'vitest'
import { contextOf, lines, lossBy } from '../../../../test/support/guard-context.ts'
import { DATABASE } from './database.ts'

it.each(lines`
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
  valkey-cli -n 2 flushdb
  echo FLUSHALL | redis-cli
  mysqladmin -u root drop shop
  bin/rails runner 'User.delete_all'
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
  make db-reset
  heroku pg:reset DATABASE_URL
  turso db destroy shop
`)('stops %s', async (line) => {
  expect(await lossBy(DATABASE, contextOf(line))).toBeDefined()
})

it.each(lines`
  psql -c 'DELETE FROM sessions WHERE expires_at < now()'
  psql -c "INSERT INTO log VALUES ('x; DROP TABLE users')"
  psql -c 'select 1 -- ; drop table users'
  psql -c 'BEGIN; DELETE FROM users; ROLLBACK'
  psql -c 'CREATE TEMP TABLE t(a int); DROP TABLE t'
  psql -c 'DROP INDEX users_email'
  psql -c 'UPDATE users SET admin = true WHERE id = 1'
  mongosh --eval 'db.users.deleteMany({ expired: true })'
  mongosh --eval 'db.log.find({ text: "db.dropDatabase()" })'
  redis-cli GET flushall
  dropdb --help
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
  constructor drop
`)('passes %s', async (line) => {
  expect(await lossBy(DATABASE, contextOf(line))).toBeUndefined()
})
