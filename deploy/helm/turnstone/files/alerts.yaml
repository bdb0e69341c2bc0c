# Made by scripts/render-manifests from deploy/monitoring/alerts.yaml.
groups:
  - name: turnstone
    rules:
      - alert: TurnstoneMovesBlocked
        expr: max(turnstone_move_path_up) == 0 or absent(turnstone_move_path_up)
        for: 1m
        labels: { severity: page }
        annotations:
          summary: No gateway can get a move through, so every clock is stopped.
          description: Look at the gateway, player and game services, and at PostgreSQL.

      - alert: TurnstoneProbeFailing
        expr: max(turnstone_probe_up) == 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: No gateway gets an answer at the site's own address.
          description: If players get through, mend --probe-url, or an outage in front of the gateways may cost them time.

      # Probes are left out: on a quiet site they far outnumber the players' calls, and would hide their failures.
      - alert: TurnstoneCallsFailing
        expr: >
          sum(rate(turnstone_calls_total{layer="gateway", rpc!~"(Health|ServerReflection)/.*|RulesService/Ping",
          code=~"unavailable|internal"}[5m]))
          / sum(rate(turnstone_calls_total{layer="gateway", rpc!~"(Health|ServerReflection)/.*|RulesService/Ping"}[5m]))
          > 0.02
        for: 5m
        labels: { severity: page }
        annotations:
          summary: Over 2% of players' calls fail through the server's fault.
          description: The dashboard's errors by RPC show which service it is.

      - alert: TurnstoneReplicaUnready
        expr: turnstone_ready == 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: "{{ $labels.instance }} cannot reach its database."

      - alert: TurnstoneMovesSlow
        expr: >
          histogram_quantile(0.99, sum by (le)
          (rate(turnstone_call_seconds_bucket{layer="gateway", rpc="GameService/MakeMove"}[5m]))) > 0.25
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: One move in a hundred takes over 250 ms.
          description: Look at PostgreSQL's disk, then at the CPU of the game service.

      - alert: TurnstoneOutboxBehind
        expr: max by (outbox) (turnstone_outbox_lag_seconds) > 60
        for: 2m
        labels: { severity: ticket }
        annotations:
          summary: "{{ $labels.outbox }} is over a minute behind."
          description: mail_outbox waits for the mail server, and the others for a service that is down.

      - alert: TurnstoneQueueBehind
        expr: max(turnstone_queue_lag_seconds) > 30
        for: 2m
        labels: { severity: ticket }
        annotations:
          summary: Tickets wait over 30 seconds to be tried.
          description: Either Redis is down, or matchmaking needs more replicas.

      - alert: TurnstonePairingFailing
        expr: sum(rate(turnstone_pairings_total{result="failed"}[2m])) > 0 and on() max(turnstone_queue_depth) >= 2
        for: 3m
        labels: { severity: ticket }
        annotations:
          summary: Tickets that may fit each other wait, because their tries fail.
          description: Matchmaking's log has the cause, in Redis's own words if it lies there.

      - alert: TurnstoneMessagesSetAside
        expr: max by (outbox) (turnstone_outbox_set_aside) > 0
        labels: { severity: ticket }
        annotations:
          summary: An outbox has given up on messages that their receiver refuses.
          description: Run `turnstone outbox list`, mend the cause in the log, and run `turnstone outbox retry`.

      - alert: TurnstoneRedisDown
        expr: min(turnstone_redis_up) == 0
        for: 2m
        labels: { severity: ticket }
        annotations:
          summary: A replica cannot reach Redis. Games go on, and tickets wait.

      - alert: TurnstoneSheddingLoad
        expr: sum(rate(turnstone_shed_total[5m])) > 1
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: Calls are being refused as overload.

      - alert: TurnstoneServiceMissing
        expr: >
          absent(turnstone_service_up{service="matchmaking"})
          or absent(turnstone_service_up{service="ladder"})
          or absent(turnstone_service_up{service="tournament"})
          or absent(turnstone_service_up{service="bot"})
          or absent(turnstone_service_up{service="event"})
        for: 2m
        labels: { severity: page }
        annotations:
          summary: "No replica of {{ $labels.service }} is running."
