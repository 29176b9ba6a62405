// The packages and files that indicate each framework or tool of this ecosystem.
import type { Technologies } from '../ecosystem.ts';

export const technologies: Technologies = {
  frameworks: {
    Tauri: 'tauri',
    GraphQL: 'async-graphql',
    gRPC: 'tonic',
    Tokio: 'tokio',
    Axum: 'axum',
    'Actix Web': 'actix-web',
    Rocket: 'rocket',
    Serde: 'serde',
    clap: 'clap',
    Diesel: 'diesel',
    SQLx: 'sqlx',
    Bevy: 'bevy',
  },
  databases: { SQLite: 'rusqlite', Redis: 'redis' },
  tools: { Cargo: 'file:cargo.toml' },
};
