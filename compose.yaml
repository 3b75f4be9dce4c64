# Two nodes on one PostgreSQL. docs/containers.md says how to use it.
name: millrace

x-node: &node
  build: .
  environment:
    DATABASE_URL: postgres://millrace@postgres:5432/millrace
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Choose a password for the database, and put it in the file .env}
    MILLRACE_PUBLIC_URL: ${MILLRACE_PUBLIC_URL:-http://localhost:8080}
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped
  # Longer than a node takes to drain.
  stop_grace_period: 15s

services:
  node-1:
    <<: *node
    ports: ['127.0.0.1:8080:8080']

  node-2:
    <<: *node
    ports: ['127.0.0.1:8081:8080']

  postgres:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: millrace
      POSTGRES_PASSWORD: *password
    volumes: ['postgres:/var/lib/postgresql/data']
    shm_size: 256mb
    healthcheck:
      # Over TCP, since the server that makes the database on a first start listens only on its socket.
      test: ['CMD', 'pg_isready', '--host', '127.0.0.1', '--username', 'millrace']
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
