// Frameworks and tools, and the signs of each. A row is `Name: sign sign`. A sign is `ecosystem/package`, or
// `file/path` beside a manifest or in the root; a closing `*` stands for any rest.

/** What the product is built on. */
const FRAMEWORKS = `
Next.js: npm/next
Nuxt: npm/nuxt
SvelteKit: npm/@sveltejs/kit
Remix: npm/@remix-run/react
Gatsby: npm/gatsby
Astro: npm/astro
Expo: npm/expo
React Native: npm/react-native
React: npm/react
Vue: npm/vue
Svelte: npm/svelte
Angular: npm/@angular/core
Solid: npm/solid-js
Preact: npm/preact
Lit: npm/lit
Ember: npm/ember-source
Electron: npm/electron
Tauri: npm/@tauri-apps/api cargo/tauri
NestJS: npm/@nestjs/core
Express: npm/express
Fastify: npm/fastify
Koa: npm/koa
Hono: npm/hono npm/@hono/hono
tRPC: npm/@trpc/server
GraphQL: npm/graphql pypi/graphene pypi/strawberry-graphql gem/graphql cargo/async-graphql
Socket.IO: npm/socket.io
Redux: npm/redux npm/@reduxjs/toolkit
Tailwind CSS: npm/tailwindcss
Three.js: npm/three
Prisma: npm/prisma npm/@prisma/client
Drizzle: npm/drizzle-orm
TypeORM: npm/typeorm
Sequelize: npm/sequelize
Zod: npm/zod
MCP: npm/@modelcontextprotocol/* pypi/mcp
Django: pypi/django
Django REST framework: pypi/djangorestframework
Flask: pypi/flask
FastAPI: pypi/fastapi
Starlette: pypi/starlette
aiohttp: pypi/aiohttp
Werkzeug: pypi/werkzeug
Jinja: pypi/jinja2
Click: pypi/click
Typer: pypi/typer
Pydantic: pypi/pydantic
SQLAlchemy: pypi/sqlalchemy
Celery: pypi/celery
NumPy: pypi/numpy
pandas: pypi/pandas
scikit-learn: pypi/scikit-learn
PyTorch: pypi/torch
TensorFlow: pypi/tensorflow
Transformers: pypi/transformers
LangChain: pypi/langchain* npm/langchain
Streamlit: pypi/streamlit
Airflow: pypi/apache-airflow
Gin: go/github.com/gin-gonic/gin
Echo: go/github.com/labstack/echo*
Fiber: go/github.com/gofiber/fiber*
chi: go/github.com/go-chi/chi*
Cobra: go/github.com/spf13/cobra
GORM: go/gorm.io/gorm
gRPC: go/google.golang.org/grpc pypi/grpcio npm/@grpc/grpc-js cargo/tonic maven/io.grpc:*
Tokio: cargo/tokio
Axum: cargo/axum
Actix Web: cargo/actix-web
Rocket: cargo/rocket
Serde: cargo/serde
clap: cargo/clap
Diesel: cargo/diesel
SQLx: cargo/sqlx
Bevy: cargo/bevy
Spring Boot: maven/org.springframework.boot*
Quarkus: maven/io.quarkus*
Micronaut: maven/io.micronaut*
Ktor: maven/io.ktor*
Hibernate: maven/org.hibernate*
Android: maven/com.android.application maven/com.android.library
Akka: maven/com.typesafe.akka:*
Spark: maven/org.apache.spark:* pypi/pyspark
Rails: gem/rails
Sinatra: gem/sinatra
Sidekiq: gem/sidekiq
Laravel: composer/laravel/framework
Symfony: composer/symfony/framework-bundle
Doctrine: composer/doctrine/orm
Phoenix: hex/phoenix
Ecto: hex/ecto*
Flutter: pub/flutter
ASP.NET Core: nuget/microsoft.net.sdk.web nuget/microsoft.aspnetcore*
Entity Framework: nuget/microsoft.entityframeworkcore*
Vapor: swift/vapor
PostgreSQL: npm/pg npm/postgres pypi/psycopg* pypi/asyncpg go/github.com/jackc/pgx* go/github.com/lib/pq gem/pg maven/org.postgresql:*
MySQL: npm/mysql2 pypi/pymysql pypi/mysqlclient go/github.com/go-sql-driver/mysql gem/mysql2
SQLite: npm/better-sqlite3 npm/sqlite3 cargo/rusqlite gem/sqlite3
MongoDB: npm/mongodb npm/mongoose pypi/pymongo
Redis: npm/redis npm/ioredis pypi/redis go/github.com/redis/go-redis* cargo/redis gem/redis
Kafka: npm/kafkajs pypi/confluent-kafka maven/org.apache.kafka:*
`;

/** What it is built, tested and shipped with. */
const TOOLS = `
pnpm: npm/pnpm file/pnpm-lock.yaml file/pnpm-workspace.yaml
Yarn: npm/yarn file/yarn.lock
Bun: npm/bun file/bun.lock*
npm: file/package-lock.json
Deno: file/deno.json*
uv: file/uv.lock
Poetry: pypi/poetry file/poetry.lock
PDM: file/pdm.lock
Pipenv: file/pipfile
Cargo: file/cargo.toml
Go modules: file/go.mod
Maven: file/pom.xml
Gradle: file/build.gradle* file/settings.gradle*
sbt: file/build.sbt
Bundler: file/gemfile
Composer: file/composer.json
Mix: file/mix.exs
SwiftPM: file/package.swift
CMake: file/cmakelists.txt
Meson: file/meson.build
Bazel: file/module.bazel file/workspace.bazel
Turborepo: npm/turbo file/turbo.json
Nx: npm/nx file/nx.json
Lerna: file/lerna.json
Vitest: npm/vitest
Jest: npm/jest
Mocha: npm/mocha
Playwright: npm/@playwright/test npm/playwright* pypi/playwright
Cypress: npm/cypress
pytest: pypi/pytest file/pytest.ini file/conftest.py
tox: pypi/tox file/tox.ini
Nox: file/noxfile.py
testify: go/github.com/stretchr/testify
JUnit: maven/junit:junit maven/org.junit*
Mockito: maven/org.mockito:*
ScalaTest: maven/org.scalatest:*
RSpec: gem/rspec*
PHPUnit: composer/phpunit/phpunit
xUnit: nuget/xunit*
NUnit: nuget/nunit
Vite: npm/vite
webpack: npm/webpack
Rollup: npm/rollup
Rolldown: npm/rolldown
esbuild: npm/esbuild
Babel: npm/@babel/core
ESLint: npm/eslint
Biome: npm/@biomejs/biome
Oxlint: npm/oxlint
Prettier: npm/prettier
Ruff: pypi/ruff file/ruff.toml
Black: pypi/black
Flake8: pypi/flake8 file/.flake8
mypy: pypi/mypy
Pyright: pypi/pyright
golangci-lint: file/.golangci.*
Spotless: maven/com.diffplug.spotless*
RuboCop: gem/rubocop*
PHPStan: composer/phpstan/phpstan
Make: file/makefile
just: file/justfile
Docker: file/dockerfile*
Docker Compose: file/docker-compose.y* file/compose.y*
Helm: file/chart.yaml
Terraform: file/main.tf
Cloudflare Workers: npm/wrangler file/wrangler.*
Storybook: npm/storybook
Sphinx: pypi/sphinx
MkDocs: file/mkdocs.yml
pre-commit: file/.pre-commit-config.yaml
GitHub Actions: file/.github/workflows/*
GitLab CI: file/.gitlab-ci.yml
CircleCI: file/.circleci/*
Jenkins: file/jenkinsfile
`;

function detector(rows: string): (signs: ReadonlySet<string>) => string[] {
  const known = rows
    .trim()
    .split('\n')
    .map((row) => row.split(': '));
  return (signs) => {
    const all = [...signs];
    const isSeen = (sign: string): boolean => {
      const start = sign.slice(0, -1);
      return sign.endsWith('*') ? all.some((seen) => seen.startsWith(start)) : signs.has(sign);
    };
    return known.filter(([, wanted = '']) => wanted.split(' ').some(isSeen)).map(([name = '']) => name);
  };
}

/** Signs are in lower case. */
export const frameworksOf = detector(FRAMEWORKS);
export const toolsOf = detector(TOOLS);
