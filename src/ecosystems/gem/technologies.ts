// The packages and files that indicate each framework or tool of this ecosystem.
import type { Technologies } from '../ecosystem.ts';

export const technologies: Technologies = {
  frameworks: {
    GraphQL: 'graphql',
    Rails: 'rails',
    Sinatra: 'sinatra',
    Sidekiq: 'sidekiq',
  },
  databases: {
    PostgreSQL: 'pg',
    MySQL: 'mysql2',
    SQLite: 'sqlite3',
    Redis: 'redis',
  },
  tools: {
    Bundler: 'file:gemfile',
    RSpec: 'rspec*',
    RuboCop: 'rubocop*',
  },
};
