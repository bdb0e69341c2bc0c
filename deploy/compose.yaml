# The split services on one machine:
#   export TURNSTONE_CLUSTER_SECRET=$(openssl rand -hex 32) POSTGRES_PASSWORD=$(openssl rand -hex 16)
#   docker compose -f deploy/compose.yaml up --build
# Keep POSTGRES_PASSWORD: the database's volume remembers the first one.
name: turnstone

x-turnstone: &turnstone
  image: turnstone:0.1.0
  pull_policy: never
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  stop_grace_period: 15s
  environment:
    TURNSTONE_CLUSTER_SECRET: ${TURNSTONE_CLUSTER_SECRET:?set it to a long random text}
    TURNSTONE_DATABASE_URL: postgres://turnstone:${POSTGRES_PASSWORD:?set it to a random text}@postgres/turnstone
    TURNSTONE_REDIS_URL: redis://redis
    TURNSTONE_PEER: player=player:8080,game=game:8080,ladder=ladder:8080,matchmaking=matchmaking:8080,tournament=tournament:8080,bot=bot:8080,event=event:8080

services:
  gateway:
    <<: *turnstone
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: [serve, --services=gateway]
    ports: ["127.0.0.1:8080:8080"]
  player:
    <<: *turnstone
    command: [serve, --services=player]
  game:
    <<: *turnstone
    command: [serve, --services=game]
  ladder:
    <<: *turnstone
    command: [serve, --services=ladder]
  matchmaking:
    <<: *turnstone
    command: [serve, --services=matchmaking]
    deploy: { replicas: 2 }
  tournament:
    <<: *turnstone
    command: [serve, --services=tournament]
  bot:
    <<: *turnstone
    command: [serve, --services=bot]
  event:
    <<: *turnstone
    command: [serve, --services=event]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: turnstone
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a random text}
    volumes: ["postgres:/var/lib/postgresql/data"]
  redis:
    image: redis:7.2
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes"]
    volumes: ["redis:/data"]

volumes:
  postgres:
  redis:
