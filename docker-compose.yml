# The whole stack in containers. `docker compose up` needs nothing else; the harness sets the DSHM_ variables so
# that each of its workers has a project of its own. See docs/lanes.md.
#
#   phone ─ toxiproxy:8443 ─ relay:8088 ─ toxiproxy:8444 ─ connector ─┐
#   phone ─ toxiproxy:9443 ───────────────────────────────────────────┴─ mitmproxy:9001 ─ plugin:9000 ─ DSH ─ model:8080
#   plugin ─ toxiproxy:8445 ─ telegram:8443
name: dshm

x-labels: &labels
  dshm-e2e.owner: ${DSHM_OWNER:-}

# The harness reads whole logs, so an engine's own default must not rotate them or drop lines.
x-logging: &whole-log
  driver: json-file
  options: { max-size: 1000g, max-file: "1", compress: "false", mode: blocking }

x-service: &service
  labels: *labels
  logging: *whole-log
  pull_policy: never
  init: true
  user: "10001:10001"
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-rig: &rig
  <<: *service
  image: ${DSHM_RIG_IMAGE:-dshm-rig}

# Names outside the stack do not resolve, and neither does a stopped service's.
x-dns: &no-outside-names [127.0.0.1]

x-health: &health
  interval: ${DSHM_HEALTH_INTERVAL:-5s}
  start_period: 90s

x-configured: &configured
  setup: { condition: service_completed_successfully }

x-base-images: &base-images
  PYTHON_IMAGE: ${DSHM_PYTHON_IMAGE:-python:3.13-slim}

services:
  # Two steps that run once for each volume: a route on the relay, then certificates and configuration.
  route:
    <<: *service
    image: &relay-image ${DSHM_RELAY_IMAGE:-dshm-relay}
    network_mode: none
    volumes: [stack:/stack]
    healthcheck: { disable: true }
    entrypoint:
      - sh
      - -ec
      - |
        cd /stack/relay
        test -e route.json && exit
        ${DSHM_RELAY_COMMAND:-dshm-relay} init --state "$$PWD/state.sqlite"
        ${DSHM_RELAY_COMMAND:-dshm-relay} provision --state "$$PWD/state.sqlite" --output "$$PWD/route.json"

  setup:
    <<: *rig
    build:
      context: .
      dockerfile: harness/Dockerfile
      args:
        <<: *base-images
        GO_IMAGE: ${DSHM_GO_IMAGE:-golang:1}
    network_mode: none
    volumes: [stack:/stack]
    environment:
      DSHM_PUBLIC_URL: ${DSHM_PUBLIC_URL:-https://127.0.0.1:${DSHM_DIRECT_LINK_PORT:-9443}}
      DSHM_PLUGIN_PROFILE: ${DSHM_PLUGIN_PROFILE:-}
      DSHM_AUTHORITY_PEM: ${DSHM_AUTHORITY_PEM:-}
      DSHM_RELAY_CERTIFICATE_PEM: ${DSHM_RELAY_CERTIFICATE_PEM:-}
      DSHM_RELAY_KEY_PEM: ${DSHM_RELAY_KEY_PEM:-}
    command: python -m dshm_e2e.run.lanes.stack_volume
    depends_on:
      route: { condition: service_completed_successfully }

  # Two idle containers, whose network namespaces outlive the services that share them.
  computer:
    <<: *service
    image: &plugin-image ${DSHM_PLUGIN_IMAGE:-dshm-plugin}
    entrypoint: [sleep, infinity]
    dns: *no-outside-names
    volumes: [stack:/stack]
    ports:
      - 127.0.0.1:${DSHM_PLUGIN_PORT:-9000}:9000
      - 127.0.0.1:${DSHM_RECORDER_PORT:-9002}:9002
      - 127.0.0.1:${DSHM_PROBE_PORT:-9003}:9003

  links:
    <<: *rig
    command: sleep infinity
    dns: *no-outside-names
    ports:
      - 127.0.0.1:${DSHM_TOXIPROXY_PORT:-8474}:8474
      - 127.0.0.1:${DSHM_RELAY_LINK_PORT:-8443}:8443
      - 127.0.0.1:${DSHM_DIRECT_LINK_PORT:-9443}:9443
      - 127.0.0.1:${DSHM_APPIUM_PORT:-4723}:4723

  relay:
    <<: *service
    image: *relay-image
    build: { context: ., dockerfile: relay/Dockerfile, args: *base-images }
    volumes: [stack:/stack]
    entrypoint: >-
      ${DSHM_RELAY_COMMAND:-dshm-relay} serve --state /stack/relay/state.sqlite --bind 0.0.0.0 --port 8088
      --cert /stack/relay/relay.crt --key /stack/relay/relay.key
    ports:
      - 127.0.0.1:${DSHM_RELAY_PORT:-8088}:8088
    healthcheck: *health
    depends_on: *configured

  plugin:
    <<: *service
    image: *plugin-image
    build: { context: ., dockerfile: plugin/Dockerfile, args: *base-images }
    network_mode: service:computer
    volumes: [stack:/stack]
    entrypoint: sh /stack/dsh/start.sh
    healthcheck:
      <<: *health
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/9000 && </dev/tcp/127.0.0.1/9003"]
    depends_on: *configured

  # Keeps what the plugin rotates out of its log.
  log:
    <<: *rig
    volumes: ["stack:/stack:ro"]
    command: python -m dshm_e2e.run.lanes.log_follower /stack/plugin/${DSHM_PLUGIN_LOG:-plugin.log} 0.0.0.0 9004
    ports:
      - 127.0.0.1:${DSHM_LOG_PORT:-9004}:9004
    depends_on: *configured

  mitmproxy:
    <<: *rig
    network_mode: service:computer
    volumes: [stack:/stack]
    command: >-
      python -m dshm_e2e.net.recorder --bind 0.0.0.0 --port 9001 --control-port 9002 --upstream-port 9000
      --cert /stack/plugin/plugin.crt --key /stack/plugin/plugin.key
    healthcheck:
      <<: *health
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/9002"]
    depends_on: *configured

  model:
    <<: *rig
    command: python -m dshm_e2e.mobile.dsh.model --bind 0.0.0.0 --port 8080
    ports:
      - 127.0.0.1:${DSHM_MODEL_PORT:-8080}:8080
    healthcheck:
      <<: *health
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/8080"]

  # The stand-in for Telegram's Bot API. The harness starts it, and its link, for the first scenario that wants it.
  telegram:
    <<: *rig
    profiles: [telegram]
    volumes: [stack:/stack]
    command: >-
      python -m dshm_e2e.mobile.telegram.server --bind 0.0.0.0 --port 8443 --control-port 8081
      --cert /stack/relay/relay.crt --key /stack/relay/relay.key
    ports:
      - 127.0.0.1:${DSHM_TELEGRAM_PORT:-8081}:8081
    healthcheck:
      <<: *health
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/8081"]
    depends_on: *configured

  toxiproxy:
    <<: *rig
    network_mode: service:links
    volumes: [stack:/stack]
    command: toxiproxy-server -host 0.0.0.0 -port 8474 -config /stack/toxiproxy.json
    # The harness reads from its log which connections a fault met.
    environment: { LOG_LEVEL: trace }
    healthcheck:
      <<: *health
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/8474"]
    depends_on: *configured

  # The phone's 10.0.2.2 is this namespace's loopback, so its traffic crosses its radios and then toxiproxy.
  emulator:
    profiles: [emulator]
    labels: *labels
    logging: *whole-log
    pull_policy: never
    init: true
    image: ${DSHM_EMULATOR_IMAGE:-dshm-emulator}
    build:
      context: android/emulator
      args:
        NODE_IMAGE: ${DSHM_NODE_IMAGE:-node:24-bookworm-slim}
        API_LEVEL: ${DSHM_API_LEVEL:-36}
        ACCEPT_SDK_LICENSE: ${DSHM_ACCEPT_SDK_LICENSE:-no}
    network_mode: service:links
    devices: [/dev/kvm]
    group_add: ["${DSHM_KVM_GID:-0}"]

networks:
  default:
    labels: *labels

volumes:
  stack:
    labels: *labels
