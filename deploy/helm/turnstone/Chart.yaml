apiVersion: v2
name: turnstone
description: A board-game server, with a Deployment for each of its services
type: application
version: 0.1.0
appVersion: 0.1.0
# For the preStop sleep.
kubeVersion: ">=1.30.0-0"
