# Put the tokens and settings in deploy/.env, then: docker compose -f deploy/compose.yaml up -d --build
name: fineprint

x-fineprint: &fineprint
  build: ..
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    redis:
      condition: service_healthy

services:
  serve:
    <<: *fineprint
    command: [serve]
    env_file: .env
    environment:
      FINEPRINT_REDIS_URL: redis://redis:6379/0
      FINEPRINT_EMBEDDED_WORKER: "false"
      FINEPRINT_CHECKS_AT_ONCE: "4"
    ports: # the web pages, if .env sets PORT, for a proxy on this machine to publish
      - 127.0.0.1:${PORT:-8080}:${PORT:-8080}
    volumes:
      - data:/data

  worker: # with no token, and no way to the database
    <<: *fineprint
    command: [worker]
    environment:
      FINEPRINT_REDIS_URL: redis://redis:6379/0
      FINEPRINT_THREADS: "1"
      # Each of these has its value in .env, and is unset if it has none there.
      FINEPRINT_ALLOW_HOSTS:
      FINEPRINT_BROWSER:
      FINEPRINT_CONTACT:
      FINEPRINT_LEASE_SECONDS:
      FINEPRINT_LOG_FORMAT:
      FINEPRINT_ROBOTS:
      FINEPRINT_WAYBACK_URL:
      FINEPRINT_WORKERS:
      FINEPRINT_WORKER_JOBS:
    deploy:
      replicas: 2

  redis: # it saves nothing: `serve` sends lost jobs again, and a job may hold a person's file
    image: redis:7-alpine
    command: [redis-server, --save, "", --appendonly, "no"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
