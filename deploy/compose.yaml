# Put the tokens in deploy/.env, then: docker compose -f deploy/compose.yaml up -d --build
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
    volumes:
      - data:/data

  worker: # with no token, and no way to the database
    <<: *fineprint
    command: [worker]
    environment:
      FINEPRINT_REDIS_URL: redis://redis:6379/0
      FINEPRINT_THREADS: "1"
    deploy:
      replicas: 2

  redis: # it saves nothing, since `serve` sends lost jobs again
    image: redis:7-alpine
    command: [redis-server, --save, "", --appendonly, "no"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
